/* What a script's render() means within one run of it: which frame it is, whether this run makes
 * it, and where it goes. */
#pragma once

#include "frames/picture.h"
#include "frames/request.h"

typedef struct Scheduler Scheduler;

/* `options` and its strings must outlive the scheduler. */
Scheduler *scheduler_new(const RunOptions *options, RtError *error);
void scheduler_free(Scheduler *scheduler);

const RunOptions *scheduler_options(const Scheduler *scheduler);

/* Says how many frames follow the next one, for the time left. */
void scheduler_expect(Scheduler *scheduler, Forecast forecast);

/* Says that those frames are done. A hosted run may never be finished, so it encodes them now. */
bool scheduler_end_animation(Scheduler *scheduler, RtError *error);

/* For just before the script uses a file, or runs a shell command. */
bool scheduler_note_file(Scheduler *scheduler, const char *path, FileUse use, RtError *error);
bool scheduler_note_command(Scheduler *scheduler, const char *command, RtError *error);

/* The caller frees the picture. */
Picture *scheduler_render(Scheduler *scheduler, const RenderRequest *request, RtError *error);

/* The picture's pixels, which for a skipped frame are traced now. */
RtImage *scheduler_develop(Scheduler *scheduler, Picture *picture, RtError *error);

/* For when the script asks whether a picture was skipped. */
void scheduler_note_test(Scheduler *scheduler, const Picture *picture);

/* Writes a picture to a file, to standard output for "-", or as the next frame of a sequence. An
 * `fps` of 0 is that of the frames before. */
bool scheduler_save(Scheduler *scheduler, Picture *picture, const char *path,
                    const RtDisplay *display, double fps, RtError *error);

/* For when the script has ended well: encodes its videos, and sums up. */
bool scheduler_finish(Scheduler *scheduler, RtError *error);

/* For when it may not have: leaves its videos and frames as they are, and says so, with the reason.
 */
void scheduler_abandon(Scheduler *scheduler, const char *reason);

/* Begins another run, in which frames count from 1 again. What has been built is kept. */
void scheduler_restart(Scheduler *scheduler);

/* The frames of sequences that are on disk for --resume to keep. */
int scheduler_frames_on_disk(const Scheduler *scheduler);
