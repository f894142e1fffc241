/* A file that appears whole or not at all: it is written under a hidden name beside its target,
 * and takes the target's name once it is safely on disk. */
#pragma once

#include "base/error.h"
#include <stdio.h>

typedef struct {
    FILE *stream;
    const char *path; /* as the caller gave it, and the caller's to keep alive */
    char *target, *hidden;
} AtomicFile;

/* Makes the folders that `path` needs. On success, one of the next two calls must follow. */
bool atomic_file_open(AtomicFile *out, const char *path, RtError *error);

/* Also reports any write to the stream that failed, so writers need not check theirs. */
bool atomic_file_commit(AtomicFile *out, RtError *error);
void atomic_file_discard(AtomicFile *out);

/* Whether `path` can be opened now. Leaves no file. */
bool atomic_file_can_open(const char *path, RtError *error);

/* Whether a name is such as a killed process leaves: a dot, the target's name, and more. */
bool atomic_file_is_hidden_name(const char *name);

/* False while a process is still writing the file of that name. */
bool atomic_file_is_abandoned(const char *hidden);
