#include "base/digest.h"
#include <string.h>
/* Most of what is hashed is a few numbers, and a call into the library would take longer. */
#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "stored digests and checkpoints are little-endian");

Digest digest_bytes(Digest earlier, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, earlier);
}
Digest digest_text(Digest earlier, const char *text) {
    return digest_bytes(earlier, text, strlen(text));
}

bool digest_file(FILE *stream, long size, Digest *digest) {
    char block[1 << 16];
    *digest = 0;
    if (size < 0 || fseek(stream, 0, SEEK_SET)) return false;
    for (size_t left = (size_t)size, count; left > 0; left -= count) {
        count = left < sizeof block ? left : sizeof block;
        if (fread(block, 1, count, stream) != count) return false;
        *digest = digest_bytes(*digest, block, count);
    }
    return true;
}
