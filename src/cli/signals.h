/* Ctrl-C, and the signals by which schedulers, limits and closing terminals or pipes end a job. */
#pragma once

#include "base/error.h"
#include "frames/interrupt.h"

enum { STATUS_INTERRUPTED = 130 };

/* From now on, such a signal ends the process with status 130 as soon as the run allows.
 * With a prompt, Ctrl-C only cancels the work in hand. */
Interrupt *signals_watch(bool has_prompt, RtError *error);
