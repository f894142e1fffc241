/* Keeps what was last read from a file, so that a loop which names the file in every frame reads it
 * once. */
#pragma once

#include "lua/args.h"

/* Its address stands for it in the registry, so it must be static. */
typedef struct {
    const Type *type;
    void *(*read)(const char *path, RtError *error);
} LastFile;

/* Pushes a handle, with other values below it, and returns its object. `is_new` says whether the
 * file was read now. */
void *push_last_file(const Args *args, const LastFile *last, const char *path, bool *is_new);
