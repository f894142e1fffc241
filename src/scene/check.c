#include "scene/check.h"

bool check_finite(const char *field, RtVec3 v, RtError *error) {
    return rt_finite(v) || FAIL(error, "'%s' must be finite, not NaN or infinite", field);
}

static bool check_color(const char *field, RtVec3 color, double most, RtError *error) {
    /* Arithmetic that should give 0 or 1 can miss it by a rounding. */
    const double slack = 1e-9;
    if (rt_finite(color) && rt_largest(color) <= most + slack &&
        rt_largest(rt_scale(color, -1)) <= slack)
        return true;
    return FAIL(error, "'%s' must be from 0 to %g in each channel, not (%.10g, %.10g, %.10g)",
                field, most, color.x, color.y, color.z);
}

bool check_albedo(const char *field, RtVec3 color, RtError *error) {
    return check_color(field, color, 1, error);
}

bool check_radiance(const char *field, RtVec3 color, RtError *error) {
    return check_color(field, color, 1e20, error);
}

bool check_direction(const char *field, RtVec3 v, RtError *error) {
    if (rt_equal(v, rt_splat(0))) return FAIL(error, "'%s' must not be the zero vector", field);
    return check_finite(field, v, error);
}

bool check_size(const char *field, double size, RtError *error) {
    if (size < 0) return FAIL(error, "'%s' must be 0 or more, not %.10g", field, size);
    return check_finite(field, rt_splat(size), error);
}
