/* A field's values at many points. */
#pragma once

#include "kernel/shapes/chains.h"

/* It is finite, and negative on the surface itself. */
INLINE Floats field_result(const FlatField *field, Registers *registers, uint32_t vector) {
    Floats value = tape_result(field->tape, registers, vector).x - field->level;
    Floats size = clamp(absolute(value), splat(FIELD_ZERO), splat(1e30F));
    return choose(value > 0, size, choose(value <= 0, -size, splat(field->for_nan)));
}

/* For up to POOL points. */
INLINE void pool_values(const FlatField *field, Registers *registers, const Vecs *points,
                        uint32_t count, Floats *values) {
    Vecs placed[POOL / LANES];
    Floats chains[MAX_CHAINS][POOL / LANES];
    for (uint32_t v = 0; v * LANES < count; v++)
        placed[v] = add_scaled(splat3(field->center), splat(field->unit), points[v]);
    for (uint32_t i = 0; i < field->chain_count; i++)
        chain_values(&field->chains[i], registers, placed, count, chains[i]);
    for (uint32_t first = 0; first < count; first += TAPE_POINTS) {
        uint32_t size = block_points(first, count);
        for (uint32_t v = 0; v * LANES < size; v++) {
            set_inputs(registers, RT_INPUT_X, v, placed[first / LANES + v]);
            for (uint32_t i = 0; i < field->chain_count; i++)
                registers->rows[FIRST_CHAIN_INPUT + i][v] = chains[i][first / LANES + v];
        }
        if (field->chain_count)
            run_tape(field->tape, registers, size);
        else
            run_tape_at_points(field->tape, registers, size);
        for (uint32_t v = 0; v * LANES < size; v++)
            values[first / LANES + v] = field_result(field, registers, v);
    }
}

/* At `count` points in the field's space, which lie side by side in vectors. */
APART void field_values(const FlatField *field, Registers *registers, const Vecs *points,
                        uint32_t count, Floats *values) {
    for (uint32_t first = 0; first < count; first += POOL)
        pool_values(field, registers, points + first / LANES,
                    count - first < POOL ? count - first : POOL, values + first / LANES);
}
