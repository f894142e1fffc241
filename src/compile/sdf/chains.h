/* Finds a field's long chains of joins, as in a union of many solids, and gives each solid a tape
 * of its own. A point then needs only those of the solids near it. */
#pragma once

#include "compile/geometry.h"

/* Sets the tape and the chains of the geometry's field, for the points of the box. Each chain keeps
 * its slope to a distance of over `reach` from its solids. */
bool chains_build(Geometry *geometry, RtFormula *formula, Extent box, double reach, RtError *error);
