/* Shapes, lamps and fog. All are immutable, so threads and frames can share them. */
#pragma once

#include "rtlua/formula.h"
#include "rtlua/linkage.h"
#include <stddef.h>
#include <stdint.h>

RT_BEGIN_API

/* Limits on one shape. The first two count each use of a shared part. */
#define RT_MAX_PRIMITIVES 1e15
#define RT_MAX_LAMPS_AND_VOLUMES 4000000
#define RT_MAX_NESTING 10000       /* groups and transforms inside one another */
#define RT_MAX_MOTIONS 100         /* motions inside one another */
#define RT_MAX_MESH_SIZE 100000000 /* vertices, and corners of faces */
#define RT_MAX_BALLS 50000000      /* points of one curve, tube or cloud */
#define RT_MAX_OVERLAP 1000000     /* shapes that one ray has to try, as estimated before tracing */
#define RT_MAX_CONCAVE_CORNERS 10000
#define RT_MAX_SDF_OFFSET 1000 /* see rt_sdf */

typedef struct RtShape RtShape;

/* A NULL material is a lambertian of 0.5. A shape that has shrunk to nothing is simply not there.
 * A negative radius turns a sphere inside out. */
RtShape *rt_sphere(RtVec3 center, double radius, RtMaterial *material, RtError *error);
RtShape *rt_box(RtVec3 low, RtVec3 high, RtMaterial *material, RtError *error);
RtShape *rt_plane(RtVec3 point, RtVec3 normal, RtMaterial *material, RtError *error);
RtShape *rt_disk(RtVec3 center, RtVec3 normal, double radius, RtMaterial *material, RtError *error);
RtShape *rt_cylinder(RtVec3 a, RtVec3 b, double radius, RtMaterial *material, RtError *error);
RtShape *rt_cone(RtVec3 base, RtVec3 tip, double radius, RtMaterial *material, RtError *error);

/* A cone whose tip is cut off flat. Either end may be the wider. */
RtShape *rt_frustum(RtVec3 base, RtVec3 tip, double radius, double tip_radius, RtMaterial *material,
                    RtError *error);

/* The front is where u x v points, or from where the corners run counter-clockwise. */
RtShape *rt_quad(RtVec3 corner, RtVec3 u, RtVec3 v, RtMaterial *material, RtError *error);
RtShape *rt_triangle(RtVec3 a, RtVec3 b, RtVec3 c, RtMaterial *material, RtError *error);

typedef struct {
    size_t vertex_count, face_count;
    const RtVec3 *vertices;
    const RtVec3 *normals, *colors; /* for each vertex, or NULL */
    const double *uvs;              /* two for each vertex, or NULL */
    const uint32_t *face_sizes;     /* three or more corners each */
    const uint32_t *corners;        /* of all faces in turn: vertices, counted from 0 */
    bool smooth;                    /* without `normals`, work them out from the faces */
    const RtVec3 *moved;            /* the vertices as the shutter closes, or NULL */
    double crease; /* if not 0, `smooth` leaves sharp the edges that bend by more degrees */
} RtMesh;

/* Copies the arrays. Colours multiply the material's, which is then white if NULL. */
RtShape *rt_mesh(const RtMesh *data, RtMaterial *material, RtError *error);

typedef struct {
    size_t count;
    const RtVec3 *centers;
    const double *radii;  /* one for each, or NULL */
    double radius;        /* of all, without those */
    const RtVec3 *colors; /* one for each, or NULL; as a mesh's */
} RtBalls;

/* The balls as one shape. This and the next copy the arrays. */
RtShape *rt_points(const RtBalls *balls, RtMaterial *material, RtError *error);

/* The solid that a ball sweeps out on its way from each to the next: straight, or if `smooth`,
 * along a spline. */
RtShape *rt_curve(const RtBalls *balls, bool smooth, RtMaterial *material, RtError *error);

/* A straight curve with flat ends, or with none if the last point is the first. */
RtShape *rt_tube(const RtVec3 *points, size_t count, double radius, RtMaterial *material,
                 RtError *error);

/* The solid in which `distance` is not above 0, cut off by the box. It need not be a true distance.
 * A box that is more than RT_MAX_SDF_OFFSET times its size from the origin is refused, unless the
 * formula first subtracts a nearby point from its own, as in p - center. */
RtShape *rt_sdf(RtFormula *distance, RtVec3 low, RtVec3 high, RtMaterial *material, RtError *error);

RtShape *rt_group(RtShape *const *members, size_t count, RtError *error);

/* Constructive solid geometry (CSG): what is in either shape, in both, or in `left` but not
 * `right`. Both must be closed. A group is the union of its members, and a plane is all that lies
 * behind it. A cut face has the material of the shape that cut it, or else that of the shape
 * that was cut. */
RtShape *rt_shape_union(RtShape *left, RtShape *right, RtError *error);
RtShape *rt_shape_intersection(RtShape *left, RtShape *right, RtError *error);
RtShape *rt_shape_difference(RtShape *left, RtShape *right, RtError *error);

/* Fog inside a closed shape. `density` is per unit of the world, however the fog is scaled.
 * `anisotropy`, between -1 and 1, is the mean cosine of the turn that it gives light. */
RtShape *rt_volume(RtShape *boundary, double density, RtPaint albedo, double anisotropy,
                   RtError *error);

/* The formula gives the density, in the boundary's coordinates, clamped to 0..max_density. A
 * world in which max_density times the width of such fog is above 10,000 cannot be rendered. */
RtShape *rt_varying_volume(RtShape *boundary, RtFormula *density, double max_density,
                           RtPaint albedo, double anisotropy, RtError *error);

/* All that fog can be. A formula may give a colour, and is in the boundary's coordinates. */
typedef struct {
    RtVec3 density;
    RtFormula *varying_density; /* in its place, or NULL; each channel is clamped to max_density */
    double max_density;
    RtPaint albedo;
    double anisotropy;
    RtVec3 emit; /* the radiance that each unit of distance adds, whatever the density */
    RtFormula *varying_emit; /* in its place, or NULL */
} RtFog;

RtShape *rt_fog(RtShape *boundary, const RtFog *fog, RtError *error);

/* Lamps go in the world like shapes. `color` is the irradiance on a surface that faces the lamp,
 * for the last two from one unit away. Angles are across the whole sun or beam, and `blend` is the
 * share of the beam over which it fades. */
RtShape *rt_sun(RtVec3 direction, RtVec3 color, double angle, RtError *error);
RtShape *rt_point_light(RtVec3 position, RtVec3 color, double radius, RtError *error);
RtShape *rt_spot_light(RtVec3 position, RtVec3 lookat, RtVec3 color, double angle, double blend,
                       RtError *error);

/* A rectangle that shines toward `lookat`, and from afar gives the light of a point there. Its
 * width is level. The camera does not see it, reflections do, and it blocks no ray. */
RtShape *rt_area_light(RtVec3 position, RtVec3 lookat, double width, double height, RtVec3 color,
                       RtError *error);

/* Each returns a new shape that shares the geometry of `shape`, transformed about the origin.
 * Aligning turns +y to `direction`. */
RtShape *rt_shape_translate(RtShape *shape, RtVec3 offset, RtError *error);
RtShape *rt_shape_rotate(RtShape *shape, RtVec3 axis, double degrees, RtError *error);
RtShape *rt_shape_scale(RtShape *shape, RtVec3 factor, RtError *error);
RtShape *rt_shape_align(RtShape *shape, RtVec3 direction, RtError *error);

/* By any matrix that does not flatten it. It is three rows, each of which ends in its offset. */
RtShape *rt_shape_transform(RtShape *shape, const double matrix[12], RtError *error);

/* Scaled so that its longest side is `size`, centred on the y axis and standing on y = 0. */
RtShape *rt_shape_fit(RtShape *shape, double size, RtError *error);

/* The shape travels or turns by this much while the shutter is open. */
RtShape *rt_shape_move(RtShape *shape, RtVec3 offset, RtError *error);
RtShape *rt_shape_spin(RtShape *shape, RtVec3 axis, double degrees, RtError *error);

/* All its surfaces in another material. Fog and lamps stay as they are. */
RtShape *rt_shape_with(RtShape *shape, RtMaterial *material, RtError *error);

#define RT_MAX_TAG 16777215 /* floats hold whole numbers up to here */

/* All its surfaces with this number in the id pass. */
RtShape *rt_shape_tag(RtShape *shape, int id, RtError *error);

enum {
    RT_HIDE_CAMERA = 1,
    RT_HIDE_REFLECTIONS = 2, /* what the camera sees by way of gloss, mirrors and glass */
    RT_HIDE_SHADOWS = 4,     /* it blocks no light, and so bounces none */
};

/* All its surfaces, fog and lamps unseen by one or more of those, joined by |. It keeps its bounds,
 * and a probe still hits it. */
RtShape *rt_shape_hide(RtShape *shape, int from, RtError *error);

/* The smallest box around a shape and its motion, and the radius of the smallest sphere around it
 * that has the box's centre. Past ten million primitives they may be larger than need be. Planes
 * and lamps do not count, and the radius is 0 if nothing else is there. */
typedef struct {
    RtVec3 low, high;
    double radius;
} RtBounds;

RtBounds rt_shape_bounds(RtShape *shape);
static inline RtVec3 rt_bounds_center(const RtBounds *bounds) {
    return rt_lerp(bounds->low, bounds->high, 0.5);
}

/* Whether any part of a shape is a plane, a lamp, or a result of rt_model. */
typedef struct {
    bool plane, lamp, model;
} RtHolds;

RtHolds rt_shape_holds(const RtShape *shape);

RtShape *rt_shape_retain(RtShape *shape);
void rt_shape_release(RtShape *shape);

RT_END_API
