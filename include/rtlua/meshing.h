/* Meshes from profiles, from grids, and from other shapes. */
#pragma once

#include "rtlua/linkage.h"
#include "rtlua/scene.h"

RT_BEGIN_API

#define RT_MAX_MADE_FACES 20000000 /* that one of these calls may make */
#define RT_MAX_SUBDIVISIONS 12

typedef struct {
    size_t count;
    const double *profile; /* a radius and a height for each point */
    int steps;             /* around the axis, from 3 */
    bool smooth;           /* run a spline through the points */
} RtLathe;

/* Turns the profile about the y axis. It faces outward, whichever way the profile runs. A point
 * that is given twice is a corner, and so is a bend of over 20 degrees, unless it is smooth. */
RtShape *rt_lathe(const RtLathe *lathe, RtMaterial *material, RtError *error);

/* A smooth mesh through v_steps + 1 rows of u_steps + 1 points. Its borders are joined where they
 * meet. If that closes it, it faces outward, and else its front is where du x dv points. */
RtShape *rt_surface(const RtVec3 *points, size_t u_steps, size_t v_steps, RtMaterial *material,
                    RtError *error);

/* These two remake each mesh of a shape, and keep all else about it. Spheres, quads, solids and
 * curves become meshes first. Open meshes of one group are joined where they share vertices.
 * `faces` gets the count of the new faces, unless it is NULL. */

/* Cuts each face into quads, `levels` times. If `smooth`, by Catmull and Clark's rules. */
RtShape *rt_shape_subdivide(RtShape *shape, int levels, bool smooth, size_t *faces, RtError *error);

/* Says how far a vertex moves along its unit normal. It is called by one thread, in a fixed order.
 */
typedef bool RtDisplacement(void *context, RtVec3 point, RtVec3 normal, double u, double v,
                            double *distance, RtError *error);

RtShape *rt_shape_displace(RtShape *shape, RtDisplacement *displacement, void *context,
                           size_t *faces, RtError *error);

RT_END_API
