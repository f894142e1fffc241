/* The command line. */
#pragma once

#include "lua/script.h"
#include <limits.h>

typedef enum { ACTION_RUN, ACTION_PREVIEW, ACTION_HELP, ACTION_VERSION } Action;

typedef struct {
    Action action;
    Script script;
    RunOptions run;
    int port;                /* of a preview */
    char name[NAME_MAX + 1]; /* what run.name points to */
} Command;

extern const char USAGE[];

/* Reorders `argv`, and points into it. */
bool command_parse(Command *command, int argc, char **argv, RtError *error);
