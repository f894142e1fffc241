/* Limits for a child process whose work may crash, hang or eat memory. */
#pragma once

#include <stddef.h>

/* For the child to call first. It then ends with its parent, and leaves no core file. */
void confine_self(void);

/* For it to call next, and again as it learns how much there is to do: it may use so much more
 * processor time and memory than it has now. */
void confined_allow(double seconds, size_t bytes);

/* For the parent: how the work went wrong, such as "crashed" or "took too long", by the status of
 * child_wait. NULL if the child exited, or was stopped from outside. */
const char *confined_fate(int status);
