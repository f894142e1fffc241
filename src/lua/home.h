/* A path may start with ~/. A shell expands that neither in a script nor after --output=. */
#pragma once

#include "frames/names.h"
#include <stdlib.h>

/* The folder that stands for the path's first character, or NULL. */
static inline const char *home_in(const char *path) {
    return strncmp(path, "~/", 2) == 0 ? getenv("HOME") : NULL;
}

static inline Name with_home(const char *path) {
    const char *home = home_in(path);
    return home ? name_format("%s%s", home, path + 1) : name_format("%s", path);
}
