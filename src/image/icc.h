/* The ICC profile in a PNG or a JPEG, which says what colours its numbers stand for. */
#pragma once

#include "image/bytes.h"
#include "image/image.h"

typedef struct {
    uint8_t *bytes; /* for free(); NULL if the file has no profile */
    size_t size;
    bool is_grey; /* the file's pixels, whatever the profile is meant for */
} IccProfile;

/* Copies the parts, one after another. */
bool icc_keep(IccProfile *profile, const Bytes *parts, int count, RtError *error);

/* Gives a new image of the colours in linear Rec.709, cut off at 0 and 1. It gives NULL if the file
 * is to be taken for sRGB: its profile is missing, damaged, for other pixels, or sRGB in effect. */
bool icc_decode(const IccProfile *profile, const RtImage *image, RtImage **colors, RtError *error);
