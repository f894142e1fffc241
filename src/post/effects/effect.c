#include "post/effects/effect.h"
#include "base/memory.h"
#include "scene/check.h"
#include "scene/formula/formula.h"
#include <stdlib.h>

static RtEffect *effect_new(size_t room, RtError *error) {
    RtEffect *effect = allocate(1, sizeof *effect + room * sizeof(EffectStep), error);
    if (effect) effect->references = 1;
    return effect;
}

static void add_step(RtEffect *effect, EffectStep step) {
    overlay_retain(&step.overlay);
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

static bool check_place(double x, double y, RtError *error) {
    return check_range("x", x, -FARTHEST_OVERLAY, FARTHEST_OVERLAY, error) &&
           check_range("y", y, -FARTHEST_OVERLAY, FARTHEST_OVERLAY, error);
}

/* Takes over the overlay. */
static RtEffect *with_overlay(bool is_made, const Overlay *overlay, RtError *error) {
    RtEffect *effect = is_made ? effect_of((EffectStep){EFFECT_OVERLAY, .overlay = *overlay,
                                                        .source = image_digest(overlay->image)},
                                           error)
                               : NULL;
    overlay_release(overlay);
    return effect;
}

RtEffect *rt_effect_overlay(const RtImage *image, int x, int y, RtError *error) {
    Overlay overlay = {0};
    bool is_made = check_place(x, y, error) && overlay_of_image(&overlay, image, x, y, error);
    return with_overlay(is_made, &overlay, error);
}

RtEffect *rt_effect_outline(RtOutline *outline, RtVec3 color, double x, double y, RtError *error) {
    Overlay overlay = {0};
    bool is_made = check_radiance("color", color, error) && check_place(x, y, error) &&
                   overlay_of_outline(&overlay, outline, color, rt_vec3(x, y, 0), error);
    return with_overlay(is_made, &overlay, error);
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
                                 step->overlay.x, step->overlay.y,
                                 step->kind == EFFECT_GRAIN ? number : 0);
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
        overlay_release(&effect->steps[i].overlay);
        rt_formula_release(effect->steps[i].formula);
    }
    free(effect);
}
