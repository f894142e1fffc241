#include "image/exif.h"
#include "base/memory.h"

enum { HEADER_SIZE = 8, ENTRY_SIZE = 12, VALUE_OFFSET = 8, ORIENTATION_TAG = 0x112 };

static const Orientation ORIENTATIONS[] = {
    [2] = {.from_right = true},
    [3] = {.from_right = true, .from_bottom = true},
    [4] = {.from_bottom = true},
    [5] = {.transposed = true},
    [6] = {.transposed = true, .from_right = true},
    [7] = {.transposed = true, .from_right = true, .from_bottom = true},
    [8] = {.transposed = true, .from_bottom = true},
};

/* The tag's value in the first directory, or 0. */
static uint32_t find_short(Bytes tiff, uint32_t tag) {
    if (tiff.size < HEADER_SIZE) return 0;
    bool big_endian = tiff.at[0] == 'M';
    if (!bytes_take(&tiff, unsigned_at(tiff.at + 4, 4, big_endian))) return 0;
    const uint8_t *count = bytes_take(&tiff, 2);
    for (uint32_t i = 0; count && i < unsigned_at(count, 2, big_endian); i++) {
        const uint8_t *entry = bytes_take(&tiff, ENTRY_SIZE);
        if (!entry) break;
        if (unsigned_at(entry, 2, big_endian) == tag)
            return unsigned_at(entry + VALUE_OFFSET, 2, big_endian);
    }
    return 0;
}

Orientation exif_orientation(Bytes tiff) {
    uint32_t code = find_short(tiff, ORIENTATION_TAG);
    return ORIENTATIONS[code < COUNT_OF(ORIENTATIONS) ? code : 0];
}
