#include "device/film.h"
#include "base/memory.h"
#include "scene/backdrop.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A short round comes first, for an early picture. */
enum { FIRST_ROUND_SAMPLES = 16 };

static int smaller(int a, int b) { return a < b ? a : b; }

static bool open_with(Film *film, const RtFrame *frame, bool counts_backdrop, RtError *error) {
    Window window = window_of(frame);
    *film = (Film){.image = image_new_clear(window.region.width, window_rows(&window), error),
                   .window = window,
                   .has_alpha = frame->transparent,
                   .samples = frame->samples,
                   .has_time_limit = frame->time > 0};
    if (!film->image) return false;
    for (size_t i = 0; i < image_area(film->image); i++) film->image->pixels[i].a = 1;
    if (counts_backdrop) {
        film->backdrop = allocate(image_area(film->image), sizeof *film->backdrop, error);
        if (!film->backdrop) return false;
    }
    if (frame->noise == 0) return true;
    film->adaptive = adaptive_new(frame, film->image, error);
    if (film->adaptive) adaptive_list(film->adaptive, film->image);
    return film->adaptive != NULL;
}

bool film_open(Film *film, const RtFrame *frame, RtError *error) {
    return open_with(film, frame, has_backdrop(frame) && !frame->transparent, error);
}

bool film_open_tile(Film *film, const Film *whole, int tile, int tiles, RtError *error) {
    RtFrame frame = {.samples = whole->samples,
                     .noise = whole->adaptive ? whole->adaptive->noise : 0,
                     .time = whole->has_time_limit ? HUGE_VAL : 0,
                     .region = whole->window.region,
                     .tile = tile,
                     .tiles = tiles};
    return open_with(film, &frame, whole->backdrop != NULL, error);
}

void film_close(Film *film) {
    rt_image_release(film->image);
    free(film->backdrop);
    adaptive_free(film->adaptive);
    *film = (Film){0};
}

static int by_pixel(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

void film_set_glints(Film *film, uint32_t *pixels, size_t count) {
    if (count) qsort(pixels, count, sizeof *pixels, by_pixel);
    film->glints = pixels;
    film->glint_count = count;
}

bool film_has_glint(const Film *film, uint32_t pixel) {
    return film->glint_count &&
           bsearch(&pixel, film->glints, film->glint_count, sizeof pixel, by_pixel);
}

size_t film_round_pixels(const Film *film) {
    return film->adaptive ? film->adaptive->active_count : image_area(film->image);
}

bool film_finished(const Film *film) {
    return film->joined_samples > 0 || film->samples_done == film->samples ||
           film_round_pixels(film) == 0;
}

int film_round_samples(const Film *film) {
    int done = film->samples_done, planned = MAX_ROUND_SAMPLES - done % MAX_ROUND_SAMPLES;
    if (film->has_time_limit) planned = smaller(planned, done ? done : 1);
    if (done == 0) planned = smaller(planned, FIRST_ROUND_SAMPLES);
    if (film->adaptive) planned = smaller(planned, adaptive_stretch(done));
    return smaller(planned, film->samples - done);
}

static size_t batch_pixels(const Film *film) {
    return (size_t)(MAX_BATCH_PATHS / film_round_samples(film));
}

static size_t round_batches(const Film *film) {
    return film_finished(film)
               ? 0
               : (film_round_pixels(film) + batch_pixels(film) - 1) / batch_pixels(film);
}

size_t film_batches_left(const Film *film) { return round_batches(film) - film->batches_done; }

void film_batch(const Film *film, size_t number, Batch *batch) {
    size_t first = (film->batches_done + number) * batch_pixels(film),
           left = film_round_pixels(film) - first;
    batch->samples = (uint32_t)film_round_samples(film);
    batch->pixel_count = (uint32_t)(left < batch_pixels(film) ? left : batch_pixels(film));
    for (size_t i = 0; i < batch->pixel_count; i++) {
        uint32_t pixel = film->adaptive ? film->adaptive->active[first + i]
                                        : pixel_in_order(film->image, (uint32_t)(first + i));
        batch->pixels[i] = window_to_frame(&film->window, pixel);
    }
}

static float new_mean(float mean, uint32_t count, float sum, uint32_t more) {
    return (float)(((double)mean * count + (double)sum) / (count + more));
}

/* On a middle grey, noise in alpha shows too. */
static RtPixel over_grey(const Film *film, RtPixel p) {
    float grey = film->has_alpha ? 0.5F * (1 - p.a) : 0;
    return (RtPixel){p.r + grey, p.g + grey, p.b + grey, 1};
}

void film_add(const Film *film, const Batch *batch, const Float4 *sums) {
    for (size_t i = 0; i < batch->pixel_count; i++) {
        size_t index = index_of_pixel(film->image, window_to_film(&film->window, batch->pixels[i]));
        RtPixel *pixel = &film->image->pixels[index], before = *pixel;
        uint32_t count =
            film->adaptive ? film->adaptive->tallies[index].samples : (uint32_t)film->samples_done;
        pixel->r = new_mean(before.r, count, sums[i][0], batch->samples);
        pixel->g = new_mean(before.g, count, sums[i][1], batch->samples);
        pixel->b = new_mean(before.b, count, sums[i][2], batch->samples);
        if (film->has_alpha) pixel->a = new_mean(before.a, count, sums[i][3], batch->samples);
        if (film->backdrop)
            film->backdrop[index] =
                new_mean(film->backdrop[index], count, sums[i][3], batch->samples);
        if (film->adaptive)
            adaptive_note(film->adaptive, index, over_grey(film, before), over_grey(film, *pixel),
                          batch->samples);
    }
}

static double paths_in_round(const Film *film) {
    if (film->batches_done == 0) return 0;
    return fmin((double)(film->batches_done * batch_pixels(film)),
                (double)film_round_pixels(film)) *
           film_round_samples(film);
}

void film_advance(Film *film, size_t batches, int threads) {
    double before = paths_in_round(film);
    film->batches_done += batches;
    if (film->adaptive) film->adaptive->paths_done += paths_in_round(film) - before;
    if (film_batches_left(film) > 0) return;
    film->samples_done += film_round_samples(film);
    film->batches_done = 0;
    if (film->adaptive)
        adaptive_review(film->adaptive, film->image, film->samples_done, film->samples, threads);
}

void film_join(Film *film, const Film *tile) {
    film->joined_samples += film_samples(tile) * tile->image->height / film->image->height;
    size_t width = (size_t)film->image->width;
    for (int row = 0; row < tile->image->height; row++) {
        size_t from = image_index(tile->image, 0, row),
               to = image_index(film->image, 0, window_row_in_region(&tile->window, row));
        memcpy(&film->image->pixels[to], &tile->image->pixels[from], width * sizeof(RtPixel));
        if (film->backdrop)
            memcpy(&film->backdrop[to], &tile->backdrop[from], width * sizeof *film->backdrop);
    }
}

double film_samples(const Film *film) {
    if (film->joined_samples > 0) return film->joined_samples;
    double area = fmax((double)image_area(film->image), 1);
    return film->adaptive ? film->adaptive->paths_done / area
                          : film->samples_done + paths_in_round(film) / area;
}

/* An adaptive film's end is only foreseen, so it is not said to be there before it is. */
double film_progress(const Film *film) {
    if (film_finished(film)) return 1;
    if (!film->adaptive) return film_samples(film) / film->samples;
    double foreseen = film->adaptive->paths_in_all / (double)image_area(film->image);
    return film->adaptive->is_reviewed ? fmin(film_samples(film) / foreseen, 0.99) : 0;
}
