#include "base/digest.h"
#include "base/stack.h"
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

typedef struct {
    FILE *stream;
    size_t left;
    Digest digest;
} Reading;

/* Stored digests depend on the size of the block. */
static void digest_blocks(void *context) {
    Reading *reading = context;
    char block[1 << 16];
    for (size_t count; reading->left > 0; reading->left -= count) {
        count = reading->left < sizeof block ? reading->left : sizeof block;
        if (fread(block, 1, count, reading->stream) != count) return;
        reading->digest = digest_bytes(reading->digest, block, count);
    }
}

bool digest_file(FILE *stream, long size, Digest *digest) {
    *digest = 0;
    if (size < 0 || fseek(stream, 0, SEEK_SET)) return false;
    Reading reading = {stream, (size_t)size, 0};
    with_ample_stack(digest_blocks, &reading);
    *digest = reading.digest;
    return reading.left == 0;
}
