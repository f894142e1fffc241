#include "post/effects/effect.h"
#include "base/memory.h"
#include "image/premultiplied.h"
#include "outline/raster.h"
#include "scene/check.h"
#include "scene/formula/formula.h"
#include <stdlib.h>

enum { FARTHEST = 1000000000 }; /* that an overlay may be, in pixels */

static RtEffect *effect_new(size_t room, RtError *error) {
    RtEffect *effect = allocate(1, sizeof *effect + room * sizeof(EffectStep), error);
    if (effect) effect->references = 1;
    return effect;
}

static void add_step(RtEffect *effect, EffectStep step) {
    if (step.image) rt_image_retain(step.image);
    formula_retain(step.formula);
    effect->steps[effect->count++] = step;
}

static RtEffect *effect_of(EffectStep step, RtError *error) {
    RtEffect *effect = effect_new(1, error);
    if (effect) add_step(effect, step);
    return effect;
}

static RtEffect *with_strength(EffectKind kind, double strength, Digest seed, RtError *error) {
    return check_range("strength", strength, 0, 1, error)
               ? effect_of((EffectStep){kind, strength, .source = seed}, error)
               : NULL;
}

RtEffect *rt_effect_bloom(double strength, RtError *error) {
    return with_strength(EFFECT_BLOOM, strength, 0, error);
}

RtEffect *rt_effect_vignette(double strength, RtError *error) {
    return with_strength(EFFECT_VIGNETTE, strength, 0, error);
}

RtEffect *rt_effect_grain(double strength, int64_t seed, RtError *error) {
    return with_strength(EFFECT_GRAIN, strength, (Digest)seed, error);
}

RtEffect *rt_effect_blur(double pixels, RtError *error) {
    return check_range("pixels", pixels, 0, RT_MAX_IMAGE_SIDE, error)
               ? effect_of((EffectStep){EFFECT_BLUR, .amount = pixels}, error)
               : NULL;
}

RtEffect *rt_effect_overlay(const RtImage *image, int x, int y, RtError *error) {
    if (!check_range("x", x, -FARTHEST, FARTHEST, error) ||
        !check_range("y", y, -FARTHEST, FARTHEST, error))
        return NULL;
    RtImage *copy = premultiplied(image, 1, error);
    RtEffect *effect = NULL;
    if (copy && rt_image_add_exact(copy, error)) {
        memcpy(copy->exact->pixels, copy->pixels, image_area(copy) * sizeof(RtPixel));
        effect = effect_of((EffectStep){EFFECT_OVERLAY, .x = x, .y = y, .image = copy,
                                        .source = image_digest(copy)},
                           error);
    }
    rt_image_release(copy);
    return effect;
}

RtEffect *rt_effect_outline(const RtOutline *outline, RtVec3 color, double x, double y,
                            RtError *error) {
    if (!check_radiance("color", color, error) ||
        !check_range("x", x, -FARTHEST, FARTHEST, error) ||
        !check_range("y", y, -FARTHEST, FARTHEST, error))
        return NULL;
    int left = 0, top = 0;
    RtImage *image = outline_rasterize(outline, color, (Point){x, y}, &left, &top, error);
    RtEffect *effect = image ? rt_effect_overlay(image, left, top, error) : NULL;
    rt_image_release(image);
    return effect;
}

RtEffect *rt_effect_formula(RtFormula *formula, RtError *error) {
    return effect_of((EffectStep){EFFECT_FORMULA, .formula = formula, .source = formula->digest},
                     error);
}

RtEffect *rt_effect_chain(RtEffect *const *effects, size_t count, RtError *error) {
    enum { MOST_STEPS = 10000 };
    size_t steps = 0;
    for (size_t i = 0; i < count; i++) steps += effects[i]->count;
    if (steps > MOST_STEPS) {
        error_set(error, "%zu effects are too many: the limit is %d", steps, MOST_STEPS);
        return NULL;
    }
    RtEffect *chain = effect_new(steps, error);
    for (size_t i = 0; chain && i < count; i++)
        for (size_t j = 0; j < effects[i]->count; j++) add_step(chain, effects[i]->steps[j]);
    return chain;
}

Digest digest_effect(Digest earlier, const RtEffect *effect, int number) {
    for (size_t i = 0; effect && i < effect->count; i++) {
        const EffectStep *step = &effect->steps[i];
        earlier = DIGEST_NUMBERS(digest_pair(earlier, step->source), step->kind, step->amount,
                                 step->x, step->y, step->kind == EFFECT_GRAIN ? number : 0);
    }
    return earlier;
}

RtEffect *rt_effect_retain(RtEffect *effect) {
    if (effect) references_add(&effect->references);
    return effect;
}

void rt_effect_release(RtEffect *effect) {
    if (!effect || !references_drop(&effect->references)) return;
    for (size_t i = 0; i < effect->count; i++) {
        rt_image_release(effect->steps[i].image);
        rt_formula_release(effect->steps[i].formula);
    }
    free(effect);
}
