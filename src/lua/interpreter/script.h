/* Runs a user's script in a fresh Lua state that has the API. */
#pragma once

#include "frames/scheduler.h"

typedef struct {
    const char *code; /* runs before the file; may be NULL */
    const char *path; /* "-" is standard input; may be NULL */
    const char *const *arguments;
    int argument_count;
} Script;

typedef struct Interpreter Interpreter;

/* A state with the API and the script's `arg`. Both arguments must outlive it. */
Interpreter *interpreter_new(const Script *script, Scheduler *scheduler, RtError *error);
void interpreter_free(Interpreter *interpreter);
bool interpreter_run_script(Interpreter *interpreter, RtError *error);

/* Calls a function in protected mode, with `context` as a light userdata for its one argument. */
struct lua_State;
bool interpreter_call(Interpreter *interpreter, int (*function)(struct lua_State *), void *context,
                      RtError *error);

/* The first three in turn. */
bool script_run(const Script *script, Scheduler *scheduler, RtError *error);
