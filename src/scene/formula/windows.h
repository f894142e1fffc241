/* Far from its surface, a distance field need only have the right sign. So each of its terms has a
 * window of values that matter: of one well to either side of that, only the side does. */
#pragma once

#include "math/extent.h"
#include "scene/formula/formula.h"

typedef struct {
    double low, high; /* what it may be on the surface; infinite if any value may matter */
    double radius;    /* of the widest fillet that it leads to */
    bool is_set;      /* a term that is only part of a fillet has none */
} Window;

/* One for each term, for the points of the box. The caller frees them. */
Window *formula_windows(const RtFormula *formula, Extent box, RtError *error);
