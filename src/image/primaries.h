/* Linear colours that are given in other primaries than Rec.709's, such as those of ACES. */
#pragma once

#include "image/image.h"

/* CIE x and y of each. */
typedef struct {
    float red[2], green[2], blue[2], white[2];
} Primaries;

/* Greys stay as they are. So does everything, if `from` is Rec.709 or makes no sense. */
void convert_primaries(RtImage *image, const Primaries *from);
