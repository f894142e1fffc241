#include "scene/sky.h"
#include "base/memory.h"
#include "scene/check.h"
#include "scene/formula/formula.h"
#include "scene/shape.h"
#include <stdlib.h>

RtSky *rt_sky_gradient(RtVec3 bottom, RtVec3 top, RtError *error) {
    if (!check_radiance("bottom", bottom, error) || !check_radiance("top", top, error)) return NULL;
    RtSky *sky = allocate(1, sizeof *sky, error);
    if (sky) *sky = (RtSky){.references = 1, .bottom = bottom, .top = top, .strength = 1};
    return sky;
}

RtSky *rt_sky_plain(RtVec3 background, RtError *error) {
    if (!check_radiance("background", background, error)) return NULL;
    return rt_sky_gradient(background, background, error);
}

RtSky *rt_sky_formula(RtFormula *formula, RtError *error) {
    RtSky *sky = rt_sky_plain(rt_splat(0), error);
    if (!sky) return NULL;
    sky->formula = formula_retain(formula);
    sky->source = formula->digest;
    return sky;
}

/* An infinite value is one that overflowed its file, as a sun does in half floats. It becomes the
 * brightest of the others, since any greater one could drown the whole picture. */
static void tame_pixels(RtImage *image) {
    float *values = &image->pixels->r, most = 0;
    size_t count = 4 * image_area(image);
    for (size_t i = 0; i < count; i++) {
        if (i % 4 == 3 || !(values[i] > 0)) values[i] = 0;
        if (values[i] > most && values[i] <= MOST_RADIANCE) most = values[i];
    }
    for (size_t i = 0; i < count; i++) values[i] = values[i] > most ? most : values[i];
}

/* Takes over the image, which nothing else may hold. */
static RtSky *sky_of_pixels(RtImage *image, RtError *error) {
    RtSky *sky = image ? rt_sky_plain(rt_splat(0), error) : NULL;
    if (!sky) {
        rt_image_release(image);
        return NULL;
    }
    tame_pixels(image);
    sky->image = image;
    sky->source = digest_bytes(DIGEST_NUMBERS(digest_text(0, "sky"), image->width), image->pixels,
                               image_area(image) * sizeof(RtPixel));
    return sky;
}

RtSky *rt_sky_image(const RtImage *image, RtError *error) {
    RtImage *copy = rt_image_new(image->width, image->height, error);
    if (copy) rt_image_paste(copy, image, 0, 0);
    return sky_of_pixels(copy, error);
}

RtSky *rt_sky_file(const char *path, RtError *error) {
    return sky_of_pixels(rt_image_load(path, false, error), error);
}

static RtSky *copy_of(const RtSky *sky, RtError *error) {
    RtSky *copy = rt_sky_gradient(sky->bottom, sky->top, error);
    if (!copy) return NULL;
    copy->formula = formula_retain(sky->formula);
    copy->image = sky->image ? rt_image_retain(sky->image) : NULL;
    copy->source = sky->source;
    copy->degrees = sky->degrees;
    copy->strength = sky->strength;
    copy->backdrop = rt_sky_retain(sky->backdrop);
    copy->lamps = rt_shape_retain(sky->lamps);
    return copy;
}

RtSky *rt_sky_adjusted(const RtSky *sky, double degrees, double strength, RtError *error) {
    if (!sky->image) {
        error_set(error, "this sky is not made from an image");
        return NULL;
    }
    if (!check_range("rotate", degrees, -1e15, 1e15, error) ||
        !check_range("strength", strength, 0, 1e12, error))
        return NULL;
    RtSky *adjusted = copy_of(sky, error);
    if (!adjusted) return NULL;
    adjusted->degrees = degrees;
    adjusted->strength = strength;
    return adjusted;
}

RtSky *rt_sky_with_backdrop(const RtSky *sky, RtVec3 backdrop, RtError *error) {
    if (!check_radiance("backdrop", backdrop, error)) return NULL;
    RtSky *copy = copy_of(sky, error);
    if (!copy) return NULL;
    rt_sky_release(copy->backdrop);
    copy->backdrop = rt_sky_plain(backdrop, error);
    if (copy->backdrop) return copy;
    rt_sky_release(copy);
    return NULL;
}

RtSky *rt_sky_with_lamps(const RtSky *sky, RtShape *lamps, RtError *error) {
    RtSky *copy = copy_of(sky, error);
    if (!copy) return NULL;
    rt_shape_release(copy->lamps);
    copy->lamps = rt_shape_retain(lamps);
    return copy;
}

size_t rt_sky_bytes(const RtSky *sky) {
    return sky->image ? image_area(sky->image) * sizeof(RtPixel) : 0;
}

static Digest digest_gradient(Digest earlier, RtVec3 bottom, RtVec3 top) {
    return DIGEST_NUMBERS(DIGEST_NUMBERS(earlier, bottom.x, bottom.y, bottom.z), top.x, top.y,
                          top.z);
}

Digest digest_sky(Digest earlier, const RtSky *sky) {
    if (!sky) return digest_gradient(earlier, RT_SKY_BOTTOM, RT_SKY_TOP);
    Digest digest = sky->formula || sky->image ? digest_pair(earlier, sky->source)
                                               : digest_gradient(earlier, sky->bottom, sky->top);
    if (sky->image) digest = DIGEST_NUMBERS(digest, sky->degrees, sky->strength);
    if (sky->lamps) digest = digest_pair(digest, sky->lamps->digest);
    return sky->backdrop ? digest_sky(digest, sky->backdrop) : digest;
}

RtSky *rt_sky_retain(RtSky *sky) {
    if (sky) references_add(&sky->references);
    return sky;
}

void rt_sky_release(RtSky *sky) {
    if (!sky || !references_drop(&sky->references)) return;
    rt_formula_release(sky->formula);
    rt_image_release(sky->image);
    rt_sky_release(sky->backdrop);
    rt_shape_release(sky->lamps);
    free(sky);
}
