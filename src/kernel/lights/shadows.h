/* Tracing the queued shadow rays: what blocks them, what dims them, and the light that is left. */
#pragma once

#include "kernel/shading/shading.h"
#include "kernel/traversal/search.h"
#include "kernel/workspace.h"

INLINE void scale_contribution(ShadowQueue *queue, uint32_t at, Vecs factor) {
    store_packed3(queue->contribution, at, mul(load3(queue->contribution, at), factor), ALL_LANES);
}

/* Moves the chosen rays of the vector at `from` to `to`, and returns where they end. */
INLINE uint32_t move_shadows(const FlatWorld *world, ShadowQueue *queue, uint32_t from, uint32_t to,
                             uint32_t bits) {
    RayQueue *rays = &queue->rays;
    store_rays(world, rays, to, load_rays(rays, from), load_time(world, rays, from), bits);
    store_packed3(queue->contribution, to, load3(queue->contribution, from), bits);
    move_hits(world, rays, from, to, bits);
    move_packed(queue->slot, from, to, bits);
    move_packed(queue->light, from, to, bits);
    if (has_varying_fog(world)) move_packed(rays->seed, from, to, bits);
    return to + count_bits(bits);
}

APART void drop_blocked(const FlatWorld *world, ShadowQueue *queue) {
    uint32_t kept = 0;
    for (uint32_t at = 0; at < queue->rays.count; at += LANES)
        kept = move_shadows(world, queue, at, kept, bits_of(missed_at(&queue->rays, at)));
    queue->rays.count = kept;
}

/* Gives a shape to each ray that is blocked, and dims those that pass sheets. */
INLINE void block_shadows(const FlatWorld *world, RayStream *stream, ShadowQueue *queue) {
    find_blockers(world, stream, &queue->rays);
    for (uint32_t at = 0; has_clear_surfaces(world) && at < queue->rays.count; at += LANES) {
        scale_contribution(queue, at, grey(load(&queue->rays.stamina[at])));
        if (has_thin_dielectrics(world))
            scale_contribution(queue, at, load3(stream->continuations.tint, at));
    }
}

APART void dim_by_fog(const FlatWorld *world, RayStream *stream, ShadowQueue *queue) {
    memset(queue->rays.stamina, 0, queue->rays.count * sizeof(float));
    measure_fog(world, stream, &queue->rays);
    for (uint32_t at = 0; at < queue->rays.count; at += LANES)
        scale_contribution(queue, at, grey(exponential(load(&queue->rays.stamina[at]))));
}

/* For rays that have hit their lights. */
APART void dim_by_own_alpha(const FlatWorld *world, Registers *registers, ShadowQueue *queue) {
    Shading hits[TAPE_VECTORS];
    Floats alphas[TAPE_VECTORS];
    for (uint32_t at = 0; at < queue->rays.count; at += LANES) {
        if (at % TAPE_POINTS == 0) find_alphas(world, &queue->rays, at, registers, hits, alphas);
        scale_contribution(queue, at, grey(alphas[at / LANES % TAPE_VECTORS]));
    }
}

/* Only its surface knows the colour of a textured light, so the rays are traced on to there. */
APART void tint_by_surface(const FlatWorld *world, Workspace *space) {
    ShadowQueue *queue = &space->shadows;
    RayQueue *rays = &queue->rays;
    find_targets(world, stream_of(space), rays);
    for (uint32_t at = 0; at < rays->count; at++)
        if (!world->lights.lights[queue->light[at]].varies) rays->shape[at] = NO_SHAPE;
    if (has_cutouts(world)) dim_by_own_alpha(world, registers_of(space), queue);
    Shading hits[TAPE_VECTORS];
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        Words light = (Words)lanes_in_use(at, rays->count) & load_words(&queue->light[at]);
        Mask varies = {0};
        for (int lane = 0; lane < LANES; lane++)
            varies[lane] = -world->lights.lights[light[lane]].varies;
        const Shading *hit = shading_at(world, rays, at, registers_of(space), hits);
        Mask arrived = material_is_lamp(&hit->materials) & (hit->surface.light == light);
        scale_contribution(
            queue, at,
            choose3(varies, choose3(arrived, hit_emission(hit), grey(splat(0))), grey(splat(1))));
    }
}

/* Adds the light of the queued shadow rays that get through, and empties the queue. */
static void trace_shadows(const FlatWorld *world, Workspace *space) {
    ShadowQueue *queue = &space->shadows;
    RayQueue *rays = &queue->rays;
    block_shadows(world, stream_of(space), queue);
    if (world->fog || world->lights.any_varies) drop_blocked(world, queue);
    if (world->fog) dim_by_fog(world, stream_of(space), queue);
    if (world->lights.any_varies) tint_by_surface(world, space);
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        Mask through = lanes_in_use(at, rays->count);
        if (!world->lights.any_varies) through &= of_kind(load_words(&rays->shape[at]), KIND_NONE);
        add_light(space, load_words(&queue->slot[at]), through, load3(queue->contribution, at));
    }
    rays->count = 0;
}
