#include "cli/options.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/path.h"
#include "cli/selection.h"
#include "frames/inputs.h"
#include "lua/home.h"
#include "preview/preview.h"
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

const char USAGE[] =
    "usage: rtlua [options] script.lua [arguments]\n"
    "\n"
    "Runs a Lua script that describes a scene and calls render{}. Options may stand\n"
    "anywhere, and override the script. The other words, and all after --, go to the\n"
    "script as `arg`. A script named - is read from standard input.\n"
    "\n"
    "The picture:\n"
    "  -o, --output PATH     write a .png, .jpg, .webp, .ppm, .pfm, .hdr or .exr\n"
    "                        file, with #### for a frame's number; an .mp4, .webm,\n"
    "                        .mov, .webp or .gif video; or, with -, a PPM to standard\n"
    "                        output\n"
    "      --width N         the width in pixels\n"
    "      --height N        the height; either alone keeps the script's aspect ratio\n"
    "      --region X,Y,W,H  trace only these pixels; 1,1 is the top left\n"
    "  -s, --samples N       paths per pixel; with --noise or --time, an upper limit\n"
    "      --noise X         stop each pixel at a standard error of X, such as 0.01\n"
    "      --time S          stop each frame after S seconds\n"
    "      --denoise         take the noise out afterwards, with Open Image Denoise\n"
    "      --seed N          change the noise; the scene stays the same\n"
    "\n"
    "Animations and long renders:\n"
    "      --frames A-B      make only the frames from A to B\n"
    "      --every N         make every Nth frame, as a draft of the same duration\n"
    "      --shard K/N       make the Kth of N shares: frames K, K+N, K+2N and so on;\n"
    "                        with the word slurm, take K and N from the Slurm job\n"
    "      --tile K/N        trace the Kth of N shares of each picture, for --resume\n"
    "                        to join; with --shard, only of stills. Or the word slurm\n"
    "      --resume          keep finished frames that are up to date, and go on with\n"
    "                        unfinished ones from their checkpoints\n"
    "      --checkpoint S    save a frame's progress every S seconds (default 30)\n"
    "\n"
    "The run:\n"
    "      --preview[=PORT]  show the picture in a browser; saving a file redraws it\n"
    "  -e CODE               run this Lua code, before the script if there is one\n"
    "  -i, --interactive     open a Lua prompt, after the script if there is one\n"
    "  -j, --threads N       use N threads (default: one for each available core)\n"
    "      --stats FILE      write each frame's timings as JSON; - prints them\n"
    "  -q, --quiet           print only errors and warnings\n"
    "  -h, --help            show this list\n"
    "      --version         show the version and the CPU instruction set in use\n";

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
    TILE,
    REGION,
    RESUME,
    CHECKPOINT,
    PREVIEW
};

/* The leading '-' yields the other words in their order, whatever POSIXLY_CORRECT says. */
static const char SHORT_OPTIONS[] = "-:o:s:j:e:iqh";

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
    {"tile", required_argument, NULL, TILE},
    {"region", required_argument, NULL, REGION},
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

/* `room` keeps it. */
static const char *take_path(Name *room) {
    *room = with_home(optarg);
    return room->text;
}

static bool take_option(Command *command, int option, RtError *error) {
    RunOptions *run = &command->run;
    switch (option) {
    case 'o': run->output = take_path(&command->output); return true;
    case STATS: run->stats = take_path(&command->stats); return true;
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
    case SHARD:
        return parse_share("--shard", optarg, INT_MAX, &run->selection.shard,
                           &run->selection.shards, error);
    case TILE:
        return parse_share("--tile", optarg, RT_MAX_TILES, &run->selection.tile,
                           &run->selection.tiles, error);
    case REGION: return parse_region(&run->region, optarg, error);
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

/* The bytes of the hyphen, dash or minus that the text starts with, or 0. */
static size_t dash_length(const char *text) {
    static const char *const dashes[] = {"-",      "\u2010", "\u2011", "\u2012",
                                         "\u2013", "\u2014", "\u2015", "\u2212"};
    for (size_t i = 0; i < COUNT_OF(dashes); i++)
        if (strncmp(text, dashes[i], strlen(dashes[i])) == 0) return strlen(dashes[i]);
    return 0;
}

static bool is_option_name(const char *name, size_t length) {
    for (const struct option *known = LONG_OPTIONS; known->name; known++)
        if (strlen(known->name) == length && strncmp(known->name, name, length) == 0) return true;
    return length == 1 && name[0] != ':' && strchr(SHORT_OPTIONS, name[0]);
}

/* Word processors and web pages turn hyphens into dashes, and the script would get the word. */
static bool check_dashes(const char *word, RtError *error) {
    const char *name = word;
    while (dash_length(name)) name += dash_length(name);
    size_t length = strcspn(name, "=");
    if (name == word + strspn(word, "-") || !is_option_name(name, length)) return true;
    return FAIL(error, "'%s' has a typographic dash: type %s%s", word, length == 1 ? "-" : "--",
                name);
}

/* In -o=a.png, getopt leaves the '=' in the value. */
static void skip_equals_sign(const char *word) {
    if (optarg && optarg == word + 2 && word[0] == '-' && optarg[0] == '=') optarg++;
}

/* The other words are moved to the start of argv, which getopt has left behind, and counted. */
static bool take_options(Command *command, int argc, char **argv, int *words, RtError *error) {
    while (optind < argc) {
        const char *word = argv[optind];
        if (!check_dashes(word, error)) return false;
        int option = getopt_long(argc, argv, SHORT_OPTIONS, LONG_OPTIONS, NULL);
        if (option == -1) break;
        if (option == '?' || option == ':') return refuse_option(option, argv[optind - 1], error);
        skip_equals_sign(word);
        if (option == WORD)
            argv[(*words)++] = optarg;
        else if (!take_option(command, option, error))
            return false;
    }
    return true;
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
    int words = 0;
    if (!take_options(command, argc, argv, &words, error)) return false;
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
