/* The light that comes to a ray that hits nothing. */
#pragma once

#include "kernel/workspace.h"

/* Black if the sky is a formula. */
INLINE Vecs sky_radiance(const FlatSky *sky, Vecs direction) {
    return add_scaled(splat3(sky->middle), direction.y, splat3(sky->slope));
}

/* Paths whose directions wait in the registers. */
typedef struct {
    Floats weight[3][TAPE_VECTORS];
    Words slot[TAPE_VECTORS];
    uint32_t count;
} Misses;

INLINE void light_misses(const FlatTape *tape, Misses *misses, Workspace *space) {
    run_tape_at_points(tape, registers_of(space), misses->count);
    for (uint32_t v = 0; v * LANES < misses->count; v++) {
        Vecs radiance =
            clamp_color(tape_result(tape, registers_of(space), v), splat(MOST_RADIANCE));
        Vecs weight = {misses->weight[0][v], misses->weight[1][v], misses->weight[2][v]};
        add_light(space, misses->slot[v], lanes_in_use(v * LANES, misses->count),
                  mul(weight, radiance));
    }
    misses->count = 0;
}

/* The paths that hit nothing are gathered until a block has no room for another vector. */
APART void add_formula_sky(const FlatTape *tape, Workspace *space) {
    const PathQueue *queue = &space->paths;
    Misses misses = {0};
    for (uint32_t at = 0, count = queue->rays.count; at < count; at += LANES) {
        uint32_t bits = bits_of(lanes_in_use(at, count) &
                                of_kind(load_words(&queue->rays.shape[at]), KIND_NONE));
        pack_inputs(registers_of(space), RT_INPUT_X, misses.count, load3(queue->rays.direction, at),
                    bits);
        for (int i = 0; i < 3; i++)
            store_packed((float *)misses.weight[i] + misses.count,
                         load_words(&queue->weight[i][at]), bits);
        store_packed((uint32_t *)misses.slot + misses.count, load_words(&queue->slot[at]), bits);
        misses.count += count_bits(bits);
        if (misses.count > TAPE_POINTS - LANES) light_misses(tape, &misses, space);
    }
    if (misses.count) light_misses(tape, &misses, space);
}
