/* Fills in a CatcherSky. */
#pragma once

#include "kernel/direction_bins.h"
#include "kernel/lights/sky.h"

APART Vecs sky_radiance(const FlatSky *sky, Registers *registers, Vecs direction) {
    if (sky->pixels)
        return sky_pixels(sky, cells_at(&sky->table, place_on_map(direction, sky->turn)));
    if (!sky->tape) return gradient_radiance(sky, direction);
    set_inputs(registers, RT_INPUT_X, 0, direction);
    run_tape_at_points(sky->tape, registers, LANES);
    return formula_radiance(sky->tape, registers, 0);
}

INLINE Floats share_below_level(const FlatSky *sky, Vecs radiance) {
    return sky->table.rows ? minimum(sky->table.level * sky->strength / sum_of(radiance), splat(1))
                           : splat(1);
}

static void tabulate_dim_sky(const FlatSky *sky, Registers *registers, CatcherSky *table) {
    for (uint32_t at = 0; at < BINS; at += LANES) {
        Vecs mean = grey(splat(0));
        for (uint32_t i = 0; i < 4; i++) {
            Square within = {splat(((float)i + 0.5F) / 4),
                             splat(((float)((2 * i + i / 2 + 1) % 4) + 0.5F) / 4)};
            Vecs radiance =
                sky_radiance(sky, registers, direction_in_bin(lane_numbers() + at, within));
            mean = add_scaled(mean, 0.25F * share_below_level(sky, radiance), radiance);
        }
        for (uint32_t lane = 0; lane < LANES; lane++)
            write_floats(table->dim[at + lane], lane_of(mean, lane));
    }
}

static void tabulate_bright_sky(const FlatSky *sky, Registers *registers, CatcherSky *table) {
    for (uint32_t at = 0; at < BRIGHT_DRAWS; at += LANES) {
        Words number = lane_numbers() + at, row = number / BRIGHT_DRAWS_SIDE,
              column = number % BRIGHT_DRAWS_SIDE;
        /* No two draws are in one row, or one column, of the finer grid. */
        Square place = {to_floats(row * BRIGHT_DRAWS_SIDE + column * 39 % BRIGHT_DRAWS_SIDE),
                        to_floats(column * BRIGHT_DRAWS_SIDE + row * 39 % BRIGHT_DRAWS_SIDE)};
        SkySample drawn = sample_sky(
            sky, (Square){(place.u + 0.5F) / BRIGHT_DRAWS, (place.v + 0.5F) / BRIGHT_DRAWS});
        Vecs radiance = sky_radiance(sky, registers, drawn.direction);
        radiance = scale(radiance, 1 - share_below_level(sky, radiance));
        for (uint32_t lane = 0; lane < LANES; lane++) {
            write_floats(table->bright[at + lane].direction, lane_of(drawn.direction, lane));
            write_floats(table->bright[at + lane].radiance, lane_of(radiance, lane));
            table->bright[at + lane].pdf = drawn.pdf[lane];
        }
    }
}

static void tabulate_catcher_sky(const FlatSky *sky, void *workspace, CatcherSky *table) {
    Registers *registers = registers_of(&((Workspace *)workspace)->tracer);
    tabulate_dim_sky(sky, registers, table);
    if (sky->table.rows) tabulate_bright_sky(sky, registers, table);
}
