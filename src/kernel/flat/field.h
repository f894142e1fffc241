/* A field: a formula that is negative inside a solid, and what a survey has found out about it. In
 * the field's space the surveyed box is centred, and reaches to 1 along its longest side. */
#pragma once

#include "rtlua/formula.h"
#include <stdint.h>

/* Solids whose tapes differ only in their constants are a family, and run as one. */
typedef struct {
    const struct FlatTape *tape;
    uint32_t own_constants; /* those that each link has, which are all but the tape's last; or 0 */
} FlatFamily;

enum { MOST_OWN_CONSTANTS = 32 };

/* One solid of a chain, and the fillet with which it joins those before it. */
typedef struct {
    float radius; /* 0 for none */
    uint32_t family;
    float constants[MOST_OWN_CONSTANTS];
} FlatLink;

/* The least of many solids' values times `sign`, and `cap`; times `sign` again. Each cell of a grid
 * in the formula's coordinates has a list of the links that can count there. */
typedef struct {
    FlatLink *links;
    FlatFamily *families;
    uint32_t count, family_count;
    float radius; /* of all the joins, or negative if they differ */
    float sign, cap;
    float low[3], scales[3], counts[3]; /* a point's cell is (point - low) * scales */
    uint32_t *starts;                   /* in `lists`, with x running fastest, and then their end */
    uint32_t *lists;                    /* with room to read a vector past the end */
} FlatChain;

/* A field's tape gets its chains' values in the inputs that only a surface has a use for. */
enum { FIRST_CHAIN_INPUT = RT_INPUT_NX, MAX_CHAINS = RT_INPUTS - RT_INPUT_NX, MAX_LINKS = 8192 };

/* Each cell of the grid has an inverse Lipschitz bound for rays outside the solid in its high half,
 * and one for rays inside in its low half. They are the top 16 bits of floats. A value times a
 * positive inverse bound is a distance within which there is no surface, up to `cell`. An inverse
 * bound of -k says that there is none in this cell, nor in those less than k cells from it. */
typedef struct FlatField {
    const struct FlatTape *tape;
    FlatChain chains[MAX_CHAINS];
    uint32_t chain_count;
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
