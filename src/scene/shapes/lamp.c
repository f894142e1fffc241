/* Lights that are not the surface of a shape. */
#include "math/angle.h"
#include "scene/check.h"
#include "scene/shape.h"

static RtShape *lamp_new(const char *name, Lamp settings, RtMaterial *material, RtError *error) {
    Lamp *lamp = shape_new(sizeof *lamp, FORM_LAMP, name, material, error);
    if (!lamp) return NULL;
    RtVec3 vectors[] = {settings.position,
                        settings.direction,
                        settings.color,
                        {settings.radius, settings.angle, settings.core}};
    settings.base = lamp->base;
    *lamp = settings;
    lamp->base.lamps_and_volumes = 1;
    lamp->base.contents = HAS_LAMP;
    lamp->base.digest = digest_bytes(lamp->base.digest, vectors, sizeof vectors);
    return &lamp->base;
}

RtShape *rt_sun(RtVec3 direction, RtVec3 color, double angle, RtError *error) {
    if (!check_direction("direction", direction, error) || !check_radiance("color", color, error) ||
        !check_range("angle", angle, 0, 180, error))
        return NULL;
    Lamp sun = {.kind = LAMP_SUN,
                .direction = rt_unit(direction),
                .color = color,
                .angle = radians(angle) / 2};
    return lamp_new("sun", sun, NULL, error);
}

RtShape *rt_point_light(RtVec3 position, RtVec3 color, double radius, RtError *error) {
    if (!check_finite("position", position, error) || !check_radiance("color", color, error) ||
        !check_size("radius", radius, error))
        return NULL;
    Lamp lamp = {.kind = LAMP_SPOT,
                 .position = position,
                 .direction = {0, 1, 0},
                 .color = color,
                 .radius = radius,
                 .angle = M_PI,
                 .core = M_PI};
    RtVec3 radiance = rt_scale(color, 1 / (M_PI * radius * radius));
    /* A bulb that is too small to hold its light is a point. */
    if (!check_radiance("color", radiance, &(RtError){{0}}))
        return lamp_new("point", lamp, NULL, error);
    lamp.kind = LAMP_BULB;
    RtMaterial *glow = rt_light(rt_color(radiance), error);
    RtShape *bulb = glow ? lamp_new("point", lamp, glow, error) : NULL;
    rt_material_release(glow);
    return bulb;
}

RtShape *rt_spot_light(RtVec3 position, RtVec3 lookat, RtVec3 color, double angle, double blend,
                       RtError *error) {
    if (!check_finite("position", position, error) ||
        !check_finite("lookat", rt_sub(lookat, position), error) ||
        !check_radiance("color", color, error) || !check_range("angle", angle, 0, 360, error) ||
        !check_range("blend", blend, 0, 1, error))
        return NULL;
    if (rt_equal(position, lookat)) {
        error_set(
            error,
            "'position' and 'lookat' are the same point, so there is no direction to shine in");
        return NULL;
    }
    Lamp spot = {.kind = LAMP_SPOT,
                 .position = position,
                 .direction = rt_unit(rt_sub(lookat, position)),
                 .color = color,
                 .angle = radians(angle) / 2,
                 .core = radians(angle) / 2 * (1 - blend)};
    return lamp_new("spot", spot, NULL, error);
}
