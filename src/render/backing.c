#include "render/backing.h"
#include "image/rows.h"
#include "math/floats.h"
#include "scene/sky.h"

/* What a film's sums may be off by, as a share. */
#define ROUNDING 1e-4F

/* A shadow that takes less than this share has less noise than the denoiser would leave in it. */
#define FAINT 0.03F

/* The denoiser's pixels go by their neighbours within this many rows and columns. */
enum { REACH = 2 };

static RtVec3 mean_of(const RtImage *image) {
    RtVec3 sum = {0};
    for (size_t i = 0; i < image_area(image); i++)
        sum = rt_add(sum, read_floats((const float *)&image->pixels[i]));
    return rt_scale(sum, 1 / (double)image_area(image));
}

static bool fit_plate(Backing *backing, const RtBackdrop *backdrop, const RtFrame *frame,
                      int threads, RtError *error) {
    Digest source = DIGEST_NUMBERS(backdrop->digest, frame->width, frame->height);
    if (backing->plate && backing->source == source) return true;
    backing_free(backing);
    backing->plate = backdrop_plate(backdrop, frame->width, frame->height, threads, error);
    if (!backing->plate) return false;
    backing->source = source;
    backing->mean = mean_of(backing->plate);
    return true;
}

bool backing_attach(Backing *backing, const RtFrame *frame, int threads, FlatView *view,
                    RtError *error) {
    if (!has_backdrop(frame)) {
        backing_free(backing);
        return true;
    }
    RtBackdrop *backdrop = frame->backdrop
                               ? rt_backdrop_retain(frame->backdrop)
                               : rt_backdrop_color(frame->background->backdrop->top, error);
    bool ok = backdrop && fit_plate(backing, backdrop, frame, threads, error);
    rt_backdrop_release(backdrop);
    if (!ok) return false;
    backing->gain = exp2(frame->display.exposure);
    view->backdrop = (FlatSky){0};
    write_floats(view->backdrop.middle, rt_scale(backing->mean, 1 / backing->gain));
    const RtImage *plate = backing->plate;
    view->plate = (FlatPlate){frame->transparent ? NULL : &plate->pixels->r, (uint32_t)plate->width,
                              (uint32_t)plate->height, (float)(1 / backing->gain),
                              .shows_in_glass = frame->backdrop != NULL};
    return true;
}

void backing_free(Backing *backing) {
    rt_image_release(backing->plate);
    *backing = (Backing){0};
}

typedef struct {
    const Backing *backing;
    const Film *film;
    const Denoised *denoised;
    RtImage *picture;
} Development;

static bool nearly_equal(Float4 a, Float4 b) {
    Int4 differ = float4_max(a - b, b - a) > ROUNDING * float4_max(a, b);
    return !(differ[0] | differ[1] | differ[2]);
}

static Float4 plate_at(const Development *job, int x, int y) {
    uint32_t pixel = window_to_frame(&job->film->window, (uint32_t)y << 16 | (uint32_t)x);
    return load_pixel(plate_pixel(job->backing->plate, (int)(pixel & 0xFFFF), (int)(pixel >> 16)));
}

static float count_at(const Development *job, int x, int y) {
    return job->film->backdrop[image_index(job->film->image, x, y)];
}

static Float4 exposed_at(const Development *job, const RtImage *image, int x, int y) {
    return load_pixel(&image->pixels[image_index(image, x, y)]) * (float)job->backing->gain;
}

/* Whether all of a pixel's paths brought the backdrop whole, and nothing else. */
static bool is_bare(const Development *job, int x, int y) {
    const RtImage *film = job->film->image;
    return fabsf(count_at(job, x, y) - 1) < ROUNDING &&
           nearly_equal(exposed_at(job, film, x, y), plate_at(job, x, y));
}

/* Whether it has only the backdrop, with at most a faint shadow on it and around it. */
static bool needs_no_denoising(const Development *job, int x, int y) {
    const RtImage *film = job->film->image;
    if (!nearly_equal(exposed_at(job, film, x, y), count_at(job, x, y) * plate_at(job, x, y)))
        return false;
    for (int row = y > REACH ? y - REACH : 0; row <= y + REACH && row < film->height; row++)
        for (int column = x > REACH ? x - REACH : 0; column <= x + REACH && column < film->width;
             column++)
            if (fabsf(count_at(job, column, row) - 1) > FAINT) return false;
    return true;
}

/* The film's own count would bring the noise back. So it is the guide's, in the shade that lies
 * around the pixel. */
static float denoised_count(const Development *job, int x, int y) {
    const RtImage *film = job->film->image, *guide = job->denoised->guide;
    float open = guide->pixels[image_index(guide, x, y)].a, brought = 0, in_view = 0;
    if (open == 0) return 0;
    if (open > 1 - ROUNDING && !job->denoised->has_fog) return 1e6F;
    for (int row = y > REACH ? y - REACH : 0; row <= y + REACH && row < film->height; row++)
        for (int column = x > REACH ? x - REACH : 0; column <= x + REACH && column < film->width;
             column++) {
            brought += count_at(job, column, row);
            in_view += guide->pixels[image_index(guide, column, row)].a;
        }
    return open * brought / in_view;
}

static void develop_pixel(const Development *job, int x, int y) {
    size_t i = image_index(job->picture, x, y);
    bool is_denoised = job->denoised && !needs_no_denoising(job, x, y);
    const RtImage *source = is_denoised ? job->denoised->colors : job->film->image;
    Float4 plate = plate_at(job, x, y), exact = with_alpha(plate, 1), light = {0};
    if (is_denoised || !is_bare(job, x, y)) {
        float count = is_denoised ? denoised_count(job, x, y) : count_at(job, x, y),
              gain = (float)job->backing->gain;
        Float4 all = exposed_at(job, source, x, y);
        exact = with_alpha(float4_min(all, count * plate), fminf(count, 1));
        if (count > 0 && nearly_equal(exact, all))
            exact = with_alpha(all, 1); /* a shadow's share is the backdrop's too */
        else
            light = float4_max(load_pixel(&source->pixels[i]) - exact / gain, (Float4){0});
    }
    store_pixel(&job->picture->pixels[i], with_alpha(light + exact, 1));
    store_pixel(&job->picture->exact->pixels[i], exact);
}

static void develop_row(const void *context, int y, int worker) {
    (void)worker;
    const Development *job = context;
    for (int x = 0; x < job->picture->width; x++) develop_pixel(job, x, y);
}

RtImage *backing_develop(const Backing *backing, const Film *film, const Denoised *denoised,
                         int threads, RtError *error) {
    RtImage *picture = image_new_clear(film->image->width, film->image->height, error);
    if (!picture || !rt_image_add_exact(picture, error)) return image_if(false, picture);
    for_each_row(picture, threads, develop_row, &(Development){backing, film, denoised, picture});
    return picture;
}
