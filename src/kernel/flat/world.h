/* All that a ray can meet. Lengths are in the space of the top geometry. */
#pragma once

#include "kernel/flat/geometry.h"
#include "kernel/flat/lights.h"

typedef struct {
    const FlatGeometry *top;
    const FlatGeometry *fog; /* an instance for each volume's boundary, or NULL */
    FlatLights lights;

    /* What the two geometries need, with all that is inside them. */
    uint32_t kinds; /* a bit for each Kind in the trees, and SOME_ALPHA and SOME_PANE */
    uint32_t levels, stack_size;
    bool moves;
    bool catches;        /* some surface may be a shadow catcher */
    bool outgrows_cache; /* so the nodes and leaves are worth prefetching */
} FlatWorld;

static inline bool has_varying_fog(const FlatWorld *world) { return world->kinds & 1U << KIND_FOG; }
static inline bool has_sheets(const FlatWorld *world) {
    return world->kinds & (SOME_ALPHA | SOME_PANE);
}
static inline bool has_alphas(const FlatWorld *world) { return world->kinds & SOME_ALPHA; }
static inline bool has_panes(const FlatWorld *world) { return world->kinds & SOME_PANE; }
