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

static bool check_aim(RtVec3 position, RtVec3 lookat, RtError *error) {
    return check_finite("position", position, error) &&
           check_finite("lookat", rt_sub(lookat, position), error) &&
           (!rt_equal(position, lookat) ||
            FAIL(error, "'position' and 'lookat' are the same point, so there is no direction to "
                        "shine in"));
}

RtShape *rt_spot_light(RtVec3 position, RtVec3 lookat, RtVec3 color, double angle, double blend,
                       RtError *error) {
    if (!check_aim(position, lookat, error) || !check_radiance("color", color, error) ||
        !check_range("angle", angle, 0, 360, error) || !check_range("blend", blend, 0, 1, error))
        return NULL;
    Lamp spot = {.kind = LAMP_SPOT,
                 .position = position,
                 .direction = rt_unit(rt_sub(lookat, position)),
                 .color = color,
                 .angle = radians(angle) / 2,
                 .core = radians(angle) / 2 * (1 - blend)};
    return lamp_new("spot", spot, NULL, error);
}

/* As a share of the way to `lookat`. Floats could not hold the area of a lamp with shorter sides,
 * and no shadow would show the difference. */
#define SHORTEST_SIDE 1e-4

RtShape *rt_area_light(RtVec3 position, RtVec3 lookat, double width, double height, RtVec3 color,
                       RtError *error) {
    if (!check_aim(position, lookat, error) || !check_size("size", width, error) ||
        !check_size("size", height, error) || !check_radiance("color", color, error))
        return NULL;
    RtVec3 way = rt_sub(lookat, position), forward = rt_unit(way),
           level = {forward.z, 0, -forward.x};
    level = rt_length(level) > 1e-9 ? rt_unit(level) : rt_vec3(1, 0, 0);
    width = fmax(width, SHORTEST_SIDE * rt_length(way));
    height = fmax(height, SHORTEST_SIDE * rt_length(way));
    RtVec3 radiance = rt_scale(color, 1 / (width * height));
    if (!check_radiance("color", radiance, error)) {
        error_set(error, "'size' is too small to give off so much light");
        return NULL;
    }
    Lamp area = {.kind = LAMP_AREA,
                 .position = position,
                 .direction = forward,
                 .color = color,
                 .sides = {rt_scale(level, width), rt_scale(rt_cross(forward, level), height)}};
    RtMaterial *glow = rt_light_with_sides(rt_color(radiance), 1, error);
    RtShape *lamp = glow ? lamp_new("area", area, glow, error) : NULL;
    rt_material_release(glow);
    if (lamp) lamp->digest = DIGEST_NUMBERS(lamp->digest, width, height);
    return lamp;
}
