/* An image as a script holds it. A frame that was left out has no pixels until they are asked for,
 * and until then it keeps what is needed to trace them. */
#pragma once

#include "rtlua/rtlua.h"

typedef struct {
    RtImage *image;
    RtFrame frame; /* the size and passes; and for a skipped frame the rest, with its references */
    bool skipped;
    bool is_tiled;        /* this run makes only a tile of it */
    bool is_as_rendered;  /* it is a frame, and the script has changed no pixel */
    RtFingerprint origin; /* of that frame, unless it was skipped */
} Picture;

/* Takes a reference of its own to `image`. */
Picture *picture_of_image(RtImage *image, RtError *error);
Picture *picture_rendered(RtImage *image, const RtFrame *frame, RtFingerprint origin,
                          RtError *error);
Picture *picture_skipped(const RtFrame *frame, RtError *error);
void picture_free(Picture *picture);

/* These two need no pixels of a frame that is as it was rendered, so every run agrees on them. */
RtFingerprint picture_fingerprint(const Picture *picture);
bool picture_has_alpha(const Picture *picture);
