/* Sets of strings. NULL is an empty set. */
#pragma once

#include "base/error.h"

typedef void *NameSet;

bool name_set_has(const NameSet *set, const char *name);

/* Keeps a copy of a name that is not in the set yet. */
bool name_set_add(NameSet *set, const char *name, RtError *error);
void name_set_free(NameSet *set);
