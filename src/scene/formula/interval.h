/* Interval arithmetic: sure bounds on what the kernel's floats make of a formula within a box. */
#pragma once

#include "math/extent.h"
#include "scene/formula/formula.h"

typedef struct {
    double low, high; /* of the values that are not NaN; they may be infinite */
    bool may_be_nan;
} Interval;

/* Fills in one for each term, and returns that of the first result. The inputs other than the
 * point are 0. */
Interval formula_intervals(const RtFormula *formula, Extent box, Interval *intervals);

/* The same, but returns the upper bound of all its channels. */
double formula_most(const RtFormula *formula, Extent box, Interval *intervals);
