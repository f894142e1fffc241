/* All that a ray can meet. Lengths are in the space of the top geometry. */
#pragma once

#include "kernel/flat/geometry.h"
#include "kernel/flat/lights.h"

typedef struct {
    const FlatGeometry *top;
    const FlatGeometry *fog; /* an instance for each volume's boundary, or NULL */
    FlatLights lights;

    /* What the two geometries need, with all that is inside them. */
    uint32_t kinds; /* a bit for each Kind in the trees, and SOME_CUTOUT and SOME_THIN_DIELECTRIC */
    uint32_t levels, stack_size;
    bool moves;
    bool catches;        /* some surface may be a shadow catcher */
    bool outgrows_cache; /* so the nodes and leaves are worth prefetching */
} FlatWorld;

static inline bool has_varying_fog(const FlatWorld *world) { return world->kinds & 1U << KIND_FOG; }
static inline bool has_clear_surfaces(const FlatWorld *world) {
    return world->kinds & (SOME_CUTOUT | SOME_THIN_DIELECTRIC);
}
static inline bool has_cutouts(const FlatWorld *world) { return world->kinds & SOME_CUTOUT; }
static inline bool has_thin_dielectrics(const FlatWorld *world) {
    return world->kinds & SOME_THIN_DIELECTRIC;
}
