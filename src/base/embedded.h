#pragma once

#include <stddef.h>

/* A file that cmake/embed.cmake has built into the program. In a list, the last has no name. */
typedef struct {
    const char *name;
    const unsigned char *bytes;
    size_t size;
} EmbeddedFile;
