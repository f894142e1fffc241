#include "frames/stats.h"
#include "base/c_locale.h"
#include "base/error.h"
#include "base/path.h"
#include "frames/names.h"
#include <errno.h>
#include <inttypes.h>
#include <string.h>

bool stats_open(StatsFile *file, RtError *error) {
    if (!file->path || file->stream) return true;
    if (is_stdout(file->path))
        file->stream = stdout; /* as text, which an image there sends to standard error */
    else if (path_make_folders(file->path))
        file->stream = fopen(file->path, "we");
    return file->stream || FAIL(error, "cannot write '%s': %s", file->path, strerror(errno));
}

void stats_write(StatsFile *file, const FrameStats *stats) {
    if (!file->stream) return;
    locale_t before = c_locale_enter();
    fprintf(file->stream,
            "{\"script_s\": %.6f, \"build_s\": %.6f, \"trace_s\": %.6f, \"paths\": %" PRIu64
            ", \"rays\": %" PRIu64 "}\n",
            stats->script_seconds, stats->build_seconds, stats->trace_seconds, stats->counts.paths,
            stats->counts.rays);
    c_locale_leave(before);
    if (fflush(file->stream)) file->problem = errno;
}

bool stats_check(StatsFile *file, RtError *error) {
    if (!file->problem) return stats_open(file, error);
    return FAIL(error, "cannot write '%s': %s", file->path, strerror(file->problem));
}

void stats_close(StatsFile *file) {
    if (file->stream && file->stream != stdout) fclose(file->stream);
    file->stream = NULL;
}
