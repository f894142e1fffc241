/* A video's frames in NAME.frames/, a folder that other runs may be using for other scenes.
 *
 * A frame is written under a name that holds a hash of its record, such as mp4-0007-HASH.png, and
 * then takes the plain name mp4-0007.png if that is free. So no run replaces another's frame, and
 * each finds its own by their records. Two runs may also have a frame in common, so a run holds a
 * shared lock on the folder, and frames are removed only by the last to leave. */
#pragma once

#include "base/list.h"
#include "frames/inputs.h"
#include "frames/record.h"

/* All zeros but for `video` is empty. */
typedef struct {
    const char *video;
    List frames;
    int lock; /* a descriptor of the folder, or 0 */
} FrameStore;

bool store_add(FrameStore *store, int number, RtError *error);
void store_free(FrameStore *store);

/* Says what the last frame is, and returns where it is or is to be written. */
Name store_place(FrameStore *store, const Record *record);

/* For when it is at that place. */
void store_publish(const FrameStore *store, const char *place);

/* Fails unless the frame is there, whole and as its record says. */
bool store_find(const FrameStore *store, size_t index, Name *path, RtError *error);

/* For a video that has been encoded. Where the folder has other runs' frames too, those that were
 * there before this run may be theirs as well, and stay unless it `adopts` them. Returns the number
 * of frames that are left for no run that is known to be at work. */
size_t store_remove(FrameStore *store, const Inputs *inputs, bool adopts);
