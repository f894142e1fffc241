#include "frames/tiles.h"
#include "base/atomic_file.h"
#include "base/clock.h"
#include "base/digest.h"
#include "base/list.h"
#include "frames/names.h"
#include <dirent.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static Name folder_of(const TraceJob *job) { return name_format("%s.tiles", job->file); }

/* How the names of this picture's tiles start. */
static Name prefix_of(const TraceJob *job) {
    RtFrame frame = rt_frame_light(job->frame);
    RtFingerprint fingerprint = rt_frame_fingerprint(&frame);
    return name_format("%016" PRIx64 "-", digest_bytes(0, &fingerprint, sizeof fingerprint));
}

static Name tile_file(const TraceJob *job, const Name *prefix, int tile, int tiles) {
    return name_format("%s/%s%d-of-%d", folder_of(job).text, prefix->text, tile, tiles);
}

static bool has_prefix(const char *name, const Name *prefix) {
    return strncmp(name, prefix->text, strlen(prefix->text)) == 0;
}

/* The N of a tile or its checkpoint, or 0 for any other file. */
static int tiles_in_name(const char *name) {
    if (fnmatch("+([0-9a-f])-+([0-9])-of-+([0-9])?(.checkpoint)", name, FNM_EXTMATCH)) return 0;
    long tiles = strtol(strrchr(name, '-') + 1, NULL, 10);
    return tiles <= RT_MAX_TILES ? (int)tiles : 0;
}

/* The share of the picture that is done, where a tile with a checkpoint counts as half. */
static double share_done(const TraceJob *job, const Name *prefix, int tiles) {
    double done = 0;
    for (int tile = 1; tile <= tiles; tile++) {
        Name file = tile_file(job, prefix, tile, tiles);
        done += file_exists(file.text) ? 1 : 0.5 * file_exists(checkpoint_name(file.text).text);
    }
    return done / tiles;
}

/* Into how many the picture was split, or 0. Of several ways, it is the one that got furthest. */
static int count_tiles(const TraceJob *job, Progress *progress) {
    DIR *listing = opendir(folder_of(job).text);
    if (!listing) return 0;
    Name prefix = prefix_of(job);
    bool is_tried[RT_MAX_TILES + 1] = {true}, has_others = false;
    int best = 0;
    double most = 0;
    for (struct dirent *entry; (entry = readdir(listing));) {
        int tiles = tiles_in_name(entry->d_name);
        bool is_own = has_prefix(entry->d_name, &prefix);
        has_others |= tiles && !is_own;
        if (!is_own || is_tried[tiles]) continue;
        is_tried[tiles] = true;
        double done = share_done(job, &prefix, tiles);
        if (done > most || (done == most && tiles < best)) best = tiles;
        most = fmax(most, done);
    }
    closedir(listing);
    if (has_others && !best)
        progress_say(
            progress,
            "%s: tracing all of it, because its tiles have another scene, camera or settings",
            job->label);
    return best;
}

bool tiles_trace_one(Tracer *tracer, const TraceJob *job, int tile, int tiles, RtError *error) {
    RtFrame frame = rt_frame_light(job->frame);
    frame.tile = tile - 1;
    frame.tiles = tiles;
    Name prefix = prefix_of(job), file = tile_file(job, &prefix, tile, tiles),
         label = name_format("%s, tile %d/%d", job->label, tile, tiles);
    TraceJob part = {&frame, label.text, job->sequence, job->called_at, .file = file.text};
    if (!atomic_file_can_open(file.text, error) || !tracer_prepare(tracer, &part, error))
        return false;
    if (tracer->options->resume &&
        rt_renderer_restore(tracer->renderer, file.text, &(RtError){{0}}))
        return true;
    interrupt_hold(tracer->options->interrupt);
    bool ok = tracer_run_tile(tracer, &part, error);
    if (ok) unlink(checkpoint_name(file.text).text);
    interrupt_allow(tracer->options->interrupt);
    return ok;
}

/* Starts the whole picture, and lists the tiles that could not be joined to it. */
static bool join(Tracer *tracer, const TraceJob *job, int tiles, List *missing, RtError *error) {
    TraceJob without_checkpoint = *job;
    without_checkpoint.file = NULL;
    if (!tracer_prepare(tracer, &without_checkpoint, error)) return false;
    tracer->is_joined = true;
    Name prefix = prefix_of(job);
    missing->count = 0;
    for (int tile = 1; tile <= tiles; tile++) {
        RtError why_not;
        Name file = tile_file(job, &prefix, tile, tiles);
        if (rt_renderer_join(tracer->renderer, tile - 1, tiles, file.text, &why_not)) continue;
        progress_say(&tracer->progress, "%s: tile %d/%d is still to be traced, because %s",
                     job->label, tile, tiles,
                     file_exists(file.text) ? why_not.message : "it is missing");
        if (!list_add(missing, &tile, sizeof tile, error)) return false;
    }
    return true;
}

static bool trace_and_join(Tracer *tracer, const TraceJob *job, int tiles, List *missing,
                           RtError *error) {
    TraceJob later = *job;
    for (size_t i = 0; i < missing->count; i++) {
        later.called_at = tracer->script_since = clock_seconds();
        if (!tiles_trace_one(tracer, &later, ((const int *)missing->items)[i], tiles, error))
            return false;
    }
    return join(tracer, job, tiles, missing, error) &&
           (missing->count == 0 ||
            FAIL(error, "cannot join the tiles in '%s': one was removed or changed during the run",
                 folder_of(job).text));
}

bool tiles_prepare(Tracer *tracer, const TraceJob *job, RtError *error) {
    int tiles = count_tiles(job, &tracer->progress);
    if (tiles && !tracer->options->resume)
        progress_say(&tracer->progress, "%s: starting afresh (--resume would join its tiles)",
                     job->label);
    if (!tiles || !tracer->options->resume) return tracer_prepare(tracer, job, error);
    List missing = {0};
    bool ok = join(tracer, job, tiles, &missing, error) &&
              (missing.count == 0 || trace_and_join(tracer, job, tiles, &missing, error));
    free(missing.items);
    return ok;
}

/* What a killed worker was writing has a hidden name. */
void tiles_clear(Tracer *tracer, const TraceJob *job) {
    Name folder = folder_of(job);
    DIR *listing = opendir(folder.text);
    if (!listing) return;
    Name prefix = prefix_of(job);
    int others = 0;
    for (struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        Name path = name_format("%s/%s", folder.text, name);
        if (has_prefix(name, &prefix) ||
            (atomic_file_is_hidden_name(name) && has_prefix(name + 1, &prefix) &&
             atomic_file_is_abandoned(path.text)))
            unlink(path.text);
        else
            others += tiles_in_name(name) > 0;
    }
    closedir(listing);
    rmdir(folder.text);
    if (others)
        progress_say(&tracer->progress,
                     "%s/ still holds %d tile%s of another run: delete it unless that is to go on",
                     folder.text, others, others == 1 ? "" : "s");
}
