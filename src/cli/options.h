/* The command line. */
#pragma once

#include "frames/names.h"
#include "lua/interpreter/script.h"

typedef enum { ACTION_RUN, ACTION_PREVIEW, ACTION_HELP, ACTION_VERSION } Action;

typedef struct {
    Action action;
    Script script;
    RunOptions run;
    int port;                 /* of a preview */
    Name name, output, stats; /* for `run` to point to */
} Command;

extern const char USAGE[];

/* Reorders `argv`, and points into it. */
bool command_parse(Command *command, int argc, char **argv, RtError *error);
