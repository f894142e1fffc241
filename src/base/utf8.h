#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns the length of the first character of `size` bytes, or 0 if it is not UTF-8. */
static inline size_t utf8_decode(const char *text, size_t size, uint32_t *code) {
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    size_t length = *bytes < 0x80   ? 1
                    : *bytes < 0xC0 ? 0
                    : *bytes < 0xE0 ? 2
                    : *bytes < 0xF0 ? 3
                                    : 4;
    *code = *bytes & 0xFFU >> length;
    for (size_t i = 1; i < length; i++) {
        if (i >= size || (bytes[i] & 0xC0) != 0x80) return 0;
        *code = *code << 6 | (bytes[i] & 0x3F);
    }
    bool is_surrogate = *code >= 0xD800 && *code < 0xE000;
    return *code < LEAST[length] || *code > 0x10FFFF || is_surrogate ? 0 : length;
}
