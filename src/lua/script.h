/* Runs a user's script in a fresh Lua state that has the API. */
#pragma once

#include "frames/director.h"

typedef struct {
    const char *code; /* runs before the file; may be NULL */
    const char *path; /* "-" is standard input; may be NULL */
    const char *const *arguments;
    int argument_count;
} Script;

bool script_run(const Script *script, Director *director, RtError *error);
