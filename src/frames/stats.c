#include "frames/stats.h"
#include "base/c_locale.h"
#include "base/error.h"
#include "base/path.h"
#include "frames/inputs.h"
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#define LINE_START "{\"script_s\": "

/* Opening one of these again would empty a log that it is sent to. */
static FILE *standard_stream(const char *path) {
    if (is_stdout(path) || is_same_file(path, "/dev/stdout")) return stdout;
    return is_same_file(path, "/dev/stderr") ? stderr : NULL;
}

static bool holds_only_stats(const char *path) {
    FILE *stream = fopen(path, "re");
    if (!stream) return false;
    char line[512];
    bool ok = true;
    while (ok && fgets(line, sizeof line, stream))
        ok = strncmp(line, LINE_START, strlen(LINE_START)) == 0;
    fclose(stream);
    return ok;
}

bool stats_possible(const StatsFile *file, RtError *error) {
    struct stat old;
    if (!file->path || standard_stream(file->path) || stat(file->path, &old) ||
        !S_ISREG(old.st_mode))
        return true;
    return holds_only_stats(file->path) ||
           FAIL(error, "--stats would overwrite '%s', which is not a file of statistics",
                file->path);
}

bool stats_open(StatsFile *file, RtError *error) {
    if (!file->path || file->stream) return true;
    if (!stats_possible(file, error)) return false;
    if (standard_stream(file->path))
        file->stream =
            standard_stream(file->path); /* as text, which an image sends to standard error */
    else if (path_make_folders(file->path))
        file->stream = fopen(file->path, "we");
    return file->stream || FAIL(error, "cannot write '%s': %s", file->path, strerror(errno));
}

void stats_write(StatsFile *file, const FrameStats *stats) {
    if (!file->stream) return;
    locale_t before = c_locale_enter();
    const RtCounts *counts = &stats->counts;
    fprintf(file->stream,
            LINE_START "%.6f, \"build_s\": %.6f, \"trace_s\": %.6f, \"paths\": %" PRIu64
                       ", \"rays\": %" PRIu64
                       ", \"passes_s\": %.6f, \"denoise_s\": %.6f, \"write_s\": %.6f}\n",
            stats->script_seconds, stats->build_seconds - counts->pilot_seconds,
            stats->trace_seconds + counts->pilot_seconds - counts->pass_seconds, counts->paths,
            counts->rays, counts->pass_seconds, stats->denoise_seconds, stats->write_seconds);
    c_locale_leave(before);
    if (fflush(file->stream)) file->problem = errno;
}

bool stats_check(StatsFile *file, RtError *error) {
    if (!file->problem) return stats_open(file, error);
    return FAIL(error, "cannot write '%s': %s", file->path, strerror(file->problem));
}

void stats_close(StatsFile *file) {
    if (file->stream && file->stream != stdout && file->stream != stderr) fclose(file->stream);
    file->stream = NULL;
}
