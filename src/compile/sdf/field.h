/* From an sdf to the field that the kernel marches through. */
#pragma once

#include "compile/cache.h"
#include "math/floats.h"
#include "scene/shape.h"

/* A geometry with a field and no shapes. It is in the cache, so that all sdfs with the same formula
 * and box share it, whatever their materials and frames. */
const Geometry *field_for(Cache *cache, const Sdf *sdf, RtError *error);

static inline bool field_is_empty(const FlatField *field) {
    return field->low[0] >= field->high[0];
}

/* From the field's space to the formula's coordinates. */
static inline Transform field_exit(const FlatField *field) {
    return blob_around(read_floats(field->center), (double)field->unit);
}
