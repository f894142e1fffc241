/* The records of spheres. One that is stretched or vast becomes a solid. */
#include "compile/records/entering.h"
#include "compile/records/records.h"
#include "math/floats.h"
#include "scene/shapes/balls.h"
#include <string.h>

/* Its surface passes much nearer to the origin than its centre does, as a ground's. Floats about
 * that centre would be too coarse for what stands on it, or for a camera above a lone planet. */
static bool is_vast(const Builder *builder, RtVec3 center, double radius) {
    return (radius > 64 || builder->is_sparse) && 8 * fabs(rt_length(center) - radius) < radius;
}

static bool add_vast_sphere(const Entering *entering, RtVec3 center, double radius) {
    Transform turn = transform_alignment(rt_scale(center, -1)),
              ball = blob_around(rt_vec3(0, radius, 0), radius);
    ball = transform_compose(&turn, &ball);
    ball.offset = rt_add(ball.offset, center);
    return add_solid(entering, SOLID_BALL, 0, &ball);
}

/* A little more than the radius, which covers the rounding in the kernel's sphere test. */
static Box sphere_box(RtVec3 center, double radius) {
    Float4 reach = float4_of(rt_splat(radius * (1 + 0x1p-20)));
    return (Box){float4_of(center) - reach, float4_of(center) + reach};
}

bool records_plain_sphere(const Builder *builder, const RtShape *shape, FlatSphere *record,
                          Box *box) {
    if (shape->form != FORM_SPHERE) return false;
    const Space *space = &builder->geometry->space;
    RtVec3 center = space_point(space, ((const Sphere *)shape)->center);
    double radius = ((const Sphere *)shape)->radius * space->scale;
    Ref material =
        shape->material ? (Ref)table_find(&builder->materials, material_key(shape->material)) : 0;
    if ((shape->material && !material) || is_lamp_kind(material_kind(material)) ||
        !space_holds(center) || !(radius > 0 && radius < SPACE_LIMIT) ||
        is_vast(builder, center, radius))
        return false;
    *record = (FlatSphere){
        {.material = material}, {(float)center.x, (float)center.y, (float)center.z}, (float)radius};
    *box = sphere_box(center, radius);
    return true;
}

static bool add_round_sphere(const Entering *entering, RtVec3 center, double radius,
                             RtVec3 velocity) {
    bool moves = placement_moves(entering->placement);
    if (!moves && is_vast(entering->builder, center, radius))
        return add_vast_sphere(entering, center, radius);
    if (!space_holds(center) || !space_holds(velocity) || !(radius < SPACE_LIMIT))
        return out_of_scale(entering);
    Box box = box_union(sphere_box(center, radius), sphere_box(rt_add(center, velocity), radius));
    FlatSphere *record = builder_add(entering->builder, moves ? KIND_MOVING_SPHERE : KIND_SPHERE,
                                     entering->header, box);
    if (!record) return false;
    write_floats(record->center, center);
    record->radius = (float)radius;
    if (moves)
        memcpy(((FlatMovingSphere *)record)->velocity, (Float4[]){float4_of(velocity)},
               sizeof(Float4));
    entering->builder->geometry->needs.moves |= moves;
    return true;
}

bool add_sphere(Entering *entering, const Sphere *sphere) {
    const Placement *placement = entering->placement;
    double radius = fabs(sphere->radius), scale = entering->builder->geometry->space.scale;
    entering->header.object_space ^= sphere->radius < 0;
    if (placement->is_transformed && !transform_is_even(&placement->transform)) {
        Transform ball = blob_around(rt_add(sphere->center, rt_vec3(0, radius, 0)), radius);
        ball = place_transform(entering, &ball);
        return add_solid(entering, SOLID_BALL, 0, &ball);
    }
    if (placement->is_transformed) radius *= rt_length(placement->transform.x);
    return add_round_sphere(entering, place_point(entering, sphere->center), radius * scale,
                            rt_scale(placement->velocity, scale));
}

bool add_cloud(Entering *entering, const Cloud *cloud) {
    for (size_t i = 0; i < cloud->compound.base.primitives; i++) {
        Ball ball = ball_at(&cloud->compound.base, i);
        entering->header.face = cloud->dots[i].tint;
        if (!add_sphere(entering, &(Sphere){.center = ball.center, .radius = ball.radius}))
            return false;
    }
    return true;
}
