/* 64-bit hashes that tell whether a scene or a file has changed. Users' resume records and
 * checkpoints hold them, so what is hashed for a given scene must never change: a new setting
 * may enter a digest only where it differs from its default. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef uint64_t Digest;

/* Each goes on from an earlier digest, or from 0. */
Digest digest_bytes(Digest earlier, const void *bytes, size_t size);
Digest digest_text(Digest earlier, const char *text);

/* Of the first `size` bytes of a file. False if they cannot be read. */
bool digest_file(FILE *stream, long size, Digest *digest);

#define DIGEST_NUMBERS(earlier, ...)                                                               \
    digest_bytes(earlier, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}))

/* `next` is well mixed already, so little need be done to it. */
static inline Digest digest_pair(Digest earlier, Digest next) {
    Digest mixed = earlier * 0x9E3779B97F4A7C15U + next;
    return mixed ^ mixed >> 29;
}
