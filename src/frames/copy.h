/* Copying a file, which appears whole or not at all. */
#pragma once

#include "base/error.h"

/* The copy of a private file is private too. */
bool copy_file(const char *from, const char *to, RtError *error);
