/* The line that a lathe turns. */
#pragma once

#include "base/list.h"
#include "math/transform.h"
#include "rtlua/meshing.h"

typedef struct {
    RtVec3 at; /* x is the radius, and z is 0 */
    bool is_corner;
} Knot;

/* Adds the knots of the finished line to an empty list. No two in a row are in one place, and they
 * have the outside on their right. A loop ends with its first knot. */
bool profile_trace(const RtLathe *lathe, List *knots, RtError *error);

/* The places before and after a knot. A loop goes on round, a line that ends on the axis goes on
 * into its mirror image, and any other goes straight on. */
void profile_neighbours(const List *knots, size_t number, RtVec3 *before, RtVec3 *after);

/* Gets a vertex of a lathe before it is placed, and its usual uv. */
typedef RtVec3 UvMapping(RtVec3 point, RtVec3 normal, RtVec3 uv);

typedef struct {
    Transform place;
    UvMapping *mapping; /* or NULL */
} Mounting;

RtShape *lathe_placed(const RtLathe *lathe, const Mounting *mounting, RtMaterial *material,
                      RtError *error);
