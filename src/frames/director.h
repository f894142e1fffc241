/* What a script's render() means within one run of it: which frame it is, whether this run makes
 * it, and where it goes. */
#pragma once

#include "frames/picture.h"
#include "frames/shot.h"

typedef struct Director Director;

/* `options` and its strings must outlive the director. */
Director *director_new(const RunOptions *options, RtError *error);
void director_free(Director *director);

const RunOptions *director_options(const Director *director);

/* Says how many frames follow the next one, for the time left. */
void director_expect(Director *director, Forecast forecast);

/* Says that those frames are done. A hosted run may never be finished, so it encodes them now. */
bool director_end_film(Director *director, RtError *error);

/* For just before the script uses a file, or runs a shell command. */
bool director_note_file(Director *director, const char *path, FileUse use, RtError *error);
bool director_note_command(Director *director, const char *command, RtError *error);

/* The caller frees the picture. */
Picture *director_render(Director *director, const Shot *shot, RtError *error);

/* The picture's pixels, which for a skipped frame are traced now. */
RtImage *director_develop(Director *director, Picture *picture, RtError *error);

/* Writes an image to a file, or to standard output for "-". */
bool director_save(Director *director, const RtImage *image, const char *path,
                   const RtDisplay *display, RtError *error);

/* For when the script has ended well: encodes its films, and sums up. */
bool director_finish(Director *director, RtError *error);

/* For when it may not have: leaves its films and frames as they are, and says so, with the reason.
 */
void director_abandon(Director *director, const char *reason);

/* Begins another run, in which frames count from 1 again. What has been built is kept. */
void director_restart(Director *director);

/* The frames of sequences that are on disk for --resume to keep. */
int director_frames_on_disk(const Director *director);
