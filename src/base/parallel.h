#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Does job number `index`. `worker` is below the thread count, and no two jobs that run at once
 * have the same. Returns false if no more jobs should start. */
typedef bool Job(void *context, size_t index, int worker);

/* Starts jobs 0 to count - 1 in order, on up to `threads` threads, the caller's included. Returns
 * when none is running, with the number done: those are always the first ones. */
size_t parallel_for(int threads, size_t count, Job *job, void *context);

/* The cores that this process may use, by its affinity and its CPU quota. */
int usable_cores(void);
