/* Tells a file's format from its first bytes. */
#pragma once

#include "image/formats.h"

enum { SIGNATURE_SIZE = 32 };

typedef struct {
    ImageReader *read;
    bool is_encoded; /* its samples are integers */
} Readable;

/* NULL for any other kind of file, which the message names if it is a well-known one. */
const Readable *recognize_format(const uint8_t *start, size_t size, RtError *error);
