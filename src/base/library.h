/* Libraries that are loaded when first needed, since to link them would slow every start.
 *
 * A list of functions is a macro that applies its argument to each name. With LIBRARY_MEMBER it
 * declares a struct's members, and LIBRARY_LOAD fills that struct. */
#pragma once

#include "base/error.h"

#define LIBRARY_MEMBER(name) __typeof__(name) *(name);
#define LIBRARY_NAME(name) #name,
#define LIBRARY_LOAD(soname, LIST, functions, error)                                               \
    library_load(soname, (const char *const[]){LIST(LIBRARY_NAME) NULL}, functions, error)

/* The library then stays loaded. */
bool library_load(const char *soname, const char *const *names, void *functions, RtError *error);
