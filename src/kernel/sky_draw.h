/* Drawing directions from the table of a sky's bright parts: a row, a column, and then the same
 * again within the cell. */
#pragma once

#include "kernel/sky_map.h"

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
    *u = minimum((*u - before) / *chance, splat(1 - 0x1p-24F));
    return at - first;
}

INLINE Floats chance_of_cell(const float *sums, Words at) {
    return sums_at(sums, at + 1) - sums_at(sums, at);
}

enum { PATCH_ROW = SKY_PATCH_SIDE + 1 };

/* Where each cell's patch begins, among the floats of them all. */
INLINE Words patches_of(const SkyTable *table, SkyCells cells) {
    return gather_words(table->patch_numbers, cells.row * table->width + cells.column) *
           (uint32_t)(sizeof(SkyPatch) / sizeof(float));
}

/* Moves an even place in a cell to where its patch has it. Returns how much denser that is. */
INLINE Floats draw_in_patch(const SkyTable *table, SkyCells cells, Floats *across, Floats *down) {
    const float *sums = (const float *)table->patches;
    Floats of_row, of_column;
    Words first = patches_of(table, cells),
          row = draw_cell(sums, first, SKY_PATCH_SIDE, down, &of_row),
          column =
              draw_cell(sums, first + (row + 1) * PATCH_ROW, SKY_PATCH_SIDE, across, &of_column);
    *across = (to_floats(column) + *across) / SKY_PATCH_SIDE;
    *down = (to_floats(row) + *down) / SKY_PATCH_SIDE;
    return of_row * of_column * (SKY_PATCH_SIDE * SKY_PATCH_SIDE);
}

INLINE Floats density_in_patch(const SkyTable *table, SkyCells cells, Square place) {
    const float *sums = (const float *)table->patches;
    Floats across = place.u * (float)table->width - to_floats(cells.column),
           down = place.v * (float)table->height - to_floats(cells.row);
    Words first = patches_of(table, cells), row = cell_among(down * SKY_PATCH_SIDE, SKY_PATCH_SIDE),
          column = cell_among(across * SKY_PATCH_SIDE, SKY_PATCH_SIDE);
    return chance_of_cell(sums, first + row) *
           chance_of_cell(sums, first + (row + 1) * PATCH_ROW + column) *
           (SKY_PATCH_SIDE * SKY_PATCH_SIDE);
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
    SkyCells cells = {column, row};
    Floats chance = of_row * of_column;
    if (table->patches) chance *= draw_in_patch(table, cells, &at.v, &at.u);
    Square place = {(to_floats(column) + at.v) / (float)table->width,
                    (to_floats(row) + at.u) / (float)table->height};
    Vecs direction = direction_on_map(place, sky->turn);
    return (SkySample){direction, density_in_cell(table, chance, direction), cells};
}

/* The density with which sample_sky draws a direction, which lies at this place. */
APART Floats sky_density(const SkyTable *table, Square place, Vecs direction) {
    SkyCells cells = cells_at(table, place);
    Floats chance = chance_of_cell(table->rows, cells.row) *
                    chance_of_cell(table->columns, cells.row * (table->width + 1) + cells.column);
    if (table->patches && any(chance > 0)) chance *= density_in_patch(table, cells, place);
    return density_in_cell(table, chance, direction);
}
