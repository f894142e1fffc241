/* From the renderer's films to a picture. */
#include "post/denoiser.h"
#include "render/renderer.h"

/* Undoes the premultiplying. The two images may be the same. */
static void straighten(RtImage *to, const RtImage *from) {
    for (size_t i = 0; i < image_area(to); i++) {
        RtPixel p = from->pixels[i];
        to->pixels[i] =
            p.a > 0 ? (RtPixel){p.r / p.a, p.g / p.a, p.b / p.a, fminf(p.a, 1)} : (RtPixel){0};
    }
}

static void attach(RtImage **place, const Film *film) {
    if (!*place && film->image) *place = rt_image_retain(film->image);
}

static RtImage *with_aovs(RtImage *picture, const RtRenderer *renderer) {
    for (int pass = 0; pass < RT_PASSES; pass++)
        if (renderer->passes >> pass & 1)
            attach(&picture->passes[pass], &renderer->aovs.films[pass]);
    attach(&picture->backdrop, &renderer->aovs.films[BACKDROP]);
    return picture;
}

static RtImage *with_effects(RtImage *picture, const RtRenderer *renderer, RtError *error) {
    if (!renderer->effects) return picture;
    RtImage *result = rt_image_apply(picture, renderer->effects, renderer->effect_options, error);
    rt_image_release(picture);
    return result;
}

/* Takes over the picture, which may be NULL after a failure. */
static RtImage *finished(RtImage *picture, const RtRenderer *renderer, RtError *error) {
    if (!picture) return NULL;
    if (renderer->film.has_alpha && renderer->backing.plate) {
        RtRegion region = renderer->film.window.region;
        picture->backdrop = plate_picture(renderer->backing.plate, region.x, region.y,
                                          picture->width, picture->height, error);
        if (!picture->backdrop) return image_if(false, picture);
    }
    return with_effects(with_aovs(picture, renderer), renderer, error);
}

static RtImage *with_backdrop(const RtRenderer *renderer, const Denoised *denoised,
                              RtError *error) {
    return backing_develop(&renderer->backing, &renderer->film, denoised, renderer->device.threads,
                           error);
}

RtImage *rt_renderer_picture(RtRenderer *renderer, RtError *error) {
    RtImage *light = renderer->film.image;
    if (renderer->film.backdrop)
        return finished(with_backdrop(renderer, NULL, error), renderer, error);
    if (!renderer->film.has_alpha) return finished(rt_image_retain(light), renderer, error);
    RtImage *picture = image_new_clear(light->width, light->height, error);
    if (picture) straighten(picture, light);
    return finished(picture, renderer, error);
}

RtImage *rt_renderer_denoise(RtRenderer *renderer, RtWatcher watcher, RtError *error) {
    if (!client_start(&renderer->denoiser, renderer->device.threads, error)) return NULL;
    Noisy noisy = {renderer->film.image,
                   aovs_finish(&renderer->aovs, PASS_GUIDE_ALBEDO, error),
                   aovs_finish(&renderer->aovs, PASS_GUIDE_NORMAL, error),
                   renderer->film.has_alpha,
                   has_catchers(&renderer->world.flat),
                   renderer->world.flat.traits & TRAIT_TRANSMISSIVE,
                   renderer->aovs.has_noisy_guides};
    RtImage *picture =
        noisy.albedo && noisy.normal ? denoise(&renderer->denoiser, noisy, watcher, error) : NULL;
    if (!picture) return NULL;
    straighten(picture, picture);
    if (!renderer->film.backdrop) return finished(picture, renderer, error);
    const FlatWorld *world = &renderer->world.flat;
    RtImage *backed = with_backdrop(
        renderer, &(Denoised){picture, noisy.albedo, world->fog || has_glow(world)}, error);
    rt_image_release(picture);
    return finished(backed, renderer, error);
}

RtImage *rt_renderer_pass(RtRenderer *renderer, RtPass pass, RtError *error) {
    return check_range("pass", pass, 0, RT_PASSES - 1, error)
               ? aovs_finish(&renderer->aovs, pass, error)
               : NULL;
}
