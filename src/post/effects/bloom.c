/* Bloom, from a pyramid of ever smaller copies of the light. Each octave of width gets the same
 * share, so a glow falls off with the square of the distance, as a lens's does. */
#include "image/filter.h"
#include "post/effects/steps.h"

/* The coarsest copy of a frame has at least so many pixels along its shorter side. */
enum { COARSEST = 12 };

typedef struct {
    RtImage *to;
    const RtImage *from;
    float share;
} Mix;

static Float4 light_at(const RtImage *image, size_t i) {
    Float4 all = load_pixel(&image->pixels[i]);
    return image->exact ? all - load_pixel(&image->exact->pixels[i]) : all;
}

static void keep_light_of_row(const void *context, int y, int worker) {
    (void)worker;
    RtImage *image = ((const Mix *)context)->to;
    for (size_t i = image_index(image, 0, y); i < image_index(image, 0, y + 1); i++)
        store_pixel(&image->pixels[i], light_at(image, i));
}

static void mix_row(const void *context, int y, int worker) {
    (void)worker;
    const Mix *mix = context;
    for (size_t i = image_index(mix->to, 0, y); i < image_index(mix->to, 0, y + 1); i++)
        store_pixel(&mix->to->pixels[i], (1 - mix->share) * load_pixel(&mix->to->pixels[i]) +
                                             mix->share * load_pixel(&mix->from->pixels[i]));
}

/* Without the exact colours. */
static RtImage *halved_light(const RtImage *image, int threads, RtError *error) {
    RtImage *half =
        filter_to_size(image, (image->width + 1) / 2, (image->height + 1) / 2, threads, error);
    if (!half || !half->exact) return half;
    for_each_row(half, threads, keep_light_of_row, &(Mix){.to = half});
    rt_image_release(half->exact);
    half->exact = NULL;
    return half;
}

/* The mean of so many ever wider blurs of the image's light. */
static RtImage *glow_of(const RtImage *image, int octaves, int threads, RtError *error) {
    RtImage *half = halved_light(image, threads, error),
            *soft = half ? filter_blur(half, 0.8, threads, error) : NULL;
    rt_image_release(half);
    if (soft && octaves > 1) {
        RtImage *wider = glow_of(soft, octaves - 1, threads, error);
        if (wider)
            for_each_row(soft, threads, mix_row, &(Mix){soft, wider, 1 - 1 / (float)octaves});
        soft = image_if(wider, soft);
        rt_image_release(wider);
    }
    RtImage *glow = soft ? filter_to_size(soft, image->width, image->height, threads, error) : NULL;
    rt_image_release(soft);
    return glow;
}

/* A glow hides nothing, but there is no colour without alpha, so it gets the least that holds it.
 */
static void glow_row(const void *context, int y, int worker) {
    (void)worker;
    const Mix *mix = context;
    RtImage *image = mix->to;
    for (size_t i = image_index(image, 0, y); i < image_index(image, 0, y + 1); i++) {
        Float4 all = load_pixel(&image->pixels[i]),
               glow = mix->share * load_pixel(&mix->from->pixels[i]);
        float held = brightest_channel(glow), alpha = all[3];
        if (held > 0) alpha += (1 - alpha) * (held < 1 ? held : 1);
        store_pixel(&image->pixels[i],
                    with_alpha(all - mix->share * light_at(image, i) + glow, alpha));
    }
}

bool add_bloom(RtImage *image, double strength, const RtEffectOptions *options, RtError *error) {
    int side = options->width < options->height ? options->width : options->height, octaves = 1;
    while (side >> (octaves + 1) >= COARSEST) octaves++;
    RtImage *glow = glow_of(image, octaves, options->threads, error);
    if (!glow) return false;
    for_each_row(image, options->threads, glow_row, &(Mix){image, glow, (float)strength});
    rt_image_release(glow);
    return true;
}
