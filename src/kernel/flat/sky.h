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

/* A sky as shadow catchers see it. They send many rays, and need no more than this of it. */
enum { BRIGHT_DRAWS_SIDE = 64, BRIGHT_DRAWS = BRIGHT_DRAWS_SIDE * BRIGHT_DRAWS_SIDE };
typedef struct {
    float dim[BINS][4]; /* its radiance up to the table's level, in each bin of directions */
    struct {
        float direction[3], pdf;
        float radiance[4];  /* what lies above that level */
    } bright[BRIGHT_DRAWS]; /* as the table draws them, one in each cell of the square */
} CatcherSky;
