/* The programs that are built into the core as bytes, and the files from which they can be run. */
#pragma once

#include "base/embedded.h"
#include <limits.h>
#include <stdbool.h>

/* The tarball has each as a file too, beside the libraries that it carries, because only from
 * there would the loader find them. False in any other installation. */
bool built_in_find_bundled(const EmbeddedFile *program, char path[PATH_MAX]);

/* Both open a copy that has no name, or return -1 with errno set. */
int built_in_copy_to_memory(const EmbeddedFile *program);
int built_in_copy_to_folder(const EmbeddedFile *program, const char *folder);
