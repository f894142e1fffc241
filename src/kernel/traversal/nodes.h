/* Reading a BVH's nodes and leaves. */
#pragma once

#include "kernel/flat/bvh.h"
#include "kernel/shapes/intersection.h"

INLINE Floats row_of(const Cell *table, size_t row) { return load(table + row * LANES); }

INLINE Vecs rows_of(const Cell *table, size_t row) {
    return (Vecs){row_of(table, row), row_of(table, row + 1), row_of(table, row + 2)};
}

/* Writes the children whose span is not empty, the nearest last, and counts them. `distances` gets
 * where each begins. */
INLINE uint32_t push_children(const Cell *node, uint32_t order_shift, Span span, Ref *refs,
                              float *distances) {
    Words order = (Words)row_of(node, NODE_ORDER) >> splat_word(order_shift);
    /* Shortened by its rounding error, so that a ray that grazes a box still enters it. */
    Words entry = permute((Words)(span.enter * (1 - 16 * ROUNDING)), order);
    uint32_t met = bits_at_most((Floats)entry, (Floats)permute((Words)span.leave, order));
    store_packed(refs, permute((Words)row_of(node, NODE_CHILD), order), met);
    store_packed(distances, entry, met);
    return count_bits(met);
}
