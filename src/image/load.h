/* Image files, before any decoding of their colours. */
#pragma once

#include "image/image.h"
#include <stdint.h>

/* Like rt_image_load, but gives the values as they are in the file: from 0 to 1 for the integer
 * formats, for which it sets `is_encoded`. */
RtImage *image_read(const char *path, bool *is_encoded, RtError *error);

/* The same for a file that is in memory. `name` is for messages. */
RtImage *image_decode(const char *name, const uint8_t *bytes, size_t size, bool *is_encoded,
                      RtError *error);
