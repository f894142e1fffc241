/* Image files, before any decoding of their colours. */
#pragma once

#include "image/image.h"

/* Like rt_image_load, but gives the values as they are in the file: from 0 to 1 for the integer
 * formats, for which it sets `is_encoded`. */
RtImage *image_read(const char *path, bool *is_encoded, RtError *error);
