/* Fills in a CatcherSky. */
#pragma once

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

/* Of two lattices. With one for both, the second draws would favour some of the first. */
enum { FIRST_STEP = 39, SECOND_STEP = 19 };

/* One in each cell of the grid. No two are in one row, or one column, of the finer grid. */
INLINE Square places_of_draws(uint32_t at, uint32_t step) {
    enum { SIDE = CATCHER_DRAWS_SIDE };
    Words number = lane_numbers() + at, row = number / SIDE, column = number % SIDE;
    return (Square){(to_floats(row * SIDE + column * step % SIDE) + 0.5F) / CATCHER_DRAWS,
                    (to_floats(column * SIDE + row * step % SIDE) + 0.5F) / CATCHER_DRAWS};
}

/* Whichever way a surface faces. Their light is the radiance over the pdf. */
static void draw_whole_sky(const FlatSky *sky, bool is_bright, Registers *registers,
                           CatcherDraw draws[CATCHER_DRAWS]) {
    for (uint32_t at = 0; at < CATCHER_DRAWS; at += LANES) {
        Vecs even = on_cap(places_of_draws(at, FIRST_STEP), splat(2));
        SkySample drawn = {.direction = {even.y, even.z, even.x}, .pdf = splat(1 / (4 * PI))};
        if (is_bright) drawn = sample_sky(sky, places_of_draws(at, FIRST_STEP));
        Vecs radiance = sky_radiance(sky, registers, drawn.direction);
        Floats dim = share_below_level(sky, radiance);
        Vecs light =
            clamp_color(scale(radiance, (is_bright ? 1 - dim : dim) / drawn.pdf), splat(1e32F));
        for (uint32_t lane = 0; lane < LANES; lane++) {
            write_floats(draws[at + lane].direction, lane_of(drawn.direction, lane));
            write_floats(draws[at + lane].light, lane_of(light, lane));
            draws[at + lane].pdf = is_bright ? drawn.pdf[lane] : 0;
        }
    }
}

/* Running sums of chances, as in a SkyTable. */
typedef struct {
    float rows[CATCHER_DRAWS_SIDE + 1], columns[CATCHER_DRAWS_SIDE][CATCHER_DRAWS_SIDE + 1];
} DrawChances;

/* Returns what they added up to. */
INLINE float normalise_sums(float sums[CATCHER_DRAWS_SIDE + 1]) {
    float total = sums[CATCHER_DRAWS_SIDE];
    for (size_t i = 0; total > 0 && i <= CATCHER_DRAWS_SIDE; i++) sums[i] /= total;
    return total;
}

/* By the light that each brings to a white matte surface. Returns the mean of that. */
static float weigh_draws(const CatcherDraw *draw, const float axis[3], float sense,
                         DrawChances *chances) {
    chances->rows[0] = 0;
    for (size_t row = 0; row < CATCHER_DRAWS_SIDE; row++) {
        float *sums = chances->columns[row];
        sums[0] = 0;
        for (size_t i = 0; i < CATCHER_DRAWS_SIDE; i++, draw++) {
            const float *way = draw->direction, *light = draw->light;
            float cosine = sense * (way[0] * axis[0] + way[1] * axis[1] + way[2] * axis[2]);
            sums[i + 1] = sums[i] + (cosine > 0 ? cosine * (light[0] + light[1] + light[2]) : 0);
        }
        chances->rows[row + 1] = chances->rows[row] + normalise_sums(sums);
    }
    return normalise_sums(chances->rows) / (PI * CATCHER_DRAWS);
}

/* Draws from among draws. */
static void resample_draws(const CatcherDraw *all, const DrawChances *chances,
                           CatcherDraw *chosen) {
    enum { SIDE = CATCHER_DRAWS_SIDE };
    for (uint32_t at = 0; at < CATCHER_DRAWS; at += LANES) {
        Square place = places_of_draws(at, SECOND_STEP);
        Floats unused;
        Words row = draw_cell(chances->rows, splat_word(0), SIDE, &place.u, &unused),
              column = draw_cell((const float *)chances->columns, row * (SIDE + 1), SIDE, &place.v,
                                 &unused);
        for (uint32_t lane = 0; lane < LANES; lane++, chosen++) {
            *chosen = all[row[lane] * SIDE + column[lane]];
            float *light = chosen->light, total = light[0] + light[1] + light[2];
            for (size_t i = 0; i < 3; i++) light[i] /= total;
        }
    }
}

/* For a table that has its axes. A side that gets no light keeps whatever draws it had. */
static void tabulate_catcher_sky(const FlatSky *sky, void *workspace, CatcherSky *table) {
    Registers *registers = registers_of(&((Workspace *)workspace)->tracer);
    CatcherDraw all[CATCHER_DRAWS];
    DrawChances chances;
    for (size_t i = 0; i < (sky->table.rows ? 2 : 1); i++) {
        SkyPart *part = &table->parts[i];
        draw_whole_sky(sky, i == 1, registers, all);
        for (size_t side = 0; side < 6; side++) {
            part->light[side] =
                weigh_draws(all, table->axes[side / 2], side % 2 ? -1 : 1, &chances);
            if (part->light[side] > 0) resample_draws(all, &chances, part->draws[side]);
        }
    }
}
