/* What the kernel is asked to do: a batch of pixels with their random numbers, or a single ray. */
#pragma once

#include "kernel/flat/geometry.h"
#include <stdbool.h>
#include <stdint.h>

enum { MAX_ROUND_SAMPLES = 64, MAX_BATCH_PATHS = 4096 };

/* Where nothing better is known, paths whose throughput has fallen below this play roulette. Higher
 * is faster, and noisier. */
#define ROULETTE_THROUGHPUT 0.125F

/* The sampler's dimensions: one for each decision that goes with a ray of a path, or two for one
 * that takes a point of the square. Each even one and the next are stratified together. */
typedef enum {
    DIM_PIXEL = 0, /* this, the lens and the time are only for a path's first ray */
    DIM_LENS = 2,
    DIM_BSDF = 4,
    DIM_LIGHT = 6,
    DIM_LIGHT_CHOICE = 8,
    DIM_ROULETTE,
    DIM_FREE_PATH,
    DIM_TIME,
    DIM_LOBE,
    DIM_CUTOUT,
    DIM_SKY = 14,
    DIM_CATCHER_SKY = 16,
    DIM_CATCHER_BRIGHT_SKY = 18,
    DIM_CATCHER_LIGHT = 20,
    DIM_CATCHER_LIGHT_CHOICE = 22,
    DIM_CATCHER_CUTOUT,
    DIM_CATCHER_FREE_PATH,
    DIM_GATHER,
    DIM_SHADOW_ROULETTE = 26,
    DIM_SHAFT_PROBE,
    DIM_SHAFT,
    DIM_SHAFT_LIGHT_CHOICE,
    DIM_CATCHER_CANDIDATES,
    DIM_SUBSURFACE = 32,
    DIM_SPECTRUM, /* only for a path's first ray */
    DIM_GLOW,
    DIM_MIX = 36,
    DIM_CATCHER_REFLECTS,
    DIM_CATCHER_REFLECTION,
    DIM_SIGHT = 40,
    DIMENSIONS = 42
} Dimension;

/* Tables of directions have this many bins; see direction_bins.h. */
enum { BIN_SIDE = 32, BINS = BIN_SIDE * BIN_SIDE };

enum { TABLE_DEPTHS = 8 }; /* deeper rays take the same tables again, with other flips */

/* The points for one round of samples: 16 bits of u, and then 16 of v. */
typedef struct {
    uint32_t seed, first_sample;
    uint32_t points[TABLE_DEPTHS][DIMENSIONS / 2][MAX_ROUND_SAMPLES];
} SampleTables;

/* What a table's scrambling goes by. It stays the same when dimensions are added, so a checkpoint
 * goes on with the sequence that it began. */
static inline uint32_t table_key(uint32_t depth, Dimension dimension) {
    enum { GROUP = 6 };
    uint32_t pair = (uint32_t)dimension / 2;
    return (pair / GROUP << 28) + depth * GROUP + pair % GROUP;
}

/* The kernel's unit of work: a round's samples for each of some pixels. */
typedef struct {
    const SampleTables *tables;
    uint32_t samples, pixel_count;
    bool has_repeats;                 /* each of its pixels then has random numbers of its own */
    uint32_t pixels[MAX_BATCH_PATHS]; /* y << 16 | x */
} Batch;

/* One ray on its own, at the moment when the shutter opens, and the surface that it meets. */
typedef struct {
    float origin[3], direction[3];
    bool is_from_camera; /* or else it meets hidden shapes too, and gets all that follows */
    float distance;      /* infinite for a miss */
    float point[3], normal[3], u, v;
    bool front;
    Tag tag;
    Ref material;
    const FlatGeometry *holder; /* of the material */
} Cast;
