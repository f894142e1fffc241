/* What has been learned about a frame's light, and the sums from which more is learned. */
#pragma once

#include "kernel/flat/work.h"
#include <math.h>
#include <stdatomic.h>

/* All space is drawn into a cube of cells, once for each axis that a normal can mostly point along,
 * and once for fog. A region is a box of those cells. */
enum {
    GUIDE_SIDE = 32,
    FACINGS = 7,
    GUIDE_CELLS = FACINGS * GUIDE_SIDE * GUIDE_SIDE * GUIDE_SIDE,
    MOST_REGIONS = 4096,
    QUANTILES = 255
};

typedef struct {
    float share; /* of a matte surface's rays that the guide draws */

    /* For Russian roulette. Times a throughput, or a shadow ray's contribution, each gives a chance
     * to go on. */
    float worth, shadow_worth;
    float dimness; /* what those are multiplied by, for paths that the camera sees here */
} Region;

/* The bins of QUANTILES draws, which are equally likely, and how many of those each bin has. */
typedef struct {
    uint16_t bins[QUANTILES + 1];
    uint8_t counts[BINS];
} Distribution;

typedef struct {
    float center[3], radius[3];
    uint16_t *cells; /* the number of each one's region */
    Region *regions;
    Distribution *distributions;
} FlatGuide;

/* Of the bounces in one region. Light counts as a share of its pixel's. */
typedef enum {
    SUM_CARRIED, /* the throughputs, had they not been guided */
    SUM_FOUND,   /* the light that they went on to find */
    SUM_OFFERED, /* what their shadow rays would have brought if nothing blocked them */
    SUM_ARRIVED,
    SUM_NORMAL, /* x, y and z */
    SUM_BOUNCES = SUM_NORMAL + 3,
    REGION_SUMS
} RegionSum;

/* Integers add up alike in any order. This one stands for 1. */
#define TALLY_UNIT 0x1p24F

typedef struct {
    _Atomic int64_t sums[REGION_SUMS];
    _Atomic int64_t found[BINS][2]; /* SUM_FOUND by direction, and the sum of its squares */
} RegionTally;

enum { LESSON_SAMPLES = 16, LESSON_PIXELS = MAX_BATCH_PATHS / LESSON_SAMPLES, LESSON_POINTS = 256 };

/* For a batch of training paths. */
typedef struct {
    float level; /* the radiance of a usual pixel */
    uint32_t regions;
    RegionTally *tallies;     /* or NULL */
    _Atomic uint32_t *visits; /* to each cell */
} Lesson;

/* Each number is the mean of one half of its samples, in red, green and blue together. */
typedef struct {
    float radiance[2];
    float indirect[2]; /* what they found after a bounce that the guide applies to */
    uint32_t bounced;  /* the samples that had one */
} LessonPixel;

typedef struct {
    LessonPixel pixels[LESSON_PIXELS];
    float points[LESSON_POINTS][3]; /* some of the bounces, if there were any */
    double squares,
        unguided_squares; /* of the light that they found, and would have without a guide */
    uint64_t rays;
} LessonResult;

/* Noise shows less in a bright pixel. Its dimmer half is seldom raised by a firefly. */
static inline float weight_of_pixel(const LessonPixel *pixel, float level) {
    return 1 / (level + fminf(pixel->radiance[0], pixel->radiance[1]));
}
