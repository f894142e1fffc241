/* The parts of a file's path. */
#pragma once

#include "base/error.h"
#include <limits.h>
#include <stddef.h>

/* What follows the last slash. */
const char *path_name(const char *path);

/* From the name's last dot on, or the empty string at the end of `path`. */
const char *path_extension(const char *path);

/* The hidden file in which an image's note lies, if it cannot hold one itself. For free(). */
char *path_of_note(const char *path, RtError *error);

/* Makes each missing folder on the way to the file `path`. Sets errno if that fails. */
bool path_make_folders(const char *path);

typedef struct {
    size_t count;
    char first[PATH_MAX], second[PATH_MAX]; /* in sorted order; empty if there is none */
} PathMatches;

/* What `path` would name on Windows or macOS: in any letter case, and with either slash. It follows
 * `folder`, which is taken as it is. */
void path_match_case(const char *folder, const char *path, PathMatches *matches);
