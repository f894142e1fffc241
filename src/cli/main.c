#include "base/error.h"
#include "cli/options.h"
#include "cli/signals.h"

enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE };

static bool show_version(RtError *error) {
    const char *instruction_set = rt_instruction_set(error);
    if (instruction_set) printf("rtlua %s (%s)\n", RTLUA_VERSION, instruction_set);
    return instruction_set != NULL;
}

static bool run_script(Command *command, RtError *error) {
    command->run.interrupt = signals_watch(error);
    Director *director = command->run.interrupt ? director_new(&command->run, error) : NULL;
    if (!director) return false;
    bool ok = script_run(&command->script, director, error) && director_finish(director, error);
    int frames = director_frames_on_disk(director);
    if (!ok && frames && !command->run.quiet)
        fprintf(stderr, "%d frames are finished, and --resume will keep them\n", frames);
    director_free(director);
    return ok;
}

int main(int argc, char **argv) {
    Command command;
    RtError error;
    if (!command_parse(&command, argc, argv, &error)) {
        fprintf(
            stderr,
            "rtlua: %s\nusage: rtlua [options] script.lua [arguments]; --help lists the options\n",
            error.message);
        return STATUS_USAGE;
    }
    if (command.action == ACTION_HELP) {
        fputs(USAGE, stdout);
        return STATUS_DONE;
    }
    if (command.action == ACTION_VERSION ? show_version(&error) : run_script(&command, &error))
        return STATUS_DONE;
    fflush(stdout);
    fprintf(stderr, "rtlua: %s\n", error.message);
    return STATUS_FAILED;
}
