/* Room on the stack. The kernel's rows of lanes and the recursion over nested shapes need
 * megabytes, and `ulimit -s` or a host's thread may give a few dozen kilobytes. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

bool stack_is_ample(void);

/* Calls `work` on this thread, and on a stack of its own unless the caller's is ample. `work` must
 * not jump out, as a Lua error would. */
void with_ample_stack(void (*work)(void *context), void *context);

/* As pthread_create, whose default stack follows `ulimit -s`. Returns 0 or an errno. */
int thread_start(pthread_t *thread, void *(*work)(void *context), void *context);
