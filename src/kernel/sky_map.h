/* The sky as an equirectangular picture, whose centre lies along -z, and drawing directions from
 * the table of its bright parts. */
#pragma once

#include "kernel/warp.h"

/* `v` runs from 0 straight up to 1 straight down. */
INLINE Vecs direction_on_map(Square place, float turn) {
    Vecs tilt = on_circle(splat(1), 0.5F + 0.5F * place.v, splat(0));
    Vecs level = on_circle(tilt.y, fraction(place.u - turn), splat(0));
    return (Vecs){level.y, tilt.x, -level.x};
}

INLINE Floats sine_from_pole(Vecs direction) {
    return square_root(mul_add(direction.x, direction.x, direction.z * direction.z));
}

INLINE Square place_on_map(Vecs direction, float turn) {
    return (Square){fraction(turns_to(-direction.z, direction.x) + (0.5F + turn)),
                    2 * turns_to(direction.y, sine_from_pole(direction))};
}

typedef struct {
    Words column, row;
} SkyCells;

/* Any number, NaN too, gives one of the `count` cells. */
INLINE Words cell_among(Floats place, uint32_t count) {
    return to_words(clamp(place, splat(0), splat((float)(count - 1))));
}

INLINE SkyCells cells_at(const SkyTable *table, Square place) {
    return (SkyCells){cell_among(place.u * (float)table->width, table->width),
                      cell_among(place.v * (float)table->height, table->height)};
}

INLINE Vecs sky_pixels(const FlatSky *sky, SkyCells cells) {
    Places places =
        places_in(sky->pixels, 4 * sizeof(float), cells.row * sky->table.width + cells.column);
    return scale(first_three(gather4(&places, 0)), splat(sky->strength));
}

/* Bilinear, and across the seam too. */
INLINE Vecs blend_sky_pixels(const FlatSky *sky, Square place) {
    uint32_t width = sky->table.width, height = sky->table.height;
    Floats x = place.u * (float)width - 0.5F, y = place.v * (float)height - 0.5F;
    Floats across = fraction(x), down = fraction(y);
    Vecs sum = grey(splat(0));
    for (int corner = 0; corner < 4; corner++) {
        Floats column = round_down(x) + (float)(corner & 1);
        column =
            choose(column < 0, splat((float)width), zero_unless(column < (float)width, column));
        SkyCells cells = {cell_among(column, width),
                          cell_among(round_down(y) + (float)(corner >> 1), height)};
        Floats weight = (corner & 1 ? across : 1 - across) * (corner >> 1 ? down : 1 - down);
        sum = add_scaled(sum, weight, sky_pixels(sky, cells));
    }
    return sum;
}

INLINE Floats sums_at(const float *sums, Words at) {
    Floats found = {0};
    for (int lane = 0; lane < LANES; lane++) found[lane] = sums[at[lane]];
    return found;
}

/* The one of `count` cells from `first` on whose share of the sums holds `u`. It stretches `u` to
 * be the place within that cell, so points that are well spread stay so. */
INLINE Words draw_cell(const float *sums, Words first, uint32_t count, Floats *u, Floats *chance) {
    Words at = first;
    for (; count > 1; count -= count / 2)
        at += (Words)(sums_at(sums, at + count / 2) <= *u) & count / 2;
    Floats before = sums_at(sums, at);
    *chance = sums_at(sums, at + 1) - before;
    *u = (*u - before) / *chance;
    return at - first;
}

/* Over solid angle, for a direction in a cell that has this chance. */
INLINE Floats density_in_cell(const SkyTable *table, Floats chance, Vecs direction) {
    return chance * ((float)table->width * (float)table->height / (2 * PI * PI)) /
           maximum(sine_from_pole(direction), splat(1e-7F));
}

typedef struct {
    Vecs direction;
    Floats density;
    SkyCells cells;
} SkySample;

APART SkySample sample_sky(const FlatSky *sky, Square at) {
    const SkyTable *table = &sky->table;
    Floats of_row, of_column;
    Words row = draw_cell(table->rows, splat_word(0), table->height, &at.u, &of_row);
    Words column =
        draw_cell(table->columns, row * (table->width + 1), table->width, &at.v, &of_column);
    Square place = {(to_floats(column) + at.v) / (float)table->width,
                    (to_floats(row) + at.u) / (float)table->height};
    Vecs direction = direction_on_map(place, sky->turn);
    return (SkySample){
        direction, density_in_cell(table, of_row * of_column, direction), {column, row}};
}

/* The density with which sample_sky draws a direction that lies in these cells. */
INLINE Floats sky_density(const SkyTable *table, SkyCells cells, Vecs direction) {
    Words at = cells.row * (table->width + 1) + cells.column;
    Floats of_row = sums_at(table->rows, cells.row + 1) - sums_at(table->rows, cells.row),
           of_column = sums_at(table->columns, at + 1) - sums_at(table->columns, at);
    return density_in_cell(table, of_row * of_column, direction);
}
