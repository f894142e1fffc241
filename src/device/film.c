#include "device/film.h"

/* Short rounds first, for an early picture. Each ends where Sobol's points are stratified. */
enum { FIRST_ROUND_SAMPLES = 16 };

static int smaller(int a, int b) { return a < b ? a : b; }
static size_t tiles_along(int pixels) { return (size_t)(pixels + TILE_SIDE - 1) / TILE_SIDE; }

static size_t tile_count(const Film *film) {
    return tiles_along(film->image->width) * tiles_along(film->image->height);
}

static int round_samples(const Film *film) {
    int planned =
        film->samples_done ? smaller(film->samples_done, MAX_BATCH_SAMPLES) : FIRST_ROUND_SAMPLES;
    return smaller(planned, film->samples - film->samples_done);
}

size_t film_tiles_left(const Film *film) { return tile_count(film) - film->tiles_done; }

Batch film_batch(const Film *film, size_t number) {
    size_t tile = film->tiles_done + number, across = tiles_along(film->image->width);
    int x = (int)(tile % across) * TILE_SIDE, y = (int)(tile / across) * TILE_SIDE;
    return (Batch){x,
                   y,
                   smaller(TILE_SIDE, film->image->width - x),
                   smaller(TILE_SIDE, film->image->height - y),
                   film->samples_done,
                   round_samples(film)};
}

static float new_mean(float mean, float sum, const Batch *batch) {
    return (float)(((double)mean * batch->first_sample + (double)sum) /
                   (batch->first_sample + batch->samples));
}

void film_add(const Film *film, const Batch *batch, const Float4 *sums) {
    for (int y = batch->y; y < batch->y + batch->height; y++)
        for (int x = batch->x; x < batch->x + batch->width; x++) {
            RtPixel *pixel = &film->image->pixels[image_index(film->image, x, y)];
            Float4 sum = *sums++;
            pixel->r = new_mean(pixel->r, sum[0], batch);
            pixel->g = new_mean(pixel->g, sum[1], batch);
            pixel->b = new_mean(pixel->b, sum[2], batch);
        }
}

void film_advance(Film *film, size_t tiles) {
    film->tiles_done += tiles;
    if (film_tiles_left(film) > 0) return;
    film->samples_done += round_samples(film);
    film->tiles_done = 0;
}

double film_progress(const Film *film) {
    double round_share = (double)film->tiles_done / (double)tile_count(film);
    return (film->samples_done + round_share * round_samples(film)) / film->samples;
}
