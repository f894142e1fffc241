#include "frames/director.h"
#include "base/clock.h"
#include "base/memory.h"
#include "frames/overrides.h"
#include "frames/progress.h"
#include "frames/stats.h"
#include "frames/stdout.h"
#include <stdlib.h>
#include <string.h>

/* How long the renderer runs between two looks at it. */
#define SLICE_SECONDS 0.1

struct Director {
    const RunOptions *options;
    RtRenderer *renderer;
    char *default_output;
    StatsFile stats;
    FILE *image_stream;  /* standard output, once an image has claimed it */
    double script_since; /* when the script last got control */
    int frames;
};

static bool is_stdout(const char *path) { return path && strcmp(path, "-") == 0; }
static const char *shown_name(const char *path) {
    return is_stdout(path) ? "standard output" : path;
}

/* Finds out now what would otherwise fail after the trace. */
static bool prepare_output(Director *director, const char *path, RtError *error) {
    if (!is_stdout(path)) return rt_image_can_save(path, error);
    if (!director->image_stream) director->image_stream = stdout_take(error);
    return director->image_stream != NULL;
}

Director *director_new(const RunOptions *options, RtError *error) {
    Director *director = allocate(1, sizeof *director, error);
    if (!director) return NULL;
    *director = (Director){
        .options = options, .stats = {.path = options->stats}, .script_since = clock_seconds()};
    director->default_output = format_text(error, "%s.png", options->name);
    if (director->default_output) director->renderer = rt_renderer_new(options->threads, error);
    if (director->renderer && (!is_stdout(options->output) || prepare_output(director, "-", error)))
        return director;
    director_free(director);
    return NULL;
}

void director_free(Director *director) {
    if (!director) return;
    if (director->image_stream) fclose(director->image_stream);
    stats_close(&director->stats);
    rt_renderer_free(director->renderer);
    free(director->default_output);
    free(director);
}

static bool write_image(Director *director, const RtImage *image, const char *path,
                        const RtDisplay *display, RtError *error) {
    if (!is_stdout(path)) return rt_image_save(image, path, display, error);
    return prepare_output(director, path, error) &&
           rt_image_print(image, director->image_stream, display, error);
}

bool director_save(Director *director, const RtImage *image, const char *path,
                   const RtDisplay *display, RtError *error) {
    if (!write_image(director, image, path, display, error)) return false;
    if (!director->options->quiet)
        fprintf(stderr, "wrote %s (%dx%d)\n", shown_name(path), rt_image_width(image),
                rt_image_height(image));
    return true;
}

static bool trace(Director *director, const Shot *shot, const RtFrame *frame, const char *label,
                  RtError *error) {
    if (!stats_open(&director->stats, error) ||
        !rt_renderer_start(director->renderer, frame, error))
        return false;
    fflush(stdout);
    Progress progress = progress_start(label, director->options->quiet);
    while (!rt_renderer_run(director->renderer, SLICE_SECONDS))
        progress_update(&progress, rt_renderer_progress(director->renderer));
    FrameStats stats = {shot->called_at - director->script_since,
                        progress.started - shot->called_at, clock_seconds() - progress.started,
                        rt_renderer_counts(director->renderer)};
    progress_end(&progress);
    return stats_write(&director->stats, &stats, error);
}

static bool make_frame(Director *director, const Shot *shot, const RtFrame *frame, RtError *error) {
    const char *path = director->options->output ? director->options->output : shot->output;
    if (!path) path = director->default_output;
    director->frames++;
    if (!prepare_output(director, path, error) ||
        !trace(director, shot, frame, shown_name(path), error) ||
        !write_image(director, rt_renderer_image(director->renderer), path, &shot->display, error))
        return false;
    if (!director->options->quiet)
        fprintf(stderr, "wrote %s (%dx%d, %d sample%s) in %s\n", shown_name(path), frame->width,
                frame->height, frame->samples, frame->samples == 1 ? "" : "s",
                duration_text(clock_seconds() - shot->called_at).text);
    return true;
}

RtImage *director_render(Director *director, const Shot *shot, RtError *error) {
    RtFrame frame;
    bool ok = settle_frame(&frame, shot, director->options, error) &&
              (shot->is_step ? trace(director, shot, &frame, "rendering", error)
                             : make_frame(director, shot, &frame, error));
    director->script_since = clock_seconds();
    return ok ? rt_image_retain(rt_renderer_image(director->renderer)) : NULL;
}

bool director_finish(Director *director, RtError *error) {
    if (director->frames > 0 || !director->options->output) return true;
    return FAIL(error, "nothing was written to '%s': the script rendered no frame",
                director->options->output);
}
