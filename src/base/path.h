/* The parts of a file's path. */
#pragma once

#include "base/error.h"

/* What follows the last slash. */
const char *path_name(const char *path);

/* From the name's last dot on, or the empty string at the end of `path`. */
const char *path_extension(const char *path);

/* Makes each missing folder on the way to the file `path`. Sets errno if that fails. */
bool path_make_folders(const char *path);
