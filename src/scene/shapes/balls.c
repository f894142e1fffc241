#include "scene/shapes/balls.h"
#include "scene/check.h"

bool balls_check(const RtBalls *balls, const char *field, RtError *error) {
    if (balls->count > RT_MAX_BALLS)
        return FAIL(error, "'%s' is too long: the limit is %d", field, RT_MAX_BALLS);
    if (!balls->radii && !check_size("radius", balls->radius, error)) return false;
    for (size_t i = 0; i < balls->count; i++)
        if (!check_finite(field, balls->centers[i], error) ||
            (balls->radii && !check_size("radius", balls->radii[i], error)) ||
            (balls->colors && !check_albedo("colors", balls->colors[i], error)))
            return false;
    return true;
}

void *shape_new_tinted(size_t size, Form form, const char *name, RtMaterial *material,
                       bool has_colors, RtError *error) {
    RtMaterial *white = NULL;
    if (!material && has_colors) {
        material = white = rt_lambertian(rt_amount(1), error);
        if (!white) return NULL;
    }
    RtShape *shape = shape_new(size, form, name, material, error);
    rt_material_release(white);
    if (shape && has_colors) shape->contents |= HAS_VERTEX_COLORS;
    return shape;
}
