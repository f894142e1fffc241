/* What is left of a file that is being read from memory. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const uint8_t *at;
    size_t size;
} Bytes;

/* The next `count` bytes, or NULL if fewer are left. */
static inline const uint8_t *bytes_take(Bytes *bytes, size_t count) {
    if (count > bytes->size) return NULL;
    bytes->at += count;
    bytes->size -= count;
    return bytes->at - count;
}

/* Takes `text` if that is what comes next. */
static inline bool bytes_match(Bytes *bytes, const char *text) {
    size_t size = strlen(text);
    return size <= bytes->size && memcmp(bytes->at, text, size) == 0 && bytes_take(bytes, size);
}

/* A number of up to four bytes. */
static inline uint32_t unsigned_at(const uint8_t *at, int size, bool big_endian) {
    uint32_t value = 0;
    for (int i = 0; i < size; i++) value = value << 8 | at[big_endian ? i : size - 1 - i];
    return value;
}

static inline void put_big_endian(uint8_t *at, int size, uint32_t value) {
    for (int i = 0; i < size; i++) at[i] = (uint8_t)(value >> 8 * (size - 1 - i));
}

static inline void put_little_endian(uint8_t *at, int size, uint32_t value) {
    for (int i = 0; i < size; i++) at[i] = (uint8_t)(value >> 8 * i);
}

static inline float float_at(const uint8_t *at, bool big_endian) {
    uint32_t bits = unsigned_at(at, 4, big_endian);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
