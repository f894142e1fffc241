/* The solid in which a formula is negative. compile/sdf/field.c finds out where that is. */
#include "scene/check.h"
#include "scene/formula/shift.h"
#include "scene/shape.h"

static bool check_box(RtVec3 low, RtVec3 high, RtError *error) {
    if (!check_finite("low", low, error) || !check_finite("high", high, error)) return false;
    if (low.x > high.x || low.y > high.y || low.z > high.z)
        return FAIL(error, "'low' must not be above 'high' on any axis");
    double size = rt_largest(rt_sub(high, low));
    return size == 0 || (size >= 1e-12 && size <= 1e12) ||
           FAIL(error,
                "the box from 'low' to 'high' must be from 1e-12 to 1e12 across, not %g "
                "(make it near 1, and then scale the shape)",
                size);
}

/* Far from the origin, floats are too coarse for the box, so the formula gets an origin in it. */
static bool take_formula(Sdf *sdf, RtFormula *distance, RtError *error) {
    RtVec3 center = rt_lerp(sdf->low, sdf->high, 0.5);
    double size = rt_largest(rt_sub(sdf->high, sdf->low)), offset = rt_largest(rt_abs(center));
    if (offset > 8 * size && !formula_shift(distance, center, size, &sdf->distance, error))
        return false;
    if (sdf->distance) {
        sdf->origin = center;
        return true;
    }
    sdf->distance = formula_retain(distance);
    return offset <= RT_MAX_SDF_OFFSET * size || !sdf->base.primitives ||
           FAIL(error,
                "the box is more than %d times its size from the origin, where floats are too "
                "coarse for 'distance' (make the shape near the origin, and then translate it)",
                RT_MAX_SDF_OFFSET);
}

RtShape *rt_sdf(RtFormula *distance, RtVec3 low, RtVec3 high, RtMaterial *material,
                RtError *error) {
    if (!check_number_formula("distance", distance, error) || !check_box(low, high, error))
        return NULL;
    Sdf *sdf = shape_new(sizeof *sdf, FORM_SDF, "sdf", material, error);
    if (!sdf) return NULL;
    sdf->base.contents |= HAS_SDF;
    sdf->low = low;
    sdf->high = high;
    sdf->geometry = DIGEST_NUMBERS(distance->digest, low.x, low.y, low.z, high.x, high.y, high.z);
    sdf->base.primitives = low.x < high.x && low.y < high.y && low.z < high.z;
    sdf->base.digest = digest_pair(sdf->base.digest, sdf->geometry);
    if (take_formula(sdf, distance, error)) return &sdf->base;
    rt_shape_release(&sdf->base);
    return NULL;
}
