/* Clears away what killed runs left of a file, once that file is finished. Other runs may be at
 * work in the same folder, so nothing else is touched. */
#pragma once

#include "frames/inputs.h"
#include "frames/name_set.h"
#include <stddef.h>

/* Each folder is read once, however many frames go into it. */
typedef struct {
    const Inputs *inputs; /* which stay */
    NameSet folders;
    char **temporaries;
    size_t count, capacity;
} Leftovers;

/* Removes the file's abandoned temporary files, its checkpoint and its partial picture. */
void leftovers_clear(Leftovers *leftovers, const char *file);
void leftovers_free(Leftovers *leftovers);
