#include "scene/texture.h"
#include "base/memory.h"
#include "math/angle.h"
#include "math/floats.h"
#include "scene/check.h"
#include "scene/formula/formula.h"
#include "scene/texture_cache.h"
#include <stdlib.h>

Digest digest_paint(Digest earlier, RtPaint paint) {
    if (paint.texture) return digest_pair(earlier, paint.texture->digest);
    return DIGEST_NUMBERS(earlier, paint.color.x, paint.color.y, paint.color.z);
}

static double paint_brightness(RtPaint paint) {
    return paint.texture ? paint.texture->brightness
                         : (paint.color.x + paint.color.y + paint.color.z) / 3;
}

RtTexture *texture_new(TextureKind kind, double scale, const char *name, RtError *error) {
    RtTexture *texture = allocate(1, sizeof *texture, error);
    if (!texture) return NULL;
    texture->references = 1;
    texture->flat = (FlatTexture){.kind = kind,
                                  .inputs = kind == TEXTURE_IMAGE ? READS_UV : READS_POINT,
                                  .scale = (float)scale};
    texture->digest = DIGEST_NUMBERS(digest_text(0, name), scale);
    return texture;
}

static void set_cell(RtTexture *checker, int cell, RtPaint paint) {
    checker->cells[cell] = texture_retain(paint.texture);
    checker->flat.cells[cell] = paint_map(paint);
    checker->flat.inputs |= paint_inputs(paint);
    if (!paint.texture) write_floats(checker->flat.colors[cell], paint.color);
    if (paint.texture && paint.texture->nesting >= checker->nesting)
        checker->nesting = paint.texture->nesting + 1;
    checker->brightness += paint_brightness(paint) / 2;
    checker->digest = digest_paint(checker->digest, paint);
}

RtTexture *rt_checker(double size, RtPaint even, RtPaint odd, RtError *error) {
    if (!check_range("size", size, 1e-30, 1e30, error) ||
        !(even.texture || check_radiance("even", even.color, error)) ||
        !(odd.texture || check_radiance("odd", odd.color, error)))
        return NULL;
    RtTexture *checker = texture_new(TEXTURE_CHECKER, 1 / size, "checker", error);
    if (!checker) return NULL;
    set_cell(checker, 0, even);
    set_cell(checker, 1, odd);
    if (checker->nesting < RT_MAX_TEXTURE_NESTING) return checker;
    rt_texture_release(checker);
    error_set(error, "checkers are nested too deeply: the limit is %d", RT_MAX_TEXTURE_NESTING);
    return NULL;
}

RtTexture *rt_marble(double scale, RtError *error) {
    if (!check_range("scale", scale, -1e30, 1e30, error)) return NULL;
    RtTexture *texture = texture_new(TEXTURE_NOISE, scale, "marble", error);
    if (texture) texture->brightness = 0.5;
    return texture;
}

/* Where a formula will be looked up is not known, so it is tried near the origin and farther out.
 * If that finds no light, there may still be some elsewhere. */
static bool guess_brightness(const RtFormula *formula, double *brightness, RtError *error) {
    enum { TRIES = 32 };
    double sum = 0;
    for (int i = 0; i < TRIES; i++) {
        RtVec3 n = spiral_direction(i, TRIES), p = rt_scale(n, (1 << i % 4) / 2.0), color;
        double u = fmod(GOLDEN_ANGLE * i / (2 * M_PI), 1), v = (n.y + 1) / 2;
        const double inputs[RT_INPUTS] = {p.x, p.y, p.z, n.x, n.y, n.z, u, v};
        if (!rt_formula_evaluate(formula, inputs, &color, error)) return false;
        sum += (double)(tamed((float)color.x) + tamed((float)color.y) + tamed((float)color.z));
    }
    *brightness = !formula->tape.inputs ? sum / (3 * TRIES)
                  : sum > 0             ? fmax(sum / (3 * TRIES), 1e-3)
                                        : 1;
    return true;
}

RtTexture *rt_formula_texture(RtFormula *formula, RtError *error) {
    double brightness;
    if (!guess_brightness(formula, &brightness, error)) return NULL;
    RtTexture *texture = texture_new(TEXTURE_FORMULA, 0, "formula", error);
    if (!texture) return NULL;
    texture->formula = formula_retain(formula);
    texture->flat.tape = &formula->tape;
    texture->flat.inputs = formula->tape.inputs;
    texture->brightness = brightness;
    texture->digest = digest_pair(texture->digest, formula->digest);
    return texture;
}

static size_t pixel_size(Pixels pixels) {
    return pixels.bytes ? 4 : pixels.image ? sizeof(RtPixel) : 0;
}

size_t rt_texture_bytes(const RtTexture *texture) {
    if (texture->formula) return formula_bytes(texture->formula);
    size_t pixel = pixel_size(texture->numbers) + pixel_size(texture->colors);
    return pixel * texture->flat.image.width * texture->flat.image.height;
}

RtTexture *texture_retain(RtTexture *texture) {
    if (texture) references_add(&texture->references);
    return texture;
}

static void release_pixels(Pixels pixels) {
    rt_image_release(pixels.image);
    free(pixels.bytes);
}

void rt_texture_release(RtTexture *texture) {
    if (!texture || !references_drop(&texture->references)) return;
    texture_cache_remove(texture);
    rt_texture_release(texture->cells[0]);
    rt_texture_release(texture->cells[1]);
    rt_texture_release(texture->viewed);
    release_pixels(texture->numbers);
    release_pixels(texture->colors);
    rt_formula_release(texture->formula);
    free(texture);
}
