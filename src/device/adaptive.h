/* Which pixels need more samples to come down to the frame's `noise`. */
#pragma once

#include "device/window.h"

/* Checkpoints hold these as they lie in memory. */
typedef struct {
    uint32_t samples, rounds;
    float
        scatter[3];  /* of the rounds' means: their squared deviations, weighted by their samples */
    float variance;  /* of the displayed value, as if of one sample */
    uint32_t wanted; /* the samples that the last review asked for */
    uint32_t rests;  /* it is not in the current round */
} PixelTally;

typedef struct {
    double count, sum, squares;
} Moments;

/* Some rows of the picture, which one job reviews and lists. */
typedef struct {
    size_t active_count;
    double paths_done, paths_in_all;
    bool is_reviewed;
} Band;

typedef struct {
    double noise;
    float gain, gamma; /* of the display */
    bool is_tile;      /* so strips that follow each other in its film are no neighbours */
    PixelTally *tallies;
    uint32_t *active; /* the pixels of the current round, in their order */
    size_t active_count;
    Band *bands;
    Moments *columns;                /* room for each band's review to work in */
    double paths_done, paths_in_all; /* so far; and as the last review foresaw */
    bool is_reviewed;
} Adaptive;

Adaptive *adaptive_new(const RtFrame *frame, const RtImage *image, RtError *error);
void adaptive_free(Adaptive *adaptive);

/* The samples from one review to the next, once so many are done. */
int adaptive_stretch(int samples_done);

/* A round of `samples` has moved a pixel's mean from `before` to `after`. */
void adaptive_note(const Adaptive *adaptive, size_t index, RtPixel before, RtPixel after,
                   uint32_t samples);

/* At the end of a stretch, chooses the pixels for the next one. */
void adaptive_review(Adaptive *adaptive, const RtImage *image, int samples_done, int most,
                     int threads);

/* Lists the pixels that the tallies say are active. */
void adaptive_list(Adaptive *adaptive, const RtImage *image);
