/* What an output's name means, and the names that follow from it. */
#pragma once

#include "base/error.h"
#include <limits.h>
#include <string.h>
#include <unistd.h>

typedef enum { OUTPUT_STILL, OUTPUT_NUMBERED, OUTPUT_VIDEO } OutputKind;

/* A name that is too long for this comes out too long for the system too, which then says so. */
typedef struct {
    char text[PATH_MAX + 1];
} Name;

Name name_format(const char *format, ...) PRINTF_LIKE(1);
Name without_extension(const char *path);

/* What default outputs are called, after a script's path. That may be NULL or "-". */
Name name_of_script(const char *path);

static inline bool is_stdout(const char *output) { return output && strcmp(output, "-") == 0; }
static inline const char *shown_name(const char *output) {
    return is_stdout(output) ? "standard output" : output;
}

static inline bool file_exists(const char *path) {
    return !is_stdout(path) && access(path, F_OK) == 0;
}

OutputKind output_kind(const char *output);

/* Whether a still's name is that of a video too, as a WebP's is. */
bool may_be_video(const char *output);

/* Whether a file has room for a picture's passes. */
bool holds_passes(const char *file);

/* Equal for the outputs of one sequence: stills that differ only in digits get the same. */
Name sequence_name(const char *output);

/* The file for a frame of `output`; and for one of a video, which is in NAME.frames/. */
Name frame_name(const char *output, int number);
Name video_frame_name(const char *video, int number);

/* NAME.frames, and how the names of this video's files in it start. Videos that differ only in
 * their extension share the folder. */
Name frames_folder(const char *video);
Name frames_prefix(const char *video);

/* Such as clip.every10.mp4 for the tag "every". A `number` of 0 is left out. */
Name tagged_name(const char *path, const char *tag, int number);

/* Such as clip.old2.mp4. */
Name old_video_name(const char *video, int number);

/* What an unfinished frame leaves beside its file. */
static inline Name checkpoint_name(const char *file) { return name_format("%s.checkpoint", file); }
static inline Name partial_name(const char *file) { return name_format("%s.partial.png", file); }
