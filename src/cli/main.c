#include "base/error.h"
#include "cli/options.h"
#include <signal.h>

enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE };

static bool show_version(RtError *error) {
    const char *instruction_set = rt_instruction_set(error);
    if (instruction_set) printf("rtlua %s (%s)\n", RTLUA_VERSION, instruction_set);
    return instruction_set != NULL;
}

static bool run_script(const Command *command, RtError *error) {
    /* A write past the limit on file size should fail like any other, and leave nothing behind. */
    signal(SIGXFSZ, SIG_IGN);
    Director *director = director_new(&command->run, error);
    bool ok = director && script_run(&command->script, director, error) &&
              director_finish(director, error);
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
