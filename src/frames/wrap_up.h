/* The end of a run that went well. */
#pragma once

#include "frames/leftovers.h"
#include "frames/sequence.h"
#include "frames/tracer.h"

/* Encodes the films, removes what was kept only for --resume, and says what each sequence came to.
 */
bool wrap_up(Sequence *first, Tracer *tracer, Leftovers *leftovers, double started, RtError *error);

/* Encodes the films that have just come to their promised end. Their frames stay, because more may
 * yet join them. */
bool encode_promised(Sequence *first, Tracer *tracer, RtError *error);
