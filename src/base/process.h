/* Another program, which is fed through its standard input and can be cancelled. */
#pragma once

#include "base/embedded.h"
#include "base/error.h"
#include <sys/types.h>

/* Asked about twenty times a second while the program is waited for. False kills it. */
typedef bool KeepGoing(void *context);

typedef struct {
    const char *name;
    pid_t id;
    int input; /* a socket, through which it may answer too */
    int log;   /* what it prints */
    KeepGoing *keep_going;
    void *context;
} Process;

/* `words` and `built_in` are as in child.h. `keep_going` may be NULL. On success, process_finish
 * must follow. */
bool process_start(Process *process, const char *const *words, const EmbeddedFile *built_in,
                   KeepGoing *keep_going, void *context, RtError *error);

/* False if the program reads no more, or is to be killed. process_finish then says which. */
bool process_feed(Process *process, const void *bytes, size_t size);

/* Ends its input and waits. If it failed, the error has the start of what it printed. */
bool process_finish(Process *process, RtError *error);
