/* From linear light to the bytes that a screen shows. */
#pragma once

#include "image/image.h"
#include <stdint.h>

/* RGB for 3 channels and RGBA for 4, in rows from the top. The caller frees it. */
uint8_t *display_bytes(const RtImage *image, const RtDisplay *display, int channels,
                       RtError *error);
uint16_t *display_words(const RtImage *image, const RtDisplay *display, int channels,
                        RtError *error);
