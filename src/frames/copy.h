/* Copying and moving a file, which appears whole or not at all. */
#pragma once

#include "base/error.h"
#include <stdio.h>

/* The copy of a private file is private too. */
bool copy_file(const char *from, const char *to, RtError *error);

/* The same for a file that is open already. Errors call it `from`. */
bool copy_stream(FILE *source, const char *from, const char *to, RtError *error);

/* Renames a file, unless `to` exists: of two processes that try at once, one fails. */
bool move_if_free(const char *from, const char *to);
