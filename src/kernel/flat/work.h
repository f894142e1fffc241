/* What the kernel is asked to do: a batch of pixels with their random numbers, or a single ray. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAX_ROUND_SAMPLES = 64, MAX_BATCH_PATHS = 4096 };

/* The choices that go with one ray of a path, each made with a point of the unit square. The first
 * two are made for the camera's ray only, and so is the choice of a time. */
typedef enum {
    FOR_PIXEL,
    FOR_LENS,
    FOR_SCATTER,
    FOR_LIGHT,
    FOR_LIGHT_AND_ROULETTE,
    FOR_FOG_AND_TIME,
    DECISIONS
} Decision;

enum { TABLE_DEPTHS = 8 }; /* deeper rays take the same sample tables again, with other flips */

/* The points for one round of samples: 16 bits of u, and then 16 of v. */
typedef struct {
    uint32_t seed, first_sample;
    uint32_t points[TABLE_DEPTHS][DECISIONS][MAX_ROUND_SAMPLES];
} SampleTables;

/* The kernel's unit of work: a round's samples for each of some pixels. */
typedef struct {
    const SampleTables *tables;
    uint32_t samples, pixel_count;
    uint32_t pixels[MAX_BATCH_PATHS]; /* y << 16 | x */
} Batch;

/* One ray on its own, at the moment when the shutter opens, and the surface that it meets. */
typedef struct {
    float origin[3], direction[3];
    float distance; /* infinite for a miss */
    float point[3], normal[3];
    bool front;
} Cast;
