/* Deflated data, on its own or in a ZIP archive. */
#pragma once

#include "image/bytes.h"
#include "model/reader/reader.h"

/* Gives up unless it unpacks to `size` bytes. */
Content inflated(Reader *reader, Bytes packed, uint64_t size, bool has_zlib_header);

/* Names match in any letter case, with either slash, with percent escapes, and after "/" or "./".
 * Its bytes are NULL if there is none. */
Content zip_member(Reader *reader, Content zip, const char *name);

static inline uint64_t little_endian(const uint8_t *at, int size) {
    return size < 8 ? unsigned_at(at, size, false)
                    : unsigned_at(at, 4, false) | (uint64_t)unsigned_at(at + 4, 4, false) << 32;
}
