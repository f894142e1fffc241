/* Materials, shapes and skies. All are immutable, so threads and frames can share them. */
#pragma once

#include "rtlua/error.h"
#include "rtlua/vec3.h"
#include <stddef.h>

#define RT_MAX_PRIMITIVES 100000000 /* in one shape, counting each use of a shared part */
#define RT_MAX_NESTING 10000        /* groups and transforms inside one another */

typedef struct RtMaterial RtMaterial;
typedef struct RtShape RtShape;
typedef struct RtSky RtSky;

/* Albedo, tint and fuzz lie in 0..1. `ior` is relative to what surrounds the shape. */
RtMaterial *rt_lambertian(RtVec3 albedo, RtError *error);
RtMaterial *rt_metal(RtVec3 albedo, double fuzz, RtError *error);
RtMaterial *rt_dielectric(double ior, RtVec3 tint, RtError *error);
RtMaterial *rt_hemisphere(RtVec3 albedo, RtError *error);
RtMaterial *rt_normal_material(RtError *error);
void rt_material_release(RtMaterial *material);

/* A negative radius turns the sphere inside out. A NULL material is a lambertian of 0.5. */
RtShape *rt_sphere(RtVec3 center, double radius, RtMaterial *material, RtError *error);
RtShape *rt_group(RtShape *const *members, size_t count, RtError *error);

/* Each returns a new shape that shares the geometry of `shape`, transformed about the origin. */
RtShape *rt_shape_translate(RtShape *shape, RtVec3 offset, RtError *error);
RtShape *rt_shape_rotate(RtShape *shape, RtVec3 axis, double degrees, RtError *error);
RtShape *rt_shape_scale(RtShape *shape, double factor, RtError *error);

/* The smallest box around a shape, and the radius of the smallest sphere around it that has the
 * box's centre. The radius is 0 for an empty shape. */
typedef struct {
    RtVec3 low, high;
    double radius;
} RtBounds;

RtBounds rt_shape_bounds(RtShape *shape);
static inline RtVec3 rt_bounds_center(const RtBounds *bounds) {
    return rt_lerp(bounds->low, bounds->high, 0.5);
}

RtShape *rt_shape_retain(RtShape *shape);
void rt_shape_release(RtShape *shape);

/* Linear in the y of the unit direction. */
RtSky *rt_sky_gradient(RtVec3 bottom, RtVec3 top, RtError *error);
RtSky *rt_sky_plain(RtVec3 background, RtError *error);
RtSky *rt_sky_retain(RtSky *sky);
void rt_sky_release(RtSky *sky);

#define RT_SKY_BOTTOM rt_vec3(1, 1, 1)
#define RT_SKY_TOP rt_vec3(0.5, 0.7, 1)
