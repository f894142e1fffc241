#include "compile/transform_stack.h"
#include "math/angle.h"
#include "math/floats.h"

void write_rows(float rows[3][4], const Transform *t, RtVec3 last) {
    const RtVec3 columns[] = {t->x, t->y, t->z, last};
    for (int i = 0; i < 4; i++) {
        rows[0][i] = (float)columns[i].x;
        rows[1][i] = (float)columns[i].y;
        rows[2][i] = (float)columns[i].z;
    }
}

static RtVec3 column_of(const float rows[3][4], int i) {
    return rt_vec3((double)rows[0][i], (double)rows[1][i], (double)rows[2][i]);
}

Affine affine_of(const Transform *t, RtVec3 velocity) {
    Affine affine;
    Transform inverse = transform_inverse(t);
    write_rows(affine.outward, t, t->offset);
    write_rows(affine.inward, &inverse, velocity);
    return affine;
}

Transform transform_of(const Affine *affine) {
    return (Transform){column_of(affine->outward, 0), column_of(affine->outward, 1),
                       column_of(affine->outward, 2), column_of(affine->outward, 3)};
}

/* A spin has a space of its own too, with its origin where the axis passes the shape. */
static Space space_of_spin(const Spin *spin, const Transform *placed) {
    return (Space){rt_scale(spin->axis, rt_dot(spin->axis, placed->offset)),
                   scale_for(fabs(transform_stretch(placed)))};
}

bool stack_add(List *transforms, const Space *from, const Placement *placement, const Space *to,
               RtError *error) {
    const Spin *spin = placement->spin;
    Transform exit = space_exit(from), placed = transform_compose(&placement->transform, &exit);
    Space next = spin ? space_of_spin(spin, &placed) : *to;
    if (spin && !stack_add(transforms, &next, &spin->outer, to, error)) return false;
    placed = space_after(&next, &placed);
    FlatTransform transform = {.affine =
                                   affine_of(&placed, rt_scale(placement->velocity, next.scale))};
    if (spin) write_floats(transform.axis, spin->axis);
    if (spin) transform.turns = (float)(spin->degrees / 360);
    return list_add(transforms, &transform, sizeof transform, error);
}

static RtVec3 velocity_of(const FlatTransform *transform) {
    return column_of(transform->affine.inward, 3);
}

bool stack_moves(const FlatTransform *transforms, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (transforms[i].turns != 0 || !rt_equal(velocity_of(&transforms[i]), rt_splat(0)))
            return true;
    return false;
}

Transform stack_at_start(const FlatTransform *transforms, size_t count) {
    Transform whole = transform_identity();
    for (size_t i = 0; i < count; i++) {
        Transform inner = transform_of(&transforms[i].affine);
        whole = transform_compose(&whole, &inner);
    }
    return whole;
}

/* The box at angles a few degrees apart, grown by how far an arc can bulge between two of them. */
static Extent sweep_turn(const FlatTransform *transform, Extent inner) {
    double degrees = fmax(-360, fmin(360 * (double)transform->turns, 360));
    int steps = 1 + (int)(fabs(degrees) / 10);
    Extent swept = inner;
    for (int i = 1; i <= steps; i++) {
        Transform turn = transform_rotation(read_floats(transform->axis), degrees * i / steps);
        swept = extent_union(swept, extent_transformed(&turn, inner));
    }
    double radius = rt_length(rt_max(rt_abs(inner.low), rt_abs(inner.high)));
    RtVec3 bulge = rt_splat(radius * (1 - cos(radians(degrees / steps) / 2) + 1e-5));
    return (Extent){rt_sub(swept.low, bulge), rt_add(swept.high, bulge)};
}

Extent stack_sweep(const FlatTransform *transforms, size_t count, Extent inner) {
    while (count-- > 0) {
        const FlatTransform *transform = &transforms[count];
        Transform placed = transform_of(&transform->affine);
        inner = extent_transformed(&placed, inner);
        inner = extent_union(inner, (Extent){rt_add(inner.low, velocity_of(transform)),
                                             rt_add(inner.high, velocity_of(transform))});
        if (transform->turns != 0) inner = sweep_turn(transform, inner);
    }
    return inner;
}
