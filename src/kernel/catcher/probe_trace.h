/* Tracing a shadow catcher's probes. They wait in the queue of shadow rays, but unlike those they
 * ask what they hit, and may go on behind it. */
#pragma once

#include "kernel/lights/shadows.h"

/* So many surfaces make a full shadow, however clear they are. */
enum { MOST_PANES = 32 };

/* Of what glass does not reflect, the share that counts. The rest is what it would bend away. */
#define PANE 0.85F

/* A probe's `contribution` is its part of its path's weight, and its `slot` is that path's place in
 * the queue. Takes from both what does not get `through`. */
INLINE void dim_probes(Workspace *space, uint32_t at, Vecs through) {
    ShadowQueue *probes = &space->shadows;
    Vecs lost = mul(load3(probes->contribution, at), sub(grey(splat(1)), through));
    Mask dimmed = lanes_in_use(at, probes->rays.count) & (sum_of(lost) > 0);
    for (uint32_t bits = bits_of(dimmed); bits; bits &= bits - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(bits);
        for (size_t i = 0; i < 3; i++) {
            float *weight = &space->paths.throughput[i][probes->slot[at + lane]];
            *weight = *weight > component(lost, i)[lane] ? *weight - component(lost, i)[lane] : 0;
        }
    }
    scale_contribution(probes, at, through);
}

/* Catchers and lights cast no shadow on a catcher. Glass casts a pale one, as if it did not bend
 * the light. */
INLINE Vecs clearness(const Shading *hit, Vecs direction) {
    const Materials *materials = &hit->materials;
    Floats cosine = absolute(dot(direction, hit->surface.shading));
    Mask clear = (materials->kind == MATERIAL_CATCHER) | (materials->kind == MATERIAL_LIGHT);
    Vecs pane = scale(materials->color, PANE * (1 - reflectance(cosine, materials->amount)));
    Vecs through =
        choose3(materials->kind == MATERIAL_DIELECTRIC, pane, grey(zero_unless(clear, splat(1))));
    if (!hit->is_layered) return through;
    const Layers *layers = &hit->layers;
    pane = scale(layers->tint, PANE * layers->glass * (1 - reflectance(cosine, layers->ior)));
    return choose3(is_translucent(hit), pane, through);
}

/* Dims the probes by the surface that each has hit, and keeps those that go on behind it. */
static void pass_probes(const FlatWorld *world, bool last, Workspace *space) {
    ShadowQueue *probes = &space->shadows;
    RayQueue *rays = &probes->rays;
    Shading hits[TAPE_VECTORS];
    uint32_t kept = 0;
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        const Shading *hit = shading_at(world, rays, at, registers_of(space), hits);
        Vecs direction = load3(rays->direction, at);
        dim_probes(space, at, last ? grey(splat(0)) : clearness(hit, direction));
        Vecs contribution = load3(probes->contribution, at);
        Floats left = load(&space->reaches[at]) - load(&rays->distance[at]);
        uint32_t bits = bits_of(lanes_in_use(at, rays->count) & (sum_of(contribution) > 0));
        store_rays(world, rays, kept, leave_surface(&hit->surface, direction),
                   load_time(world, rays, at), bits);
        store_packed3(probes->contribution, kept, contribution, bits);
        store_packed(&space->reaches[kept], (Words)left, bits);
        move_packed(probes->slot, at, kept, bits);
        kept += count_bits(bits);
    }
    rays->count = kept;
}

INLINE void drop_clear_probes(const FlatWorld *world, Workspace *space) {
    ShadowQueue *probes = &space->shadows;
    RayQueue *rays = &probes->rays;
    uint32_t kept = 0;
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        uint32_t bits =
            bits_of(lanes_in_use(at, rays->count) &
                    (load(&rays->distance[at]) < load(&space->reaches[at])) & ~missed_at(rays, at));
        move_packed(space->reaches, at, kept, bits);
        kept = move_shadows(world, probes, at, kept, bits);
    }
    rays->count = kept;
}

/* As paths find theirs, but the rays pass surfaces with an alpha by a hash of where they are. */
APART void find_onward_hits(const FlatWorld *world, Workspace *space, RayQueue *rays) {
    const SampleTables *tables = space->paths.tables;
    for (uint32_t at = 0; has_cutouts(world) && at < rays->count; at += LANES) {
        Words place = mix((Words)sum_of(load3(rays->origin, at)) + tables->first_sample);
        Words draw = mix(place + (lane_numbers() + at) + tables->seed);
        store(&rays->stamina[at], uniform_of(draw));
    }
    find_hits(world, stream_of(space), rays, 0, SHEETS_BY_CHANCE);
}

/* Empties the queue of probes, and returns the number of rays that it took. */
static uint32_t trace_probes(const FlatWorld *world, Workspace *space) {
    RayQueue *rays = &space->shadows.rays;
    uint32_t traced = 0;
    if (world->fog && rays->count) {
        memset(rays->stamina, 0, rays->count * sizeof(float));
        memcpy(rays->distance, space->reaches, rays->count * sizeof(float));
        measure_fog(world, stream_of(space), rays);
        for (uint32_t at = 0; at < rays->count; at += LANES)
            dim_probes(space, at, grey(exponential(load(&rays->stamina[at]))));
    }
    for (uint32_t panes = 1; rays->count > 0; panes++) {
        traced += rays->count;
        find_onward_hits(world, space, rays);
        drop_clear_probes(world, space);
        pass_probes(world, panes == MOST_PANES, space);
    }
    return traced;
}
