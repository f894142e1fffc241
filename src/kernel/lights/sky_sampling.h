/* Drawing directions from the table of a sky's bright parts: a row, a column, and then the same
 * again within the cell. */
#pragma once

#include "kernel/lights/sky_map.h"

/* The one of `count` cells from `first` on whose share of the sums holds `u`. It stretches `u` to
 * be the place within that cell, so points that are well spread stay so. */
INLINE Words draw_cell(const float *sums, Words first, uint32_t count, Floats *u, Floats *chance) {
    /* Lane by lane, the searches overlap. A vector would wait for its slowest load. */
    uint32_t cells[LANES];
    store_words(cells, first);
    for (; count > 1; count -= count / 2)
#pragma GCC unroll 16
        for (int lane = 0; lane < LANES; lane++) {
            uint32_t middle = cells[lane] + count / 2;
            cells[lane] = sums[middle] <= (*u)[lane] ? middle : cells[lane];
        }
    Words at = load_words(cells);
    Floats before = gather_floats(sums, at);
    *chance = gather_floats(sums, at + 1) - before;
    *u = minimum((*u - before) / *chance, splat(1 - 0x1p-24F));
    return at - first;
}

INLINE Floats chance_of_cell(const float *sums, Words at) {
    return gather_floats(sums, at + 1) - gather_floats(sums, at);
}

enum { PATCH_ROW = SKY_PATCH_SIDE + 1 };

/* Where each cell's patch begins, among the floats of them all. */
INLINE Words patches_of(const SkyTable *table, SkyCells cells) {
    return gather_words(table->patch_numbers, cells.row * table->width + cells.column) *
           (uint32_t)(sizeof(SkyPatch) / sizeof(float));
}

/* Makes the cells those of a grid that is a patch's side finer, and returns their chance. */
INLINE Floats draw_in_patch(const SkyTable *table, SkyCells *cells, Square *at) {
    const float *sums = (const float *)table->patches;
    Floats of_row, of_column;
    Words first = patches_of(table, *cells),
          row = draw_cell(sums, first, SKY_PATCH_SIDE, &at->u, &of_row),
          column =
              draw_cell(sums, first + (row + 1) * PATCH_ROW, SKY_PATCH_SIDE, &at->v, &of_column);
    *cells = (SkyCells){cells->column * SKY_PATCH_SIDE + column, cells->row * SKY_PATCH_SIDE + row};
    return of_row * of_column;
}

/* The sine of so many half rows of a grid's `rows`, from the pole. */
INLINE Floats sine_of_rows(Floats half_rows, float rows) {
    return small_sine(minimum(half_rows, 2 * rows - half_rows) * (0.5F * PI / rows));
}

/* The cells of the table, or those of its patches if it has any. */
INLINE SkyTable finest_grid(const SkyTable *table) {
    uint32_t side = table->patches ? SKY_PATCH_SIDE : 1;
    return (SkyTable){.width = table->width * side, .height = table->height * side};
}

INLINE Floats solid_angle_in_row(const SkyTable *grid, Words row) {
    float rows = (float)grid->height;
    return 4 * PI / (float)grid->width * sine_of_rows(splat(1), rows) *
           sine_of_rows(2 * to_floats(row) + 1, rows);
}

/* Even over the cell's solid angle. It blends the squared sine and cosine of half the angle from
 * the pole, which are precise at both poles, as the height of a direction is not. */
INLINE Vecs direction_in_cell(const SkyTable *grid, SkyCells cells, Square at, float turn) {
    float rows = (float)grid->height;
    Floats sine = splat(0), cosine = splat(0);
    for (int edge = 0; edge < 2; edge++) {
        Floats row = to_floats(cells.row) + (float)edge, weight = edge ? at.u : 1 - at.u;
        Floats s = sine_of_rows(row, rows), c = sine_of_rows(rows - row, rows);
        sine += weight * s * s;
        cosine += weight * c * c;
    }
    Floats across = (to_floats(cells.column) + at.v) / (float)grid->width;
    Vecs level = on_circle(2 * square_root(sine * cosine), fraction(across - turn), splat(0));
    return (Vecs){level.y, cosine - sine, -level.x};
}

typedef struct {
    Vecs direction;
    Floats pdf;
    SkyCells cells;
} SkySample;

APART SkySample sample_sky(const FlatSky *sky, Square at) {
    const SkyTable *table = &sky->table;
    Floats of_row, of_column;
    Words row = draw_cell(table->rows, splat_word(0), table->height, &at.u, &of_row);
    Words column =
        draw_cell(table->columns, row * (table->width + 1), table->width, &at.v, &of_column);
    SkyCells cells = {column, row}, finest = cells;
    Floats chance = of_row * of_column;
    if (table->patches) chance *= draw_in_patch(table, &finest, &at);
    SkyTable grid = finest_grid(table);
    return (SkySample){direction_in_cell(&grid, finest, at, sky->turn),
                       chance / solid_angle_in_row(&grid, finest.row), cells};
}

/* The pdf with which sample_sky draws the direction that lies at this place. */
APART Floats sky_pdf(const SkyTable *table, Square place) {
    SkyTable grid = finest_grid(table);
    SkyCells finest = cells_at(&grid, place), cells = finest;
    if (table->patches)
        cells = (SkyCells){cells.column / SKY_PATCH_SIDE, cells.row / SKY_PATCH_SIDE};
    Floats chance = chance_of_cell(table->rows, cells.row) *
                    chance_of_cell(table->columns, cells.row * (table->width + 1) + cells.column);
    if (table->patches && any(chance > 0)) {
        const float *sums = (const float *)table->patches;
        Words first = patches_of(table, cells), row = finest.row % SKY_PATCH_SIDE;
        chance *=
            chance_of_cell(sums, first + row) *
            chance_of_cell(sums, first + (row + 1) * PATCH_ROW + finest.column % SKY_PATCH_SIDE);
    }
    return chance / solid_angle_in_row(&grid, finest.row);
}
