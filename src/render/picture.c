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

RtImage *rt_renderer_picture(RtRenderer *renderer, RtError *error) {
    RtImage *light = renderer->film.image;
    if (!renderer->film.has_alpha) return with_aovs(rt_image_retain(light), renderer);
    RtImage *picture = image_new_clear(light->width, light->height, error);
    if (!picture) return NULL;
    straighten(picture, light);
    return with_aovs(picture, renderer);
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
    return with_aovs(picture, renderer);
}

RtImage *rt_renderer_pass(RtRenderer *renderer, RtPass pass, RtError *error) {
    return check_range("pass", pass, 0, RT_PASSES - 1, error)
               ? aovs_finish(&renderer->aovs, pass, error)
               : NULL;
}
