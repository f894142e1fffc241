/* Which cell of a grid a point is in, and how much of its surface is in there. */
#pragma once

#include "kernel/flat/caustics.h"
#include "kernel/lanes/elementary.h"
#include "kernel/lanes/hash.h"
#include "kernel/shapes/affine.h"

typedef struct {
    Words hash, check; /* the two halves of a key */
    Vecs within;       /* from 0 to 1 along each of the grid's axes */
    Floats size;
} GridCells;

INLINE Matrices axes_of(const float axes[3][3]) {
    return (Matrices){splat3(axes[0]), splat3(axes[1]), splat3(axes[2])};
}

/* Cells with different tags are apart, though they lie in one place. A tag is the number of a
 * moment, plus a multiple of FIRST_CELL_KIND. */
enum { FIRST_CELL_KIND = 1 << 10, CELL_KINDS = 1 << 13 };

/* In units, along the grid's axes. */
INLINE Vecs place_in(const CellGrid *grid, Vecs point) {
    Matrices axes = axes_of(grid->axes);
    return scale(times(&axes, sub(point, splat3(grid->center))), splat(1 / grid->unit));
}

INLINE Floats power_of_two_below(Floats a) { return (Floats)((Words)a & 0x7F800000U); }

/* A level is a power of two: the size of its cells, as a share of those at the centre. */
INLINE Floats level_at(Vecs place) {
    return power_of_two_below(maximum(largest_magnitude(place), splat(1)));
}

INLINE GridCells cells_at_level(const CellGrid *grid, Vecs place, Floats level, Words tag) {
    place = scale(place, grid->cells * (Floats)(0x7F000000U - (Words)level)); /* over the level */
    Vecs corner = {round_down(place.x), round_down(place.y), round_down(place.z)};
    Words x = to_words(corner.x), y = to_words(corner.y), z = to_words(corner.z);
    tag += (Words)level;
    return (GridCells){mix(x * 0x9E3779B1U + y * 0x85EBCA77U + z * 0xC2B2AE3DU + tag),
                       (x + (y << 11) + (z << 22)) ^ (tag >> 12 | tag << 20), sub(place, corner),
                       level * (grid->unit / grid->cells)};
}

INLINE GridCells cells_around(const CellGrid *grid, Vecs point, Words tag) {
    Vecs place = place_in(grid, point);
    return cells_at_level(grid, place, level_at(place), tag);
}

INLINE GridCells importance_cells(const ImportanceMap *map, Vecs point, Mask in_fog) {
    return cells_around(&map->grid, point, (Words)in_fog & FIRST_CELL_KIND);
}

INLINE Floats square_of_excess(Floats a) {
    a = maximum(a, splat(0));
    return a * a;
}

/* The area of the plane with this normal through the point, inside a cell of size 1. It is the pdf
 * of a sum of three uniform numbers, which is a quadratic spline. */
INLINE Floats area_in_cell(const CellGrid *grid, const GridCells *cells, Vecs normal) {
    Matrices axes = axes_of(grid->axes);
    normal = times(&axes, normal);
    Floats least = splat(0.02F), a = maximum(absolute(normal.x), least),
           b = maximum(absolute(normal.y), least), c = maximum(absolute(normal.z), least);
    Vecs slope = {times_sign(a, normal.x), times_sign(b, normal.y), times_sign(c, normal.z)};
    Floats t = 0.5F * (a + b + c) - absolute(dot(slope, sub(cells->within, grey(splat(0.5F)))));
    Floats spline = t * t - square_of_excess(t - a) - square_of_excess(t - b) -
                    square_of_excess(t - c) + square_of_excess(t - a - b) +
                    square_of_excess(t - a - c) + square_of_excess(t - b - c);
    return maximum(spline / (2 * a * b * c), least);
}
