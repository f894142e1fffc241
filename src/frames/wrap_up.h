/* The end of a run. */
#pragma once

#include "frames/leftovers.h"
#include "frames/sequence.h"
#include "frames/tracer.h"

/* A host does not say whether its script failed. A film may then lack its end, so its frames stay,
 * and so does a copy of the film that it replaces. */
typedef enum { ENDED_WELL, MAY_HAVE_FAILED } Ending;

/* Encodes the films, clears up, and says what each sequence came to. */
bool wrap_up(Sequence *first, Ending ending, Tracer *tracer, Leftovers *leftovers, double started,
             RtError *error);

/* Encodes the films that have just come to their promised end. More frames may yet join them, so
 * this keeps all that MAY_HAVE_FAILED does. */
bool encode_promised(Sequence *first, Tracer *tracer, RtError *error);
