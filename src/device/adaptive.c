/* A pixel's variance is measured between its rounds, because single samples would not show what
 * stratification has gained. But a pixel is judged by its neighbours' variance rather than its own:
 * otherwise it would stop while it had not yet met a rare bright path, and go on once it had, and
 * caustics would come out dark. */
#include "device/adaptive.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "kernel/flat/ref.h"
#include <stdlib.h>
#include <string.h>

enum { SHORT_ROUND = 16 };

/* A pixel's neighbours are those within this many rows and columns. */
enum { REACH = 3 };

enum { BAND_HEIGHT = 2 * STRIP_HEIGHT };

static size_t bands_in(int height) { return ((size_t)height + BAND_HEIGHT - 1) / BAND_HEIGHT; }

Adaptive *adaptive_new(const RtFrame *frame, const RtImage *image, RtError *error) {
    size_t area = image_area(image);
    Adaptive *adaptive = allocate(1, sizeof *adaptive, error);
    if (!adaptive) return NULL;
    *adaptive = (Adaptive){.noise = frame->noise,
                           .gain = (float)exp2(frame->display.exposure),
                           .gamma = (float)frame->display.gamma,
                           .is_tile = frame->tiles > 1,
                           .tallies = allocate(area, sizeof(PixelTally), error),
                           .active = allocate(area, sizeof(uint32_t), error),
                           .bands = allocate(bands_in(image->height), sizeof(Band), error),
                           .columns = allocate(bands_in(image->height) * (size_t)image->width,
                                               sizeof(Moments), error)};
    if (adaptive->tallies && adaptive->active && adaptive->bands && adaptive->columns)
        return adaptive;
    adaptive_free(adaptive);
    return NULL;
}

void adaptive_free(Adaptive *adaptive) {
    if (!adaptive) return;
    free(adaptive->tallies);
    free(adaptive->active);
    free(adaptive->bands);
    free(adaptive->columns);
    free(adaptive);
}

/* A power of two, and an eighth to a quarter of what has been done. */
int adaptive_stretch(int samples_done) {
    int samples = SHORT_ROUND;
    while (samples <= samples_done / 8) samples *= 2;
    return samples;
}

static float least_of(float a, float b) { return a < b ? a : b; }
static float most_of(float a, float b) { return a > b ? a : b; }

/* Good to a few percent: the bits of a float are nearly its logarithm. */
static float rough_power(float x, float power) {
    const float one = 1064960000.0F; /* its bits, less a little, which centres the error */
    return (Cell){.word =
                      (uint32_t)most_of(one + power * ((float)(Cell){.number = x}.word - one), 0)}
        .number;
}

/* How far the displayed value moves with the light, which is known to within `error`. It is taken
 * at the low end, because one bright path raises the mean to where the curve is flat. */
static float display_slope(const Adaptive *adaptive, float light, float error) {
    float level = most_of(adaptive->gain * most_of(light - error, error / 2), 1e-4F);
    if (adaptive->gain * (light - error) >= 1) return 0;
    float power = adaptive->gamma > 0 ? 1 / adaptive->gamma : 1 / 2.4F,
          slope = power * rough_power(least_of(level, 1), power - 1);
    return adaptive->gain * (adaptive->gamma > 0 ? slope : least_of(1.055F * slope, 12.92F));
}

/* West's update of a weighted variance. */
void adaptive_note(const Adaptive *adaptive, size_t index, RtPixel before, RtPixel after,
                   uint32_t samples) {
    PixelTally *tally = &adaptive->tallies[index];
    const float means[] = {after.r, after.g, after.b},
                steps[] = {after.r - before.r, after.g - before.g, after.b - before.b};
    float earlier = (float)tally->samples, all = earlier + (float)samples;
    tally->samples += samples;
    tally->variance = 0;
    if (tally->rounds++ == 0) return;
    for (int i = 0; i < 3; i++) {
        tally->scatter[i] = least_of(
            tally->scatter[i] + steps[i] * steps[i] * (earlier * all / (float)samples), 1e30F);
        float variance = tally->scatter[i] / (float)(tally->rounds - 1);
        float slope = display_slope(adaptive, means[i], sqrtf(variance / all));
        /* No more than from black to white. */
        tally->variance += least_of(variance * slope * slope, all / 4) / 3;
    }
}

static void moments_add(Moments *sum, Moments more, double sign) {
    *sum = (Moments){sum->count + sign * more.count, sum->sum + sign * more.sum,
                     sum->squares + sign * more.squares};
}

/* A pixel that has had more samples knows its variance better. */
static Moments moments_of(const PixelTally *tally) {
    double variance = (double)tally->variance, weight = (double)sqrtf((float)tally->samples);
    return (Moments){weight, weight * variance, weight * variance * variance};
}

/* Where the neighbours disagree, the pixel may be among the worse, so their deviation counts too.
 * The factor allows for stratification's further gain over many rounds. Both numbers are fitted, on
 * the race's scenes, so that 95% of pixels end within 1.5 times the noise that was asked for. */
static double variance_from(Moments around, double own) {
    double mean = around.sum / around.count, spread = around.squares / around.count - mean * mean;
    if (own > 1000 * mean) return own; /* such as a star, of which the neighbours know nothing */
    return 0.34 * (mean + 0.8 * sqrt(spread > 0 ? spread : 0));
}

/* No pixel stops before it has had a fair chance to find light. A rare path shows most in the dark,
 * and where little noise is asked for. */
static double fewest_samples(const Adaptive *adaptive, bool is_dark) {
    double fewest = (is_dark ? 2 : 0.25) / adaptive->noise;
    return fewest > 2 * SHORT_ROUND ? fewest : 2 * SHORT_ROUND;
}

/* A pixel stops at the review that is nearest to the count that it wants. */
static void review_pixel(const Adaptive *adaptive, PixelTally *tally, RtPixel pixel, Moments around,
                         double most) {
    if (around.count > moments_of(tally).count + 1)
        moments_add(&around, moments_of(tally), -1); /* unless it is alone */
    double wanted =
        variance_from(around, (double)tally->variance) / (adaptive->noise * adaptive->noise);
    double fewest =
        fewest_samples(adaptive, adaptive->gain * (pixel.r + pixel.g + pixel.b) < 0.003F);
    wanted -= 0.5 * adaptive_stretch((int)tally->samples);
    if (!(wanted > fewest)) wanted = fewest;
    tally->wanted = (uint32_t)(wanted < most ? wanted : most);
    tally->rests = tally->samples >= tally->wanted;
}

/* The columns hold the sums over the rows around y, and the window slides along them. */
static void review_row(const Adaptive *adaptive, const RtImage *image, Moments *columns, int y,
                       double most) {
    Moments window = {0};
    for (int x = -REACH; x < image->width; x++) {
        if (x + REACH < image->width) moments_add(&window, columns[x + REACH], 1);
        if (x > REACH) moments_add(&window, columns[x - REACH - 1], -1);
        if (x >= 0)
            review_pixel(adaptive, &adaptive->tallies[image_index(image, x, y)],
                         image->pixels[image_index(image, x, y)], window, most);
    }
}

/* From `top` to just above `bottom`. */
typedef struct {
    int top, bottom;
} Rows;

static Rows rows_from(const RtImage *image, int top, int count) {
    return (Rows){top, top + count < image->height ? top + count : image->height};
}

static void add_row(const Adaptive *adaptive, const RtImage *image, Moments *columns, Rows around,
                    int y, double sign) {
    for (int x = 0; y >= around.top && y < around.bottom && x < image->width; x++)
        moments_add(&columns[x], moments_of(&adaptive->tallies[image_index(image, x, y)]), sign);
}

/* Its active pixels go where they would if all before them were active too. */
static void list_band(const Adaptive *adaptive, const RtImage *image, size_t number) {
    size_t area = BAND_HEIGHT * (size_t)image->width, first = number * area;
    Band band = {0};
    for (size_t i = first; i < first + area && i < image_area(image); i++) {
        uint32_t pixel = pixel_in_order(image, (uint32_t)i);
        const PixelTally *tally = &adaptive->tallies[index_of_pixel(image, pixel)];
        band.paths_done += tally->samples;
        band.is_reviewed |= tally->wanted > 0;
        band.paths_in_all += tally->wanted > tally->samples ? tally->wanted : tally->samples;
        if (!tally->rests) adaptive->active[first + band.active_count++] = pixel;
    }
    adaptive->bands[number] = band;
}

static void join_bands(Adaptive *adaptive, const RtImage *image) {
    adaptive->active_count = 0;
    adaptive->is_reviewed = false;
    adaptive->paths_done = adaptive->paths_in_all = 0;
    for (size_t i = 0; i < bands_in(image->height); i++) {
        const Band *band = &adaptive->bands[i];
        memmove(&adaptive->active[adaptive->active_count],
                &adaptive->active[i * BAND_HEIGHT * (size_t)image->width],
                band->active_count * sizeof *adaptive->active);
        adaptive->active_count += band->active_count;
        adaptive->paths_done += band->paths_done;
        adaptive->paths_in_all += band->paths_in_all;
        adaptive->is_reviewed |= band->is_reviewed;
    }
}

void adaptive_list(Adaptive *adaptive, const RtImage *image) {
    for (size_t i = 0; i < bands_in(image->height); i++) list_band(adaptive, image, i);
    join_bands(adaptive, image);
}

typedef struct {
    const Adaptive *adaptive;
    const RtImage *image;
    double most;
} Review;

/* Their neighbours are among those `around`. */
static void review_rows(const Review *review, Moments *columns, Rows rows, Rows around) {
    const RtImage *image = review->image;
    memset(columns, 0, (size_t)image->width * sizeof *columns);
    for (int y = rows.top - 2 * REACH; y < rows.bottom; y++) {
        add_row(review->adaptive, image, columns, around, y + REACH, 1);
        if (y > rows.top) add_row(review->adaptive, image, columns, around, y - REACH - 1, -1);
        if (y >= rows.top) review_row(review->adaptive, image, columns, y, review->most);
    }
}

/* It reads the samples and variances of its neighbours' rows, which no review changes. */
static bool review_band(void *context, size_t number, int worker) {
    const Review *review = context;
    const RtImage *image = review->image;
    Moments *columns = review->adaptive->columns + number * (size_t)image->width;
    Rows band = rows_from(image, (int)number * BAND_HEIGHT, BAND_HEIGHT);
    (void)worker;
    if (review->adaptive->is_tile) {
        for (int top = band.top; top < band.bottom; top += STRIP_HEIGHT) {
            Rows strip = rows_from(image, top, STRIP_HEIGHT);
            review_rows(review, columns, strip, strip);
        }
    } else {
        review_rows(review, columns, band, (Rows){0, image->height});
    }
    list_band(review->adaptive, image, number);
    return true;
}

void adaptive_review(Adaptive *adaptive, const RtImage *image, int samples_done, int most,
                     int threads) {
    if (samples_done % adaptive_stretch(samples_done - 1) != 0 ||
        samples_done < fewest_samples(adaptive, false))
        return;
    parallel_for(threads, bands_in(image->height), review_band, &(Review){adaptive, image, most});
    join_bands(adaptive, image);
}
