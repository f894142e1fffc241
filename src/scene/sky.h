/* Skies as the user described them: a gradient, a formula or an image. */
#pragma once

#include "base/digest.h"
#include "image/image.h"
#include "rtlua/sky.h"

struct RtSky {
    References references;
    RtVec3 bottom, top; /* black if it has a formula or an image */
    RtFormula *formula;
    RtImage *image; /* finite and not negative; skies share it, and nothing changes it */
    Digest source;  /* of the formula or the image */
    double degrees, strength;
    RtSky *backdrop; /* a gradient that the camera sees in its place, or NULL */
    RtShape *lamps;  /* that come with it, or NULL */
};

/* Goes on from the digest of a world. `sky` may be NULL. */
Digest digest_sky(Digest earlier, const RtSky *sky);
