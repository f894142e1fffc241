/* The parts of a small world, and what can be told from where they stand without tracing it. */
#pragma once

#include "math/extent.h"
#include "scene/shape.h"

enum { MAX_PARTS = 256, MAX_FLAT_FACES = 6 };

/* The points p where dot(normal, p) is `height`. The normal is unit and outward. */
typedef struct {
    RtVec3 normal;
    double height;
} FacePlane;

/* A primitive, a mesh or an sdf, as the shutter opens. */
typedef struct {
    const RtShape *shape;
    const RtMaterial *material;
    Extent extent;
    FacePlane faces[MAX_FLAT_FACES]; /* none for an sdf or a curved mesh, which may have any */
    int face_count;
} Part;

typedef struct {
    Part parts[MAX_PARTS];
    size_t count;
    bool is_whole; /* otherwise the world has more, and nothing can be ruled out */
} Inventory;

void inventory_take(Inventory *inventory, const RtShape *world);
void inventory_take_catchers(Inventory *inventory, const RtShape *world); /* and nothing else */

/* The longest side of its box. */
double part_size(const Part *part);

static inline bool part_has(const Part *part, uint32_t traits) {
    return part->material->flat.traits & traits;
}
static inline bool part_is_closed(const Part *part) {
    return !(part->shape->contents & (HAS_STRAY_FACES | HAS_PLANE));
}

/* Whether their boxes meet. */
bool parts_touch(const Part *a, const Part *b);

/* Whether they may have a surface in common that can be seen. Two opaque shapes that stand back to
 * back hide theirs. */
bool parts_may_coincide(const Part *a, const Part *b);
