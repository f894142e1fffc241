/* Moves a formula's origin, so that floats can work it out far from the old one. */
#pragma once

#include "scene/formula/formula.h"

/* Gives the formula of q that equals this one at origin + q, for q up to `reach`. If that is no
 * better off, because a large number does not cancel, as in sin(p.x), `*shifted` is NULL. */
bool formula_shift(const RtFormula *formula, RtVec3 origin, double reach, RtFormula **shifted,
                   RtError *error);
