/* The picture as it forms, and the fixed schedule by which it does.
 *
 * The whole picture is traced in rounds of samples, and each round tile by tile. So two numbers
 * say all that has been done, and no pixel depends on which thread traced it, or when. */
#pragma once

#include "image/image.h"
#include "kernel/flat_world.h"

typedef struct {
    RtImage *image;    /* the mean of each pixel's samples so far */
    int samples;       /* that each pixel is to get */
    int samples_done;  /* by finished rounds */
    size_t tiles_done; /* of the round after them */
} Film;

static inline bool film_finished(const Film *film) { return film->samples_done == film->samples; }

/* The tiles that the current round still needs, and the work for each of them, counted from 0. */
size_t film_tiles_left(const Film *film);
Batch film_batch(const Film *film, size_t number);

/* Takes in a batch's result. Threads may do so at the same time for different tiles. */
void film_add(const Film *film, const Batch *batch, const Float4 *sums);

/* Notes that the next `tiles` batches have been added. */
void film_advance(Film *film, size_t tiles);

double film_progress(const Film *film);
