/* The memory that it takes to find what a queue of rays can see. */
#pragma once

#include "kernel/visibility/joint.h"

/* Of a ray that stands in for another, at a surface that it may pass or behind one; see queue.h. */
#define CONTINUATION_FIELDS(X)                                                                     \
    /* That other's place in its queue. */                                                         \
    X(Words, source, true, 0)                                                                      \
    /* How far it starts from that one's origin, and how much farther it may go. */                \
    X(Floats, travelled, true, 0)                                                                  \
    X(Floats, reach, true, 0)                                                                      \
    /* The share of the light that has got through so far, in the colour that has most. */         \
    X(Floats, transmittance, true, 1)                                                              \
    X(Words, is_tied, true, 0)

typedef struct {
    RayQueue rays;
    CONTINUATION_FIELDS(DECLARE_ROW)
} ContinuationQueue;

typedef struct {
    CONTINUATION_FIELDS(DECLARE_LANES)
} Continuations;

/* A RayStream follows it. */
typedef struct {
    ContinuationQueue continuations;
    RayQueue probes, candidates; /* see coincident.h */
    Joint joints[TAPE_POINTS];
} Tracer;

INLINE RayStream *stream_of(Tracer *tracer) { return (RayStream *)(tracer + 1); }
INLINE Registers *registers_of(Tracer *tracer) { return &stream_of(tracer)->registers; }

INLINE Continuations load_continuations(const ContinuationQueue *queue, uint32_t at) {
    return (Continuations){CONTINUATION_FIELDS(LOAD_FIELD)};
}

INLINE void store_continuations(ContinuationQueue *queue, uint32_t at, const Continuations *lanes,
                                uint32_t bits) {
    CONTINUATION_FIELDS(PACK_FIELD)
}
