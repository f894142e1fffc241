/* What the fuzzers share. Each is a program of its own, whose main() is libFuzzer's. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The path of a file in memory, which holds these bytes until the next call. */
static inline const char *file_with(const void *bytes, size_t size) {
    static char path[32];
    static int file = -1;
    if (file < 0) file = memfd_create("input", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    if (ftruncate(file, 0) != 0 || pwrite(file, bytes, size, 0) != (ssize_t)size) abort();
    return path;
}
