/* The points around a region, each with the outward normals on its two sides. */
#pragma once

#include "outline/geos.h"

typedef struct {
    Point at, previous, next;
    Point normals[2]; /* toward `previous` and toward `next`; equal, but for a corner */
} RimPoint;

/* `size` is that of the whole figure, beside which an edge is long or short. */
RimPoint rim_point(const Region *region, Ring ring, size_t index, double size);

static inline bool is_corner(const RimPoint *point) {
    return !point_equal(point->normals[0], point->normals[1]);
}
