/* Starting another program, and learning how it ended.
 *
 * The library never works in a forked copy of itself. Such a copy has one thread, so a lock that
 * another thread held at that moment, in the allocator or the loader, would stay locked for ever.
 */
#pragma once

#include "base/embedded.h"
#include "base/error.h"
#include <sys/types.h>

typedef struct {
    const char *const *words;     /* ending in NULL; the first is looked for on the PATH */
    const EmbeddedFile *built_in; /* or NULL; an executable to run in place of that */
    int channel;                  /* becomes its standard input, which it may write to as well */
    int log;                      /* a memory_file, which becomes its standard output and error */
} Launch;

/* There is no shell. On success, the child must be waited for. */
bool child_start(const Launch *launch, pid_t *id, RtError *error);

/* The status of waitpid, or STATUS_LOST if the host has taken it, as by ignoring SIGCHLD. */
enum { STATUS_LOST = -1 };
int child_wait(pid_t id);

/* Whether child_wait would return at once. */
bool child_has_ended(pid_t id);

/* False, with the start of what the child wrote to `log`, unless it exited with 0. The error goes
 * on from a subject: "failed with status 1: ...". */
bool child_succeeded(int status, int log, RtError *error);

/* An empty file in memory, or -1 with errno set. It never has the number of a standard stream, even
 * of one that is closed. */
int memory_file(const char *name);
