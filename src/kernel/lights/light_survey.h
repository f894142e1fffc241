/* Finds the lights that a coincident surface covers anywhere: a twin, a smaller light or a decal.
 * It looks at each from all sides, at points that are spread over it. */
#pragma once

#include "kernel/lights/light.h"
#include "kernel/lights/targets.h"

/* Toward the point with this `number`, of `points` on each light. Two in a row come from opposite
 * sides. */
INLINE ShadowRays survey_rays(const FlatLights *all, Words light, Words number, uint32_t points,
                              Mask *is_valid) {
    Words key = mix(mix(light) + (number >> 1));
    Floats time = uniform_of(key);
    Lights lights;
    gather_lights(&lights, all, light, time);
    Vecs side = on_cap((Square){uniform_of(mix(key)), uniform_of(mix(key + 1))}, splat(2));
    Floats size = length(lights.x) + length(lights.y) + length(lights.z);
    Vecs from = add_scaled(lights.origin, choose((number & 1) != 0, 2 * size, -2 * size), side);
    Square at = {(to_floats(number) + 0.5F) / (float)points,
                 uniform_of(number * 0x9E3779B9U + 0x40000000U)};
    LightSample sample = sample_light(&lights, from, at);
    *is_valid = (sample.pdf > 0) & ~is_gridded(&lights); /* those always have targets */
    return (ShadowRays){
        .rays = {from, sample.direction}, .time = time, .reach = sample.reach, .target = light};
}

/* Adds LIGHT_COVERED to the flags of those among `count` lights from `first` on. The points on them
 * all must fit a batch. */
APART void survey_lights(const FlatWorld *world, void *workspace, uint32_t first, uint32_t count,
                         uint32_t points) {
    Workspace *space = workspace;
    ShadowQueue *endings = &space->endings;
    endings->rays.count = 0;
    for (uint32_t at = 0; at < count * points; at += LANES) {
        Mask live = lanes_in_use(at, count * points), is_valid;
        Words index = (Words)live & (lane_numbers() + at), light = quotient(index, points);
        ShadowRays shadows =
            survey_rays(&world->lights, light + first, index - light * points, points, &is_valid);
        queue_endings(world, endings, &shadows, bits_of(live & is_valid));
    }
    look_at_targets(world, &space->tracer, endings, false);
    for (uint32_t i = 0; i < endings->rays.count; i++) {
        Float4 shown = contribution_at(endings, i);
        if (joint_offset_at(&endings->rays, i) > 0 && shown[0] + shown[1] + shown[2] < 3)
            world->lights.lights[endings->target[i]].flags |= LIGHT_COVERED;
    }
}
