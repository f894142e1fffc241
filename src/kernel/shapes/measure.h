/* How large the shape is that a hit lies on, in the world's space. Among shapes that coincide or
 * overlap, the smaller one wins. A mesh counts as a whole, and the measures are the same whether
 * the shape was copied or instanced. This is for one hit, not a vector. */
#pragma once

#include "kernel/flat/csg.h"
#include "kernel/rays.h"
#include "math/floats.h"

typedef struct {
    double area;
    double volume;    /* 0 unless it is closed */
    double face_area; /* of the triangle that was hit, in a mesh; else 0 */
    RtVec3 anchor;    /* a point that goes with it */
} Measure;

/* Sizes that differ by rounding alone, or are both endless. */
INLINE bool is_same_size(double a, double b) { return a == b || fabs(a - b) < 1e-3 * (a + b); }

INLINE RtVec3 affine_column(const Affine *map, int i) {
    return rt_vec3((double)map->outward[0][i], (double)map->outward[1][i],
                   (double)map->outward[2][i]);
}

INLINE double affine_stretch(const Affine *map) {
    return fabs(
        rt_dot(affine_column(map, 0), rt_cross(affine_column(map, 1), affine_column(map, 2))));
}

/* Of a shape that has this volume in its inner space, and shows these areas along each axis there.
 */
INLINE Measure measure_mapped(const Affine *map, RtVec3 areas, double volume) {
    RtVec3 x = affine_column(map, 0), y = affine_column(map, 1), z = affine_column(map, 2);
    RtVec3 scales = {rt_length(rt_cross(y, z)), rt_length(rt_cross(z, x)),
                     rt_length(rt_cross(x, y))};
    return (Measure){rt_dot(areas, scales), volume * affine_stretch(map), 0, affine_column(map, 3)};
}

INLINE Measure measure_cone(const FlatSolid *cone) {
    double top = sqrt((double)cone->girth),
           side = 1.5708 * (1 + top) * sqrt(1 - (double)cone->curve);
    return measure_mapped(&cone->affine, rt_vec3(side, 3.14159 * (1 + top * top), side),
                          1.0472 * (1 + top + top * top));
}

APART Measure measure_solid(const FlatSolid *solid) {
    if (solid->form == SOLID_CONE || solid->form == SOLID_FUNNEL) return measure_cone(solid);
    static const struct {
        double side, cap, volume;
    } FORMS[] = {[SOLID_BALL] = {4.18879, 4.18879, 4.18879},
                 [SOLID_CYLINDER] = {3.14159, 6.28319, 3.14159},
                 [SOLID_BOX] = {4, 8, 4},
                 [SOLID_DISK] = {0, 3.14159, 0},
                 [SOLID_PLANE] = {0, HUGE_VAL, 0}};
    double side = FORMS[solid->form].side;
    return measure_mapped(&solid->affine, rt_vec3(side, FORMS[solid->form].cap, side),
                          FORMS[solid->form].volume);
}

/* Its area is taken to be that of its box. */
APART Measure measure_sdf(const FlatSdf *sdf) {
    RtVec3 s = rt_sub(read_floats(sdf->field->high), read_floats(sdf->field->low));
    return measure_mapped(&sdf->affine, rt_scale(rt_vec3(s.y * s.z, s.z * s.x, s.x * s.y), 2),
                          (double)sdf->field->volume);
}

/* CSG counts as a whole, so that glass is one solid by whichever face it is met. Its box stands in
 * for it. */
APART Measure measure_csg(const FlatCsg *csg) {
    RtVec3 s = rt_sub(read_floats(csg->box.high), read_floats(csg->box.low));
    return (Measure){2 * (s.y * s.z + s.z * s.x + s.x * s.y), s.x * s.y * s.z, 0,
                     read_floats(csg->box.low)};
}

/* NULL for a quad or a triangle of its own. */
INLINE const FlatMesh *mesh_of_pair(const FlatGeometry *geometry, uint32_t pair) {
    const FlatMesh *mesh = geometry->meshes;
    if (!mesh) return NULL;
    for (uint32_t count = geometry->mesh_count; count > 1; count -= count / 2)
        mesh += mesh[count / 2].first <= pair ? count / 2 : 0;
    return pair - mesh->first < mesh->count ? mesh : NULL;
}

INLINE double triangle_area(const FlatPair *pair, bool second) {
    RtVec3 tip = read_floats(pair->corners[second ? 2 : 0]);
    return rt_length(rt_cross(rt_sub(read_floats(pair->corners[1]), tip),
                              rt_sub(read_floats(pair->corners[3]), tip))) /
           2;
}

APART Measure measure_pair(const FlatGeometry *geometry, Ref shape) {
    const FlatMesh *mesh = mesh_of_pair(geometry, shape_index(shape));
    const FlatPair *pair = shape_record(geometry, shape);
    if (!mesh)
        return (Measure){triangle_area(pair, false) + triangle_area(pair, true), 0, 0,
                         read_floats(pair->corners[0])};
    const FlatPair *first = shape_record(geometry, shape_ref(KIND_PAIR, mesh->first));
    return (Measure){(double)mesh->area, (double)mesh->volume, triangle_area(pair, shape & 1),
                     read_floats(first->corners[0])};
}

APART Measure measure_curve(const FlatGeometry *geometry, Ref shape) {
    const FlatCurve *curve = curve_of(geometry, shape_record(geometry, shape));
    const FlatSegment *first = shape_record(geometry, shape_ref(KIND_SEGMENT, curve->first));
    return (Measure){(double)curve->area, (double)curve->volume, 0, read_floats(first->start)};
}

INLINE Measure measure_record(const FlatGeometry *geometry, Ref shape) {
    if (ref_kind(shape) == KIND_PAIR) return measure_pair(geometry, shape);
    if (ref_kind(shape) == KIND_SEGMENT) return measure_curve(geometry, shape);
    if (ref_kind(shape) == KIND_SOLID) return measure_solid(shape_record(geometry, shape));
    if (ref_kind(shape) == KIND_SDF) return measure_sdf(shape_record(geometry, shape));
    const FlatSphere *sphere = shape_record(geometry, shape);
    double radius = (double)sphere->radius, area = 4.18879 * 3 * radius * radius;
    return (Measure){area, area * radius * (1.0 / 3), 0, read_floats(sphere->center)};
}

INLINE RtVec3 affine_transposed(const Affine *map, RtVec3 v) {
    return rt_vec3(rt_dot(affine_column(map, 0), v), rt_dot(affine_column(map, 1), v),
                   rt_dot(affine_column(map, 2), v));
}

/* As the shutter opens. Areas are scaled as they are where the surface has this `normal`. */
APART Measure measure_instanced(const FlatWorld *world, const Hit *hit, RtVec3 normal) {
    const FlatGeometry *geometry = world->top;
    RtVec3 rows[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double stretch = 1, offset[3] = {0};
    for (uint32_t level = 0; level < world->levels && hit->instance_path[level]; level++) {
        const FlatInstance *instance = instance_at(geometry, hit->instance_path[level] - 1);
        for (uint32_t i = 0; i < instance->transform_count; i++) {
            const Affine *map = &geometry->transforms[instance->first_transform + i].affine;
            stretch *= affine_stretch(map);
            for (int axis = 0; axis < 3; axis++) {
                offset[axis] += rt_dot(rows[axis], affine_column(map, 3));
                rows[axis] = affine_transposed(map, rows[axis]);
            }
        }
        geometry = instance->geometry;
        if (geometry->csg) break;
    }
    Measure own = geometry->csg ? measure_csg(geometry->csg) : measure_record(geometry, hit->shape);
    RtVec3 across = rt_add(rt_add(rt_scale(rows[0], normal.x), rt_scale(rows[1], normal.y)),
                           rt_scale(rows[2], normal.z));
    double widening = stretch / rt_length(across);
    return (Measure){own.area * widening,
                     own.volume * stretch,
                     own.face_area * widening,
                     {offset[0] + rt_dot(rows[0], own.anchor),
                      offset[1] + rt_dot(rows[1], own.anchor),
                      offset[2] + rt_dot(rows[2], own.anchor)}};
}

INLINE RtVec3 lane_of(Vecs v, uint32_t lane) {
    return rt_vec3((double)v.x[lane], (double)v.y[lane], (double)v.z[lane]);
}

INLINE void set_lane(Vecs *v, uint32_t lane, Float4 value) {
    v->x[lane] = value[0];
    v->y[lane] = value[1];
    v->z[lane] = value[2];
}

/* `normal` is the surface's there. */
INLINE Measure measure_hit(const FlatWorld *world, const Hit *hit, RtVec3 normal) {
    return hit->instance_path[0] ? measure_instanced(world, hit, normal)
                                 : measure_record(world->top, hit->shape);
}

/* The same for a ray of a queue, whose normal is in this lane. */
INLINE Measure measure_at(const FlatWorld *world, const RayQueue *queue, uint32_t at,
                          const Vecs *normals, uint32_t lane) {
    if (!world->levels) return measure_record(world->top, queue->shape[at]);
    Hit hit = hit_at(world, queue, at);
    return measure_hit(world, &hit, lane_of(*normals, lane));
}

/* Its volume, or for an open shape that of a cube with such a face, or of a ball with such a mesh.
 */
INLINE double bulk_of(const Measure *measure) {
    if (measure->volume > 0) return measure->volume;
    return measure->area * sqrt(measure->area) * (measure->face_area > 0 ? 0.094 : 1);
}
