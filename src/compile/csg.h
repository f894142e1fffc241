/* From CSG to the geometry of its operands, and the tree that goes with that. */
#pragma once

#include "compile/builder.h"

/* Fills a builder that is empty. `add` gets each part that holds no CSG, and adds its surfaces. */
bool csg_add_operands(Builder *builder, const Csg *csg, const Placement *placement, Visitor *add,
                      void *context);

/* Once its builder is closed: shrinks the geometry's box to what is left of the operands. */
void csg_seal(Geometry *geometry);

static inline bool csg_is_empty(const Geometry *geometry) {
    return geometry->box.low[0] > geometry->box.high[0];
}
