/* An image as a script holds it. A frame that was left out has no pixels until they are asked for,
 * and until then it keeps what is needed to trace them. */
#pragma once

#include "rtlua/rtlua.h"

typedef struct {
    RtImage *image;
    RtFrame frame; /* the size and passes; and for a skipped frame the rest, with its references */
    bool skipped;
} Picture;

/* Takes a reference of its own to `image`. */
Picture *picture_of_image(RtImage *image, RtError *error);
Picture *picture_skipped(const RtFrame *frame, RtError *error);
void picture_free(Picture *picture);
