/* Image files, before any decoding of their colours. */
#pragma once

#include "image/icc.h"

/* How a file's values stand for colours. */
typedef struct {
    bool is_encoded; /* they were integers, and are now from 0 to 1 */
    IccProfile profile;
} Encoding;

/* Like rt_image_load, but gives the values as they are in the file. If it succeeds, the caller
 * frees the profile. */
RtImage *image_read(const char *path, Encoding *encoding, RtError *error);

/* The same for a file that is in memory. `name` is for messages. */
RtImage *image_decode(const char *name, const uint8_t *bytes, size_t size, Encoding *encoding,
                      RtError *error);
