/* A sky as the kernel reads it. */
#pragma once

#include "kernel/flat/work.h"
#include <stdbool.h>
#include <stdint.h>

enum { SKY_PATCH_SIDE = 8, SKY_SUN_CONTRAST = 16 };

/* A finer table within one cell, for the edge of a formula's sun. */
typedef struct {
    float rows[SKY_PATCH_SIDE + 1], columns[SKY_PATCH_SIDE][SKY_PATCH_SIDE + 1];
} SkyPatch;

/* Where to sample. It has a cell for each pixel of an equirectangular picture, in rows from the
 * top. Both arrays hold running sums of chances, from 0 to 1. */
typedef struct {
    uint32_t width, height;
    float *rows;       /* height + 1 of them; NULL if the sky is not sampled */
    float *columns;    /* width + 1 for each row */
    float level;       /* a chance goes by how far red, green and blue add up to more than this */
    double power;      /* of all that, over all directions */
    bool has_suns;     /* a fair share of it is SKY_SUN_CONTRAST times the level */
    SkyPatch *patches; /* or NULL; the first is even all over */
    uint32_t *patch_numbers; /* for each cell */
} SkyTable;

/* It is a gradient, unless it has a tape or pixels. */
typedef struct {
    float middle[3], slope[3]; /* the colour in a unit direction is middle + y * slope */
    const struct FlatTape *tape;
    const float *pixels; /* RGBA, as many as the table has cells */
    float strength;      /* of the pixels; else 1 */
    float turn;          /* about +y, from 0 to 1 */
    SkyTable table;
} FlatSky;

/* A place on an equirectangular picture, from 0 to 1 across and down, and the light there. */
typedef struct {
    float u, v, brightness;
} SkyProbe;

/* Directions toward a part of the sky, in a grid whose neighbours point the same way. */
enum { CATCHER_DRAWS_SIDE = 64, CATCHER_DRAWS = CATCHER_DRAWS_SIDE * CATCHER_DRAWS_SIDE };
typedef struct {
    float direction[3], pdf; /* that of the sky's table, or 0 in the dim part */
    float light[4];
} CatcherDraw;

/* The radiance up to the level of the sky's table, or that above it. For each way along each axis,
 * it has the light of a white matte surface that faces there, and draws that go by that light, of
 * which each has a colour that adds up to 1. */
typedef struct {
    float light[6]; /* of red, green and blue together */
    CatcherDraw draws[6][CATCHER_DRAWS];
} SkyPart;

/* A sky as shadow catchers see it. They send many rays, and need no more than this of it. */
typedef struct {
    float axes[3][3]; /* unit, and at right angles */
    SkyPart parts[2]; /* dim and bright */
} CatcherSky;
