/* The end of a run that went well. */
#pragma once

#include "frames/leftovers.h"
#include "frames/sequence.h"
#include "frames/tracer.h"

/* Encodes the films, removes what was kept only for --resume, and says what each sequence came to.
 */
bool wrap_up(const Sequence *first, Tracer *tracer, Leftovers *leftovers, double started,
             RtError *error);
