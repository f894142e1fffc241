/* What is told of a run in place of its files being written, as the preview does. Such a run traces
 * no frame and writes nothing by itself. */
#pragma once

#include "rtlua/rtlua.h"

typedef enum {
    FILE_TO_READ,         /* or to look for */
    FILE_WAS_READ,        /* along with the last FILE_TO_READ, as a model's textures are */
    FILE_FOUND_ELSEWHERE, /* than at this path, which is tried first */
    FILE_TO_WRITE,
} FileUse;

typedef struct {
    void (*on_frame)(void *context, const RtFrame *frame);
    void (*on_save)(void *context, const RtImage *image, const RtDisplay *display);

    void (*on_file)(void *context, const char *path, FileUse use);

    /* Many times a second while Lua code runs. `place` is such as "scene.lua:12: ". */
    void (*on_line)(void *context, const char *place);

    /* When the script has ended well. It need not return. */
    void (*on_end)(void *context);
    void *context;
} Observer;
