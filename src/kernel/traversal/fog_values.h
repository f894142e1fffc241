/* The density and the glow of volumes at any points, whatever others overlap them. */
#pragma once

#include "kernel/shapes/transform_stack.h"
#include "kernel/traversal/fog_colors.h"

INLINE const FlatFog *volume_at(const FlatGeometry *all, uint32_t volume) {
    return shape_record(all, shape_ref(KIND_FOG, volume));
}

/* From the world's space to the coordinates of each lane's volume. */
INLINE Rays rays_in_volumes(const FlatGeometry *all, Words volumes, Floats time, Rays rays) {
    TransformStacks stacks;
    Places spaces;
    for (size_t lane = 0; lane < LANES; lane++) {
        const FlatInstance *boundary = instance_at(all, volumes[lane]);
        stacks.first[lane] = all->transforms + boundary->first_transform;
        stacks.count[lane] = boundary->transform_count;
        spaces.at[lane] = boundary->geometry->object_spaces;
    }
    rays_through_stacks(&stacks, time, &rays);
    Vecs offset;
    Matrices way_back = gather_rows(&spaces, 0, &offset);
    return (Rays){add(times(&way_back, rays.origin), offset), times(&way_back, rays.direction)};
}

/* As a share of the volume's greatest, and at least `least` of that if it varies. */
APART Vecs share_of_volume(const FlatGeometry *all, uint32_t volume, Vecs point, Floats time,
                           float least, Registers *registers) {
    const FlatFog *fog = volume_at(all, volume);
    if (!fog->tape) return splat3(fog->hue);
    point = rays_in_volumes(all, splat_word(volume), time, (Rays){point, point}).origin;
    for (uint32_t vector = 0; vector < TAPE_VECTORS; vector++)
        set_inputs(registers, RT_INPUT_X, vector, point);
    run_tape_at_points(fog->tape, registers, LANES);
    Vecs share = scale(tape_result(fog->tape, registers, 0), splat(fog->gain));
    Floats low = splat(least), high = splat(1);
    return (Vecs){clamp(share.x, low, high), clamp(share.y, low, high), clamp(share.z, low, high)};
}

/* `hits` are the Refs of hits in fog. The other lanes get 1. */
INLINE Vecs density_at(const FlatWorld *world, Words hits, Vecs point, Floats time, float least,
                       Mask chosen, Registers *registers) {
    Vecs density = grey(splat(1));
    while (any(chosen)) {
        Ref hit = hits[__builtin_ctz(bits_of(chosen))];
        Vecs share = share_of_volume(world->fog, shape_index(hit), point, time, least, registers);
        density =
            choose3(chosen & (hits == hit),
                    scale(share, splat(volume_at(world->fog, shape_index(hit))->density)), density);
        chosen &= hits != hit;
    }
    return density;
}

/* The colour of the fog that each ray at `at` has hit, with 1 as its greatest channel; else white.
 */
APART Vecs hue_of_hits(const FlatWorld *world, const RayQueue *rays, uint32_t at,
                       Registers *registers) {
    Words hits = load_words(&rays->shape[at]);
    Mask is_colored = {0};
    for (uint32_t lane = 0; lane < LANES && at + lane < rays->count; lane++)
        is_colored[lane] = -(ref_kind(hits[lane]) == KIND_FOG &&
                             volume_at(world->fog, shape_index(hits[lane]))->is_colored);
    Rays lanes = load_rays(rays, at);
    Vecs density = density_at(world, hits,
                              add_scaled(lanes.origin, load(&rays->distance[at]), lanes.direction),
                              load_time(world, rays, at), 1e-12F, is_colored, registers);
    return scale(density, 1 / maximum(largest(density), splat(1e-37F)));
}

enum { MOST_GLOW_SAMPLES = 16 };

/* `rays` are in the tape's coordinates. It writes only the chosen lanes. */
INLINE void run_glow(const FlatTape *tape, Rays rays, const Floats *distances, uint32_t count,
                     Mask chosen, Registers *registers, Vecs *values) {
    for (uint32_t first = 0; first < count; first += TAPE_VECTORS) {
        uint32_t points = block_points(first * LANES, count * LANES);
        for (uint32_t i = 0; i * LANES < points; i++)
            set_inputs(registers, RT_INPUT_X, i,
                       add_scaled(rays.origin, distances[first + i], rays.direction));
        run_tape_at_points(tape, registers, points);
        for (uint32_t i = 0; i * LANES < points; i++) {
            Vecs value = clamp_color(tape_result(tape, registers, i), splat(MOST_RADIANCE));
            values[first + i] = choose3(chosen, mul(values[first + i], value), values[first + i]);
        }
    }
}

/* What each lane's volume emits at `count` distances along its ray, inside its boundary or not. */
APART void glow_at(const FlatGeometry *all, Words volumes, Rays rays, Floats time,
                   const Floats *distances, uint32_t count, Registers *registers, Vecs *values) {
    Places records = places_in(all->records[KIND_FOG], sizeof(FlatFog), volumes), tapes;
    Vecs emit = first_three(gather4(&records, offsetof(FlatFog, emit)));
    for (uint32_t i = 0; i < count; i++) values[i] = emit;
    for (size_t lane = 0; lane < LANES; lane++)
        tapes.at[lane] = ((const FlatFog *)records.at[lane])->emit_tape;
    uint32_t left = ALL_LANES & ~lanes_at(&tapes, NULL);
    if (left) rays = rays_in_volumes(all, volumes, time, rays);
    while (left) {
        const FlatTape *tape = tapes.at[__builtin_ctz(left)];
        uint32_t alike = lanes_at(&tapes, tape);
        run_glow(tape, rays, distances, count, mask_of_lanes(alike), registers, values);
        left &= ~alike;
    }
}
