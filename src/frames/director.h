/* What a script's render() means within one run of it: the command line's overrides, where the
 * picture goes, and what the user is told. */
#pragma once

#include "rtlua/rtlua.h"

/* The user's choices for the whole run. Zero or NULL leaves a setting to the script. */
typedef struct {
    const char *name; /* of the script, without folder or extension: the default output's */
    const char *output, *stats;
    int width, height, samples, threads;
    bool has_seed, quiet;
    int64_t seed;
} RunOptions;

/* One call of render(). */
typedef struct {
    RtFrame frame;       /* its size is not read: the next three say what the script asked for */
    int width, height;   /* 0 if not given */
    double aspect_ratio; /* likewise */
    RtDisplay display;
    const char *output; /* NULL for the default, and "-" for standard output */
    bool is_step;       /* no frame but a step of the script, which writes no file */
    double called_at;   /* by clock_seconds() */
} Shot;

typedef struct Director Director;

/* `options` and its strings must outlive the director. */
Director *director_new(const RunOptions *options, RtError *error);
void director_free(Director *director);

/* Traces the shot and writes it. The caller releases the image. */
RtImage *director_render(Director *director, const Shot *shot, RtError *error);

/* Writes an image to a file, or to standard output for "-". */
bool director_save(Director *director, const RtImage *image, const char *path,
                   const RtDisplay *display, RtError *error);

/* For when the script has ended well. */
bool director_finish(Director *director, RtError *error);
