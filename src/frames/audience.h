/* Whoever looks on at a run in place of its files, as the preview does. Such a run traces no frame
 * and writes nothing by itself. */
#pragma once

#include "rtlua/rtlua.h"

typedef struct {
    void (*on_frame)(void *context, const RtFrame *frame);
    void (*on_save)(void *context, const RtImage *image, const RtDisplay *display);

    /* Before the script reads a file or looks for it; or when it writes one. */
    void (*on_file)(void *context, const char *path, bool is_written);

    /* Many times a second while Lua code runs. `place` is such as "scene.lua:12: ". */
    void (*on_line)(void *context, const char *place);

    /* When the script has ended well. It need not return. */
    void (*on_end)(void *context);
    void *context;
} Audience;
