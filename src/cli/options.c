#include "cli/options.h"
#include "base/error.h"
#include "base/path.h"
#include "cli/selection.h"
#include "preview/preview.h"
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char USAGE[] =
    "usage: rtlua [options] script.lua [arguments]\n"
    "\n"
    "Runs a Lua script that describes a scene and calls render{}. Options may stand\n"
    "anywhere, and override the script. The other words, and all after --, are its `arg`.\n"
    "\n"
    "  -o, --output PATH   .png, .jpg, .ppm, .pfm, .hdr or .exr, with #### for the frame;\n"
    "                      .mp4, .webm or .gif; or - for PPM on standard output\n"
    "      --width N       alone, either of these keeps the script's aspect ratio\n"
    "      --height N\n"
    "  -s, --samples N     paths a pixel; with the next two, the most\n"
    "      --noise X       stop each pixel at this standard error, such as 0.01\n"
    "      --time S        stop each frame after these seconds\n"
    "      --denoise       take the noise out afterwards, with Open Image Denoise\n"
    "      --seed N        changes the noise, never the scene\n"
    "  -j, --threads N     default: the cores that this process may use\n"
    "      --frames A-B    make only these frames\n"
    "      --every N       make every Nth frame: a draft of the same duration\n"
    "      --shard K/N     make every Nth frame from the Kth; `slurm` reads both from the job\n"
    "      --resume        keep the frames that are up to date, and go on from checkpoints\n"
    "      --checkpoint S  seconds between the checkpoints of a long frame (30)\n"
    "      --stats FILE    write a line of JSON with the timings of each frame; - prints it\n"
    "      --preview[=PORT]  show the picture in a browser, afresh whenever a file is saved\n"
    "  -e CODE             run CODE, before the script if there is one\n"
    "  -i, --interactive   a Lua prompt, after the script if there is one\n"
    "  -q, --quiet         print only errors and warnings\n"
    "  -h, --help\n"
    "      --version       also shows the instruction set, which RTLUA_ISA overrides\n"
    "\n"
    "A script named - is read from standard input.\n";

enum {
    WORD = 1,
    WIDTH = 256,
    HEIGHT,
    SEED,
    NOISE,
    TIME,
    DENOISE,
    STATS,
    VERSION,
    FRAMES,
    EVERY,
    SHARD,
    RESUME,
    CHECKPOINT,
    PREVIEW
};

static const struct option LONG_OPTIONS[] = {
    {"output", required_argument, NULL, 'o'},
    {"width", required_argument, NULL, WIDTH},
    {"height", required_argument, NULL, HEIGHT},
    {"samples", required_argument, NULL, 's'},
    {"seed", required_argument, NULL, SEED},
    {"noise", required_argument, NULL, NOISE},
    {"time", required_argument, NULL, TIME},
    {"denoise", no_argument, NULL, DENOISE},
    {"threads", required_argument, NULL, 'j'},
    {"stats", required_argument, NULL, STATS},
    {"frames", required_argument, NULL, FRAMES},
    {"every", required_argument, NULL, EVERY},
    {"shard", required_argument, NULL, SHARD},
    {"resume", no_argument, NULL, RESUME},
    {"checkpoint", required_argument, NULL, CHECKPOINT},
    {"preview", optional_argument, NULL, PREVIEW},
    {"interactive", no_argument, NULL, 'i'},
    {"quiet", no_argument, NULL, 'q'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, VERSION},
    {0},
};

static bool parse_whole(const char *text, int64_t *value) {
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return !errno && end != text && !*end;
}

static bool parse_count(const char *option, int most, int *count, RtError *error) {
    int64_t value = 0;
    if (!parse_whole(optarg, &value) || value < 1 || value > most)
        return FAIL(error, "%s needs a whole number from 1 to %d, not '%s'", option, most, optarg);
    *count = (int)value;
    return true;
}

static bool parse_seconds(const char *option, double *seconds, RtError *error) {
    char *end = NULL;
    *seconds = strtod(optarg, &end);
    return (!*end && *seconds > 0 && *seconds <= 1e9) ||
           FAIL(error, "%s needs a number of seconds above 0 and up to 1e9, not '%s'", option,
                optarg);
}

static bool parse_noise(double *noise, RtError *error) {
    char *end = NULL;
    *noise = strtod(optarg, &end);
    return (!*end && *noise >= RT_LEAST_NOISE && *noise <= 1) ||
           FAIL(error, "--noise needs a number from %g to 1, such as 0.01, not '%s'",
                RT_LEAST_NOISE, optarg);
}

static bool parse_preview(Command *command, RtError *error) {
    int64_t port = USUAL_PORT;
    if (optarg && (!parse_whole(optarg, &port) || port < 0 || port > UINT16_MAX))
        return FAIL(error, "--preview needs a port from 0 to %d, not '%s'", UINT16_MAX, optarg);
    if (command->action == ACTION_RUN) command->action = ACTION_PREVIEW;
    command->port = (int)port;
    return true;
}

static bool take_option(Command *command, int option, RtError *error) {
    RunOptions *run = &command->run;
    switch (option) {
    case 'o': run->output = optarg; return true;
    case STATS: run->stats = optarg; return true;
    case 'i': run->has_prompt = true; return true;
    case 'q': run->quiet = true; return true;
    case 'h': command->action = ACTION_HELP; return true;
    case VERSION: command->action = ACTION_VERSION; return true;
    /* A size past the limit is the picture's fault and not the command's: render() reports it. */
    case WIDTH: return parse_count("--width", INT_MAX, &run->width, error);
    case HEIGHT: return parse_count("--height", INT_MAX, &run->height, error);
    case 's': return parse_count("--samples", RT_MAX_SAMPLES, &run->samples, error);
    case 'j': return parse_count("--threads", RT_MAX_THREADS, &run->threads, error);
    case DENOISE: run->denoise = true; return true;
    case PREVIEW: return parse_preview(command, error);
    case RESUME: run->resume = true; return true;
    case FRAMES: return parse_frames(&run->selection, optarg, error);
    case EVERY: return parse_count("--every", INT_MAX, &run->selection.every, error);
    case SHARD: return parse_shard(&run->selection, optarg, error);
    case NOISE: return parse_noise(&run->noise, error);
    case TIME: return parse_seconds("--time", &run->time, error);
    case CHECKPOINT: return parse_seconds("--checkpoint", &run->checkpoint_seconds, error);
    case SEED:
        run->has_seed = true;
        return parse_whole(optarg, &run->seed) ||
               FAIL(error, "--seed needs a whole number, not '%s'", optarg);
    default: /* -e */
        if (command->script.code) return FAIL(error, "-e may be given only once");
        command->script.code = optarg;
        return true;
    }
}

/* Lists the long options that start as `word` does, and returns how many there are. */
static int list_completions(const char *word, char *list, size_t size) {
    size_t length = strcspn(word, "="), used = 0;
    int count = 0;
    for (const struct option *known = LONG_OPTIONS; known->name && used < size; known++)
        if (length > 0 && strncmp(known->name, word, length) == 0)
            used += (size_t)snprintf(list + used, size - used, "%s--%s", count++ ? ", " : "",
                                     known->name);
    return count;
}

static bool refuse_option(int option, const char *word, RtError *error) {
    static const char hint[] = "words for the script that start with a dash go after --";
    if (option == ':') return FAIL(error, "%s needs a value", word);
    /* getopt names the option if it knows it, or if it is a short one. */
    for (const struct option *known = LONG_OPTIONS; known->name; known++)
        if (known->val == optopt) return FAIL(error, "--%s takes no value", known->name);
    if (optopt) return FAIL(error, "unknown option '-%c' (%s)", optopt, hint);
    char list[256];
    if (list_completions(word + 2, list, sizeof list) > 1)
        return FAIL(error, "'%s' is ambiguous: it could be %s", word, list);
    return FAIL(error, "unknown option '%s' (%s)", word, hint);
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* It is easy to take --stats for a switch, and then the next word is a script. */
static bool check_stats(const Command *command, RtError *error) {
    const char *stats = command->run.stats, *script = command->script.path;
    if (!stats) return true;
    return (strcmp(path_extension(stats), ".lua") != 0 &&
            !(script && is_same_file(stats, script))) ||
           FAIL(error, "--stats needs a file to write, and would overwrite the script '%s'", stats);
}

bool command_parse(Command *command, int argc, char **argv, RtError *error) {
    *command = (Command){.run.checkpoint_seconds = USUAL_CHECKPOINT_SECONDS};
    int words = 0, option = 0;
    /* The leading '-' yields the other words in their order, whatever POSIXLY_CORRECT says. They
     * are moved to the start of argv, which getopt has left behind. */
    while ((option = getopt_long(argc, argv, "-:o:s:j:e:iqh", LONG_OPTIONS, NULL)) != -1) {
        if (option == WORD)
            argv[words++] = optarg;
        else if (option == '?' || option == ':')
            return refuse_option(option, argv[optind - 1], error);
        else if (!take_option(command, option, error))
            return false;
    }
    /* After -e alone, the words behind -- are all arguments, and none is a script. */
    bool has_script = words > 0 || (!command->script.code && optind < argc);
    while (optind < argc) argv[words++] = argv[optind++];
    if (has_script) command->script.path = argv[0];
    command->script.arguments = (const char *const *)argv + has_script;
    command->script.argument_count = words - has_script;
    command->name = name_of_script(command->script.path);
    command->run.name = command->name.text;
    if (!check_stats(command, error)) return false;
    if (command->action == ACTION_PREVIEW && has_script && strcmp(argv[0], "-") == 0)
        return FAIL(error, "--preview needs a file to watch, not standard input");
    if (command->action == ACTION_PREVIEW && command->run.has_prompt)
        return FAIL(error, "give -i or --preview, not both");
    return has_script || command->script.code || command->run.has_prompt ||
           command->action >= ACTION_HELP || FAIL(error, "no script was given");
}
