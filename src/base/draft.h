/* A file that appears whole or not at all: it is written under a hidden name beside its target,
 * and takes the target's name once it is safely on disk. */
#pragma once

#include "base/error.h"
#include <stdio.h>

typedef struct {
    FILE *stream;
    const char *path; /* as the caller gave it, and the caller's to keep alive */
    char *target, *hidden;
} Draft;

/* Makes the folders that `path` needs. On success, one of the next two calls must follow. */
bool draft_open(Draft *draft, const char *path, RtError *error);

/* Also reports any write to the stream that failed, so writers need not check theirs. */
bool draft_publish(Draft *draft, RtError *error);
void draft_discard(Draft *draft);

/* Whether a draft of `path` can be opened now. Leaves no file. */
bool draft_possible(const char *path, RtError *error);

/* Whether a name is a draft's, such as a killed process leaves: a dot, the target's name, and more.
 */
bool draft_is_hidden_name(const char *name);
