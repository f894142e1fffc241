#include "compile/lights/facings.h"
#include "base/memory.h"
#include "math/floats.h"

/* It holds the unit normals of some lights. */
typedef struct {
    RtVec3 center;
    double radius;
} Ball;

static const Ball ALL_WAYS = {.radius = 1};

static Ball ball_around(Ball a, Ball b) {
    double gap = rt_length(rt_sub(b.center, a.center)), radius = (gap + a.radius + b.radius) / 2;
    if (radius <= fmax(a.radius, b.radius)) return a.radius > b.radius ? a : b;
    return radius < 1 ? (Ball){rt_lerp(a.center, b.center, (radius - a.radius) / gap), radius}
                      : ALL_WAYS;
}

static Ball ball_of_light(const FlatLight *light) {
    if (!(light->flags & LIGHT_ONE_SIDED) || light->transform_count) return ALL_WAYS;
    RtVec3 x = read_floats(light->x), y = read_floats(light->y), z = read_floats(light->z);
    RtVec3 first = rt_cross(x, y), second = rt_cross(rt_sub(y, z), rt_sub(x, z));
    if (light->kind == LIGHT_DISK) first = rt_scale(rt_cross(z, x), rt_dot(rt_cross(z, x), y));
    if ((light->kind > LIGHT_PAIR && light->kind != LIGHT_DISK) || !(rt_length(first) > 0))
        return ALL_WAYS;
    Ball ball = {rt_unit(first), 0};
    return light->kind == LIGHT_PAIR && rt_length(second) > 0
               ? ball_around(ball, (Ball){rt_unit(second), 0})
               : ball;
}

/* A light whose normals are all one lies in a plane. Of others only the box is known. */
static LightFacing facing_of(const LightNode *node, Ball ball, const FlatLight *light) {
    RtVec3 corner = rt_mul(read_floats(node->half_size),
                           rt_vec3(copysign(1, ball.center.x), copysign(1, ball.center.y),
                                   copysign(1, ball.center.z)));
    if (light && ball.radius == 0)
        corner = rt_sub(read_floats(node->center), read_floats(light->origin));
    LightFacing facing = {.spread = (float)ball.radius,
                          .depth = (float)rt_dot(ball.center, corner)};
    write_floats(facing.axis, ball.center);
    return facing;
}

static Ball ball_of_node(const LightFacing *facing) {
    return (Ball){read_floats(facing->axis), (double)facing->spread};
}

bool light_facings_add(FlatLights *lights, RtError *error) {
    if (!(lights->flags & LIGHT_ONE_SIDED)) return true;
    uint32_t count = 2 * lights->count - 1;
    LightFacing *all = lights->facings = allocate(count, sizeof *all, error);
    for (uint32_t i = count; all && i-- > 0;) {
        const LightNode *node = &lights->nodes[i];
        const FlatLight *light =
            node->below >= LIGHT_LEAF ? &lights->lights[node->below - LIGHT_LEAF] : NULL;
        Ball ball = light ? ball_of_light(light)
                          : ball_around(ball_of_node(&all[node->below]),
                                        ball_of_node(&all[node->below + 1]));
        all[i] = facing_of(node, ball, light);
    }
    return all != NULL;
}
