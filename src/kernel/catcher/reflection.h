/* Shadow catchers that mirror things. A ray takes the mirror's way by chance, but only if something
 * is there. Otherwise it goes through as ever, so the background is not mirrored and has no noise.
 * Like passing a catcher, this is no bounce. */
#pragma once

#include "kernel/catcher/catcher.h"
#include "kernel/lights/glow.h"

/* Where a map gives it, it is among the lanes' fields. */
INLINE Floats roughness_of_catchers(const Shading *hit, Mask chosen) {
    Floats roughness = splat(0);
    for (uint32_t bits = bits_of(chosen); bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        const FlatFields *fields = ((const FlatMaterial *)hit->records.at[lane])->fields;
        roughness[lane] = fields->maps[FIELD_ROUGHNESS] ? hit->materials.fields.roughness[lane]
                                                        : fields->values.roughness;
    }
    return roughness;
}

/* Off GGX microfacets. One that would go into the surface is turned back out, so none is lost. */
INLINE Vecs blurred_reflection(Vecs normal, Vecs incoming, Floats roughness, Square at) {
    Microfacets microfacets = {.normal = normal,
                               .view = scale(incoming, splat(-1)),
                               .cosine = -dot(incoming, normal),
                               .width = roughness * roughness,
                               .reach = splat(1)};
    Vecs way = reflect(incoming, sample_visible_normal(&microfacets, at));
    return choose3(dot(way, normal) < 0, reflect(way, normal), way);
}

/* For the vector of caught rays at `at`. Only a view sees reflections, so they light nothing. A ray
 * in glass that stands on the catcher meets that glass instead. */
static void queue_reflections(const FlatWorld *world, const Shading *hit, uint32_t at,
                              uint32_t depth, Workspace *space) {
    const RayQueue *rays = &space->caught.rays;
    OnwardQueue *onward = &space->onward;
    Mask live = lanes_in_use(at, rays->count);
    Words path = (Words)live & load_words(&space->caught.path[at]);
    Sampler sampler = gather_sampler(&space->paths, live, path);
    Floats chance = hit->materials.amount * gather_floats(space->paths.view_share, path);
    Mask reflects = live & (sample_1d(sampler, depth, DIM_CATCHER_REFLECTS) < chance);
    for (uint32_t lane = 0; rays->has_joints && lane < LANES; lane++)
        if (reflects[lane] && beneath_path(space, path[lane])) reflects[lane] = 0;
    if (!any(reflects)) return;
    Vecs way = blurred_reflection(hit->surface.normal, load3(rays->direction, at),
                                  roughness_of_catchers(hit, reflects),
                                  sample_2d(sampler, depth, DIM_CATCHER_REFLECTION));
    uint32_t bits = bits_of(reflects), to = onward->rays.count;
    store_rays(world, &onward->rays, to, (Rays){point_before(&hit->surface), way},
               load_time(world, rays, at), bits);
    store_words(&onward->rays.sight[to], splat_word(SIGHT_SHARP));
    pack_words(onward->path, to, path, bits);
    pack_words(onward->slot, to, gather_words(space->paths.slot, path), bits);
    onward->rays.count += count_bits(bits);
}

/* The onward ray at `at` becomes its path's own. No light was sampled along it. */
INLINE void follow_reflection(const FlatWorld *world, uint32_t at, Workspace *space) {
    const OnwardQueue *onward = &space->onward;
    PathQueue *paths = &space->paths;
    uint32_t path = onward->path[at];
    RayQueue *rays = &paths->rays;
    for (size_t i = 0; i < 3; i++) {
        if (has_absorption(world))
            paths->throughput[i][path] *= expf(-paths->absorption[i][path] * rays->distance[path]);
        rays->origin[i][path] = onward->rays.origin[i][at];
        rays->direction[i][path] = onward->rays.direction[i][at];
    }
    rays->distance[path] = space->glow.taken[path] = onward->rays.distance[at];
    set_hit(world, rays, path, (Hit[]){hit_at(world, &onward->rays, at)});
    set_joint_offset(rays, path, joint_offset_at(&onward->rays, at));
    paths->pdf[path] = paths->straight_run[path] = 0;
    if (world->fog) paths->clear_distance[path] = 0;
    if ((rays->sight[path] & SIGHT_MASK) == SIGHT_CAMERA) rays->sight[path] = SIGHT_SHARP;
}

/* Glow stops no ray, so it is mirrored whether or not the path then goes that way. */
APART void take_reflected_glow(const FlatWorld *world, uint32_t depth, Workspace *space) {
    GlowSearch search = {world, stream_of(&space->tracer), .rays = &space->onward.rays};
    for (Stretches some; next_stretches(&search, &some);) {
        Paths paths =
            gather_paths(world, &space->paths, gather_words(space->onward.path, some.ray));
        add_light(space, paths.slot, some.live,
                  mul(paths.throughput, integrate_glow(&search, &some, &paths, depth)));
    }
}

/* For paths that have their hits. Glow and glimpses are only for a `view`. Returns the number of
 * rays that it took. */
APART uint32_t reflect_off_catchers(const FlatWorld *world, const FlatView *view, uint32_t depth,
                                    Workspace *space) {
    if (!find_caught(world, &(Catching){0}, space)) return 0;
    const RayQueue *caught = &space->caught.rays;
    RayQueue *rays = &space->onward.rays;
    Shading hits[TAPE_VECTORS];
    rays->count = 0;
    space->onward.is_mirrored = true;
    for (uint32_t at = 0; at < caught->count; at += LANES)
        queue_reflections(world, shading_at(world, caught, at, registers_of(&space->tracer), hits),
                          at, depth, space);
    if (rays->count == 0) return 0;
    /* With other numbers than those of any way through. */
    trace_onward(world, view, STOP_BY_CHANCE, depth + MOST_CATCHERS + 1, space);
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        uint32_t bits =
            bits_of(hit_something_at(rays, at)) &
            ~lanes_with_traits(world, rays, at, bits_of(hit_surface_at(rays, at)), TRAIT_CATCHER);
        for (; bits; bits &= bits - 1)
            follow_reflection(world, at + (uint32_t)__builtin_ctz(bits), space);
    }
    if (view && has_glow(world)) take_reflected_glow(world, depth, space);
    return rays->count;
}
