/* Images and outlines that are laid over a picture. */
#pragma once

#include "image/image.h"
#include "rtlua/finish.h"

enum { FARTHEST_OVERLAY = 1000000000 }; /* in pixels */

typedef struct {
    RtImage *image; /* premultiplied, and all exact */
    int x, y;       /* of its top left pixel */

    /* What the image was drawn from, or NULL. It is drawn again for a picture of another size. */
    RtOutline *outline;
    RtVec3 color, origin;
} Overlay;

/* Whether or not they succeed, these two fill in an overlay that must be released. */
bool overlay_of_image(Overlay *overlay, const RtImage *image, int x, int y, RtError *error);
bool overlay_of_outline(Overlay *overlay, RtOutline *outline, RtVec3 color, RtVec3 origin,
                        RtError *error);

/* All zeros may be retained and released too. */
void overlay_retain(const Overlay *overlay);
void overlay_release(const Overlay *overlay);

bool add_overlay(RtImage *image, const Overlay *overlay, const RtEffectOptions *options,
                 RtError *error);
