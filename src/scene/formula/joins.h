/* A join is a term that takes the least or the greatest of two distances, perhaps with a fillet.
 * Unions, intersections and differences of solids are chains of them. */
#pragma once

#include "scene/formula/formula.h"

typedef struct {
    RtTerm sides[2];
    double sign;   /* 1 for the least, -1 for the greatest, and 0 if the term is no join */
    double radius; /* the fillet is max(radius - |a - b|, 0)^2 / (4 * radius); or 0 for none */
} Join;

Join join_at(const RtFormula *formula, RtTerm term);
