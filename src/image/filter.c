#include "image/filter.h"
#include "base/memory.h"
#include "image/rows.h"
#include <math.h>
#include <stdlib.h>

/* A filter along one axis. */
typedef struct {
    int from, to;     /* the lengths in pixels */
    double deviation; /* of a Gaussian, or 0 for the tent */
} Profile;

/* The pixels that a filtered one is made from. */
typedef struct {
    int first, count;
} Span;

typedef struct {
    Span *spans;
    float *weights; /* `stride` for each span */
    size_t stride;
} Taps;

/* The area under a unit tent, up to x. */
static double tent_area(double x) {
    double beyond = 1 - fmin(fabs(x), 1);
    return x < 0 ? beyond * beyond / 2 : 1 - beyond * beyond / 2;
}

/* The part of a large pixel's tent that lies over a small pixel. It serves in both directions. */
static double overlap(int small, int large, double ratio) {
    return tent_area((small + 1) / ratio - (large + 0.5)) -
           tent_area(small / ratio - (large + 0.5));
}

static double weight_of(Profile profile, int from, int to) {
    double ratio = (double)profile.from / profile.to;
    if (profile.deviation > 0) return exp(-0.5 * pow((from - to) / profile.deviation, 2));
    if (ratio == 1) return from == to;
    return ratio > 1 ? overlap(from, to, ratio) : overlap(to, from, 1 / ratio);
}

/* In the pixels that are read: how far from its middle a filtered pixel finds any weight. */
static double reach_of(Profile profile) {
    double ratio = (double)profile.from / profile.to;
    if (profile.deviation > 0) return ceil(3.5 * profile.deviation) + 0.25;
    return ratio == 1 ? 0.25 : fmax(ratio, 1) + fmin(ratio, 1) / 2;
}

static int mirrored(int at, int length) {
    int place = (at % (2 * length) + 2 * length) % (2 * length);
    return place < length ? place : 2 * length - 1 - place;
}

static Span weigh_span(Profile profile, int to, float *weights) {
    double middle = (to + 0.5) * profile.from / profile.to - 0.5, sum = 0;
    int low = (int)ceil(middle - reach_of(profile)), high = (int)floor(middle + reach_of(profile)),
        first = profile.from, last = 0;
    for (int from = low; from <= high; from++) {
        int place = mirrored(from, profile.from);
        first = place < first ? place : first;
        last = place > last ? place : last;
        sum += weight_of(profile, from, to);
    }
    for (int from = low; from <= high; from++)
        weights[mirrored(from, profile.from) - first] +=
            (float)(weight_of(profile, from, to) / sum);
    return (Span){first, last - first + 1};
}

static bool tabulate(Taps *taps, Profile profile, RtError *error) {
    size_t length = (size_t)profile.to;
    taps->stride = (size_t)(2 * reach_of(profile)) + 2;
    taps->spans = allocate(length, sizeof *taps->spans, error);
    taps->weights = taps->spans ? allocate(length * taps->stride, sizeof(float), error) : NULL;
    for (size_t i = 0; taps->weights && i < length; i++)
        taps->spans[i] = weigh_span(profile, (int)i, &taps->weights[i * taps->stride]);
    return taps->weights != NULL;
}

typedef struct {
    const RtImage *from;
    RtImage *to;
    Taps across, down;
    Float4 *rows; /* one for each worker, as wide as `from` */
} Filtering;

static void filter_down(const Taps *taps, const RtImage *from, int y, Float4 *row) {
    const float *weights = &taps->weights[(size_t)y * taps->stride];
    size_t width = (size_t)from->width;
    memset(row, 0, width * sizeof *row);
    for (int i = 0; i < taps->spans[y].count; i++) {
        const RtPixel *pixels = &from->pixels[image_index(from, 0, taps->spans[y].first + i)];
        float weight = weights[i];
        for (size_t x = 0; x < width; x++) row[x] += weight * load_pixel(&pixels[x]);
    }
}

static void filter_across(const Taps *taps, const Float4 *row, RtImage *to, int y) {
    RtPixel *pixels = &to->pixels[image_index(to, 0, y)];
    for (size_t x = 0; x < (size_t)to->width; x++) {
        const float *weights = &taps->weights[x * taps->stride];
        Span span = taps->spans[x];
        Float4 sum = {0};
        for (int i = 0; i < span.count; i++) sum += weights[i] * row[span.first + i];
        store_pixel(&pixels[x], sum);
    }
}

static void filter_row(const void *context, int y, int worker) {
    const Filtering *job = context;
    Float4 *row = &job->rows[(size_t)worker * (size_t)job->from->width];
    filter_down(&job->down, job->from, y, row);
    filter_across(&job->across, row, job->to, y);
    if (!job->to->exact) return;
    filter_down(&job->down, job->from->exact, y, row);
    filter_across(&job->across, row, job->to->exact, y);
}

static RtImage *filtered(const RtImage *image, Profile across, Profile down, int threads,
                         RtError *error) {
    Filtering job = {.from = image};
    threads = image_threads(threads);
    if (tabulate(&job.across, across, error) && tabulate(&job.down, down, error))
        job.rows = allocate_aligned((size_t)threads * (size_t)image->width, sizeof(Float4), error);
    if (job.rows) job.to = image_new_like(image, across.to, down.to, error);
    if (job.to) for_each_row(job.to, threads, filter_row, &job);
    free(job.across.spans);
    free(job.across.weights);
    free(job.down.spans);
    free(job.down.weights);
    free(job.rows);
    return job.to;
}

RtImage *filter_to_size(const RtImage *image, int width, int height, int threads, RtError *error) {
    return filtered(image, (Profile){image->width, width, 0}, (Profile){image->height, height, 0},
                    threads, error);
}

/* For a side of `length` pixels that has been filtered to `coarse`. The tents on the way there and
 * back each add a variance of a sixth of a coarse pixel. */
static Profile gaussian(double deviation, int length, int coarse) {
    double variance = pow(deviation * coarse / length, 2) - (coarse < length ? 1.0 / 3 : 0);
    return (Profile){coarse, coarse, coarse > 1 ? sqrt(variance) : 0};
}

/* A wide blur is worked out on larger pixels, so its cost does not grow with its width. */
RtImage *filter_blur(const RtImage *image, double deviation, int threads, RtError *error) {
    double size = fmax(floor(deviation / 2), 1);
    int width = (int)ceil(image->width / size), height = (int)ceil(image->height / size);
    Profile across = gaussian(deviation, image->width, width),
            down = gaussian(deviation, image->height, height);
    if (size == 1) return filtered(image, across, down, threads, error);
    RtImage *coarse = filter_to_size(image, width, height, threads, error),
            *soft = coarse ? filtered(coarse, across, down, threads, error) : NULL,
            *fine = soft ? filter_to_size(soft, image->width, image->height, threads, error) : NULL;
    rt_image_release(coarse);
    rt_image_release(soft);
    return fine;
}
