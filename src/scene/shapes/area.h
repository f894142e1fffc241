/* The areas of simple shapes, and points that are evenly spread over them. `at` holds numbers from
 * 0 to 1. */
#pragma once

#include "rtlua/scatter.h"
#include "scene/shape.h"

/* Of the unit sphere. */
RtSurfacePoint point_on_sphere(RtVec3 at);

/* In its inner space. It is no plane. */
double solid_area(const SolidShape *solid);
RtSurfacePoint point_on_solid(const SolidShape *solid, RtVec3 at);

/* Of a mesh or a patch, which has two triangles for each primitive. Some have no area. */
RtVec3 triangle_across(const RtShape *shape, size_t triangle); /* as long as twice the area */
RtSurfacePoint point_on_triangle(const RtShape *shape, size_t triangle, RtVec3 at);

/* Of a cloud, in its shape's space. */
double dot_area(const Cloud *cloud, size_t dot);
RtSurfacePoint point_on_dot(const Cloud *cloud, size_t dot, RtVec3 at);
