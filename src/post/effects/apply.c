/* Takes an image through an effect's steps. */
#include "base/error.h"
#include "image/filter.h"
#include "post/effects/effect.h"
#include "post/effects/steps.h"
#include <math.h>

/* Takes over the image, and returns it or its successor. */
static RtImage *take_step(RtImage *image, const EffectStep *step, const RtEffectOptions *options,
                          RtError *error) {
    switch (step->kind) {
    case EFFECT_BLOOM: return image_if(add_bloom(image, step->amount, options, error), image);
    case EFFECT_VIGNETTE: add_vignette(image, step->amount, options); return image;
    case EFFECT_GRAIN: add_grain(image, step->amount, step->source, options); return image;
    case EFFECT_OVERLAY: return image_if(add_overlay(image, &step->overlay, options, error), image);
    case EFFECT_FORMULA:
        return image_if(apply_formula(image, step->formula, options, error), image);
    case EFFECT_BLUR: break;
    }
    RtImage *blurred =
        filter_blur(image, fmin(step->amount / options->coarseness, RT_MAX_IMAGE_SIDE),
                    options->threads, error);
    rt_image_release(image);
    return blurred;
}

/* An overlay lies on a transparent picture, so the backdrop behind that needs none. */
static RtImage *take_steps(const RtImage *image, const RtEffect *effect, bool with_overlays,
                           const RtEffectOptions *options, RtError *error) {
    RtImage *result = premultiplied(image, options->threads, error);
    for (size_t i = 0; result && i < effect->count; i++)
        if (with_overlays || effect->steps[i].kind != EFFECT_OVERLAY)
            result = take_step(result, &effect->steps[i], options, error);
    if (result) straighten(result, options->threads);
    return result;
}

static bool fill_in(RtEffectOptions *options, const RtImage *image, RtError *error) {
    if (options->width == 0) options->width = image->width;
    if (options->height == 0) options->height = image->height;
    if (options->coarseness == 0) options->coarseness = 1;
    return rt_image_check_size(options->width, options->height, error) &&
           check_range("x", options->x, 0, options->width - image->width, error) &&
           check_range("y", options->y, 0, options->height - image->height, error) &&
           check_range("coarseness", options->coarseness, 1.0 / RT_MAX_IMAGE_SIDE,
                       RT_MAX_IMAGE_SIDE, error) &&
           check_range("threads", options->threads, 0, RT_MAX_THREADS, error);
}

RtImage *rt_image_apply(const RtImage *image, const RtEffect *effect, RtEffectOptions options,
                        RtError *error) {
    if (!fill_in(&options, image, error)) return NULL;
    options.threads = image_threads(options.threads);
    RtImage *result = take_steps(image, effect, true, &options, error);
    for (int pass = 0; result && pass < RT_PASSES; pass++)
        if (image->passes[pass]) result->passes[pass] = rt_image_retain(image->passes[pass]);
    if (!result || !image->backdrop) return result;
    result->backdrop = take_steps(image->backdrop, effect, false, &options, error);
    return image_if(result->backdrop, result);
}
