/* A formula as an effect on a picture. */
#pragma once

#include "kernel/flat/color_row.h"
#include "kernel/workspace.h"

/* NaN becomes black. */
INLINE Float4 made_finite(Float4 color) {
    const Float4 most = {1e30F, 1e30F, 1e30F, 1};
    return float4_min(float4_max((Float4)((Int4)color & (color >= -INFINITY)), -most), most);
}

APART void recolor(const FlatTape *tape, void *workspace, ColorRow row) {
    Registers *registers = registers_of(&((Workspace *)workspace)->tracer);
    for (uint32_t first = 0; first < row.count; first += TAPE_POINTS) {
        Float4 *colors = &row.colors[first];
        uint32_t points = block_points(first, row.count);
        Vecs block[TAPE_VECTORS] = {0};
        bool shows = false;
        for (uint32_t i = 0; i < points; i++) {
            if (!(colors[i][3] > 0)) continue;
            Float4 color = colors[i] / colors[i][3];
            block[i / LANES].x[i % LANES] = color[0];
            block[i / LANES].y[i % LANES] = color[1];
            block[i / LANES].z[i % LANES] = color[2];
            shows = true;
        }
        if (!shows) continue;
        for (uint32_t i = 0; i < TAPE_VECTORS; i++) {
            set_inputs(registers, RT_INPUT_X, i, block[i]);
            set_inputs(registers, RT_INPUT_NX, i, grey(splat(0)));
            registers->rows[RT_INPUT_U][i] =
                row.first_u + row.step_u * to_floats(lane_numbers() + (first + i * LANES));
            registers->rows[RT_INPUT_V][i] = splat(row.v);
        }
        run_tape(tape, registers, TAPE_POINTS);
        for (uint32_t i = 0; i < TAPE_VECTORS; i++) block[i] = tape_result(tape, registers, i);
        for (uint32_t i = 0; i < points; i++) {
            const Vecs *result = &block[i / LANES];
            Float4 color = {result->x[i % LANES], result->y[i % LANES], result->z[i % LANES], 1};
            if (colors[i][3] > 0) colors[i] = made_finite(color) * colors[i][3];
        }
    }
}
