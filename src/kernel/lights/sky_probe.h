/* A sky's formula, worked out for the table that render/sky_survey.c makes of it. */
#pragma once

#include "kernel/lights/sky.h"

/* Fills in the brightness at each probe. */
APART void probe_sky(const FlatTape *tape, void *workspace, SkyProbe *probes, uint32_t count) {
    Registers *registers = registers_of(&((Workspace *)workspace)->tracer);
    for (uint32_t first = 0; first < count; first += TAPE_POINTS) {
        uint32_t points = block_points(first, count);
        Floats u[TAPE_VECTORS] = {0}, v[TAPE_VECTORS] = {0}, brightness[TAPE_VECTORS];
        for (uint32_t i = 0; i < points; i++) {
            u[i / LANES][i % LANES] = probes[first + i].u;
            v[i / LANES][i % LANES] = probes[first + i].v;
        }
        for (uint32_t i = 0; i < TAPE_VECTORS; i++)
            set_inputs(registers, RT_INPUT_X, i, direction_on_map((Square){u[i], v[i]}, 0));
        run_tape_at_points(tape, registers, TAPE_POINTS);
        for (uint32_t i = 0; i < TAPE_VECTORS; i++)
            brightness[i] = sum_of(formula_radiance(tape, registers, i));
        for (uint32_t i = 0; i < points; i++)
            probes[first + i].brightness = brightness[i / LANES][i % LANES];
    }
}
