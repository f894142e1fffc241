/* Work that may crash, hang or eat memory, done in a copy of this process. */
#pragma once

#include "base/error.h"
#include <stddef.h>

/* Returns when the copy has ended, which it also does when this process ends. It prints nothing,
 * and hands back only what it writes to a file that is open already, and is no standard stream. The
 * error goes on from a subject: "crashed", "took too long". */
bool confined_run(void (*work)(void *context), void *context, RtError *error);

/* For the work to call first, and again as it learns how much there is to do: it may use so much
 * more processor time and memory than it has now. */
void confined_allow(double seconds, size_t bytes);
