/* A field: a formula that is negative inside a solid, and what a survey has found out about it. In
 * the field's space the surveyed box is centred, and reaches to 1 along its longest side. */
#pragma once

#include <stdint.h>

/* Each cell of the grid has an inverse Lipschitz bound for rays outside the solid in its high half,
 * and one for rays inside in its low half. They are the top 16 bits of floats. A value times a
 * positive inverse bound is a distance within which there is no surface, up to `cell`. An inverse
 * bound of -k says that there is none in this cell, nor in those less than k cells from it. */
typedef struct FlatField {
    const struct FlatTape *tape;
    float center[3], unit; /* the formula's point is center + unit * the field's */
    float level;           /* the value on the surface */
    float for_nan;
    float low[3], high[3]; /* the walls, which close the solid where it meets them */

    float volume; /* roughly */

    float precision; /* a crossing is found to within twice this */
    float nudge;     /* half the distance over which slopes are measured */

    const uint32_t *inverse_bounds; /* with x running fastest */
    float counts[3], sides[3];
    float cell; /* the shortest side of a cell, of the axes that have several */
} FlatField;

/* A value is never nearer to 0 than this, so that its sign is the side that its point is on. */
#define FIELD_ZERO 1e-30F

/* The bits of the face of a hit on a field. */
enum { FIELD_GOES_OUT = 1, FIELD_WALL = 2 };
