#include "post/denoiser.h"
#include "post/bleed.h"
#include <math.h>

/* Alpha has no noise where it is all 0 or all 1 within this many rows and columns. */
enum { REACH = 2 };

static bool is_settled(const RtImage *image, int x, int y) {
    float alpha = image->pixels[image_index(image, x, y)].a;
    if (alpha > 0 && alpha < 1) return false;
    for (int row = y > REACH ? y - REACH : 0; row <= y + REACH && row < image->height; row++)
        for (int column = x > REACH ? x - REACH : 0; column <= x + REACH && column < image->width;
             column++)
            if (image->pixels[image_index(image, column, row)].a != alpha) return false;
    return true;
}

static RtImage *alpha_as_grey(const RtImage *image, RtError *error) {
    RtImage *grey = image_new_clear(image->width, image->height, error);
    for (size_t i = 0; grey && i < image_area(image); i++) {
        float alpha = image->pixels[i].a;
        grey->pixels[i] = (RtPixel){alpha, alpha, alpha, 1};
    }
    return grey;
}

/* The filter never gives quite 0 or 1, so those stay as they were in `image`. */
static float alpha_from(const RtImage *filtered, const RtImage *image, int x, int y) {
    size_t i = image_index(image, x, y);
    RtPixel p = filtered->pixels[i];
    return is_settled(image, x, y) ? image->pixels[i].a : fminf((p.r + p.g + p.b) / 3, 1);
}

/* With a plain albedo, or textures would print through. */
static RtImage *filtered_alpha(Client *client, Noisy noisy, RtWatcher watcher, RtError *error) {
    const RtImage *light = noisy.light;
    RtImage *grey = alpha_as_grey(light, error),
            *plain = grey ? image_new_clear(light->width, light->height, error) : NULL;
    for (size_t i = 0; plain && i < image_area(light); i++)
        plain->pixels[i] = (RtPixel){0.5F, 0.5F, 0.5F, 1};
    const RtImage *inputs[] = {grey, plain, noisy.normal};
    RtImage *filtered = plain ? client_filter(client, INPUT_COLOR, inputs, watcher, error) : NULL;
    rt_image_release(grey);
    rt_image_release(plain);
    return filtered;
}

/* For where that is not the share that things cover. */
static bool take_light_alpha(Client *client, Noisy noisy, RtWatcher watcher, RtImage *clean,
                             RtError *error) {
    const RtImage *light = noisy.light;
    RtImage *filtered = filtered_alpha(client, noisy, watcher, error);
    if (!filtered) return false;
    for (int y = 0; y < light->height; y++)
        for (int x = 0; x < light->width; x++) {
            float *alpha = &clean->pixels[image_index(light, x, y)].a;
            *alpha = fmaxf(noisy.has_glass ? 0 : *alpha, alpha_from(filtered, light, x, y));
        }
    rt_image_release(filtered);
    return true;
}

/* The light is divided by the coverage that its own samples found, which has the same noise. That
 * is its alpha, less the shadows' part. */
static RtImage *bled_light(Noisy noisy, const RtImage *clean, RtError *error) {
    RtImage *found = image_new_clear(clean->width, clean->height, error);
    if (!found) return NULL;
    for (size_t i = 0; i < image_area(found); i++)
        if (clean->pixels[i].a > 0)
            found->pixels[i].a =
                noisy.light->pixels[i].a * noisy.albedo->pixels[i].a / clean->pixels[i].a;
    RtImage *bled = bled_outward(noisy.light, found, error);
    rt_image_release(found);
    return bled;
}

/* The colour of what covers a pixel is filtered alone. `clean` has its alpha already. */
static bool add_colors(Client *client, Noisy noisy, RtWatcher watcher, RtImage *clean,
                       RtError *error) {
    RtImage *bled[INPUTS] = {bled_light(noisy, clean, error),
                             bled_outward(noisy.albedo, noisy.albedo, error),
                             bled_outward(noisy.normal, noisy.albedo, error)};
    RtImage *filtered =
        bled[0] && bled[1] && bled[2]
            ? client_filter(client, INPUT_COLOR, (const RtImage *const *)bled, watcher, error)
            : NULL;
    for (int i = 0; i < INPUTS; i++) rt_image_release(bled[i]);
    if (!filtered) return false;
    for (size_t i = 0; i < image_area(clean); i++) {
        RtPixel p = filtered->pixels[i];
        float share = noisy.albedo->pixels[i].a;
        clean->pixels[i] = (RtPixel){share * p.r, share * p.g, share * p.b, clean->pixels[i].a};
    }
    rt_image_release(filtered);
    return true;
}

static RtImage *with_clean_guides(Client *client, Noisy noisy, RtWatcher watcher, RtError *error) {
    const RtImage *inputs[] = {noisy.light, noisy.albedo, noisy.normal};
    if (!noisy.is_transparent) return client_filter(client, INPUT_COLOR, inputs, watcher, error);
    RtImage *clean = image_new_clear(noisy.light->width, noisy.light->height, error);
    if (!clean) return NULL;
    for (size_t i = 0; i < image_area(clean); i++) clean->pixels[i].a = noisy.albedo->pixels[i].a;
    if ((!(noisy.has_shadows || noisy.has_glass) ||
         take_light_alpha(client, noisy, watcher, clean, error)) &&
        add_colors(client, noisy, watcher, clean, error))
        return clean;
    rt_image_release(clean);
    return NULL;
}

/* Takes over `guide`, which may be NULL after a failure. */
static RtImage *filtered_alone(Client *client, Input input, RtImage *guide, RtWatcher watcher,
                               RtError *error) {
    const RtImage *inputs[INPUTS] = {NULL, guide, guide};
    RtImage *filtered = guide ? client_filter(client, input, inputs, watcher, error) : NULL;
    rt_image_release(guide);
    return filtered;
}

static RtImage *prefiltered(Client *client, Noisy noisy, Input input, RtWatcher watcher,
                            RtError *error) {
    const RtImage *guide = input == INPUT_ALBEDO ? noisy.albedo : noisy.normal;
    return filtered_alone(client, input,
                          noisy.is_transparent ? bled_outward(guide, noisy.albedo, error)
                                               : rt_image_retain((RtImage *)guide),
                          watcher, error);
}

/* Multiplies the prefiltered guides by the coverage, which is filtered as an albedo is. */
static bool premultiply(Client *client, Noisy noisy, RtImage *guides[2], RtWatcher watcher,
                        RtError *error) {
    RtImage *coverage =
        filtered_alone(client, INPUT_ALBEDO, alpha_as_grey(noisy.albedo, error), watcher, error);
    if (!coverage) return false;
    for (int y = 0; y < coverage->height; y++)
        for (int x = 0; x < coverage->width; x++) {
            float alpha = alpha_from(coverage, noisy.albedo, x, y);
            for (int i = 0; i < 2; i++) {
                RtPixel *p = &guides[i]->pixels[image_index(coverage, x, y)];
                *p = (RtPixel){alpha * p->r, alpha * p->g, alpha * p->b, alpha};
            }
        }
    rt_image_release(coverage);
    return true;
}

/* The filter takes all that is in its guides for detail, so noisy ones are prefiltered, as its
 * manual advises. */
RtImage *denoise(Client *client, Noisy noisy, RtWatcher watcher, RtError *error) {
    if (!noisy.has_noisy_guides) return with_clean_guides(client, noisy, watcher, error);
    RtImage *guides[2] = {prefiltered(client, noisy, INPUT_ALBEDO, watcher, error)};
    if (guides[0]) guides[1] = prefiltered(client, noisy, INPUT_NORMAL, watcher, error);
    bool ok =
        guides[1] && (!noisy.is_transparent || premultiply(client, noisy, guides, watcher, error));
    noisy.albedo = guides[0];
    noisy.normal = guides[1];
    RtImage *clean = ok ? with_clean_guides(client, noisy, watcher, error) : NULL;
    for (int i = 0; i < 2; i++) rt_image_release(guides[i]);
    return clean;
}
