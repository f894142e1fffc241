/* The picture as it forms, and the fixed schedule by which it does.
 *
 * The whole picture is traced in rounds of samples, and each round batch by batch. So two numbers
 * say how far it has come, and no pixel depends on which thread traced it, or when. */
#pragma once

#include "device/adaptive.h"
#include "kernel/flat/work.h"
#include "math/float4.h"

/* A glint's pixel has this many paths for each of its samples. */
enum { FILM_REPEATS = 48 };

typedef struct {
    RtImage *image; /* the mean of each pixel's samples so far, so premultiplied by alpha */
    Window window;
    bool has_alpha;
    float *backdrop;        /* how much of one each pixel's samples brought, in the mean; or NULL */
    int samples;            /* the most that a pixel is to get */
    bool has_time_limit;    /* it may be cut short, so the first rounds are tiny */
    Adaptive *adaptive;     /* NULL if all pixels get all their samples */
    const uint32_t *glints; /* pixels, as a Batch has them, from low to high */
    size_t glint_count;
    int samples_done;    /* by finished rounds */
    size_t batches_done; /* of the round after them */
    double
        joined_samples; /* those of its tiles, in the mean of all pixels; it then takes no more */
} Film;

bool film_open(Film *film, const RtFrame *frame, RtError *error);

/* To read a tile's checkpoint into. */
bool film_open_tile(Film *film, const Film *whole, int tile, int tiles, RtError *error);

/* Leaves all zeros, which may be closed again. */
void film_close(Film *film);

/* It sorts the pixels, which must last. */
void film_set_glints(Film *film, uint32_t *pixels, size_t count);
bool film_has_glint(const Film *film, uint32_t pixel);

bool film_finished(const Film *film);
int film_round_samples(const Film *film);
size_t film_round_pixels(const Film *film);

/* The batches that the current round still needs, and the work for each of them, counted from 0. */
size_t film_batches_left(const Film *film);
void film_batch(const Film *film, size_t number, Batch *batch);

/* Takes in a batch's result. Threads may do so at the same time for different batches. */
void film_add(const Film *film, const Batch *batch, const Float4 *sums);

/* Notes that the next `batches` have been added. */
void film_advance(Film *film, size_t batches, int threads);

/* Copies a tile's rows to their places in the film of the whole region. */
void film_join(Film *film, const Film *tile);

/* The mean number that a pixel has had. */
double film_samples(const Film *film);
double film_progress(const Film *film);
