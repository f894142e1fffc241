/* The text that PPM, PGM and PFM have in common: words between spaces and comments. */
#pragma once

#include "base/error.h"
#include "image/bytes.h"

typedef struct {
    char kind; /* the character after the 'P' */
    uint32_t width, height;
    bool has_crlf;
} NetpbmHeader;

/* Takes all of a header but its last word, whose meaning depends on the kind. */
bool netpbm_take_header(Bytes *file, NetpbmHeader *header, RtError *error);

/* Empty at the end of the file. */
Bytes netpbm_take_word(Bytes *file);

/* A whole number from 0 to `limit`. `name` says what it is, for the message. */
bool netpbm_take_number(Bytes *file, const char *name, uint32_t limit, uint32_t *number,
                        RtError *error);

/* The `size` bytes of binary pixels that follow the header's last word. */
const uint8_t *netpbm_take_raster(Bytes *file, const NetpbmHeader *header, size_t size,
                                  RtError *error);
