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

/* Alpha as a grey picture, with a plain albedo, or textures would print through. */
static RtImage *filtered_alpha(Client *client, Noisy noisy, RtWatcher watcher, RtError *error) {
    const RtImage *light = noisy.light;
    RtImage *grey = image_new_clear(light->width, light->height, error),
            *plain = grey ? image_new_clear(light->width, light->height, error) : NULL;
    for (size_t i = 0; plain && i < image_area(light); i++) {
        float alpha = light->pixels[i].a;
        grey->pixels[i] = (RtPixel){alpha, alpha, alpha, 1};
        plain->pixels[i] = (RtPixel){0.5F, 0.5F, 0.5F, 1};
    }
    RtImage *filtered =
        plain
            ? client_filter(client, (const RtImage *[]){grey, plain, noisy.normal}, watcher, error)
            : NULL;
    rt_image_release(grey);
    rt_image_release(plain);
    return filtered;
}

/* The filter never gives quite 0 or 1, so those stay as they were. */
static bool add_shadows(Client *client, Noisy noisy, RtWatcher watcher, RtImage *clean,
                        RtError *error) {
    const RtImage *light = noisy.light;
    RtImage *filtered = filtered_alpha(client, noisy, watcher, error);
    if (!filtered) return false;
    for (int y = 0; y < light->height; y++)
        for (int x = 0; x < light->width; x++) {
            size_t i = image_index(light, x, y);
            RtPixel p = filtered->pixels[i];
            float alpha =
                is_settled(light, x, y) ? light->pixels[i].a : fminf((p.r + p.g + p.b) / 3, 1);
            clean->pixels[i].a = fmaxf(clean->pixels[i].a, alpha);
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
    RtImage *filtered = bled[0] && bled[1] && bled[2]
                            ? client_filter(client, (const RtImage *const *)bled, watcher, error)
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

/* The guide's coverage has enough samples to need no filter. */
RtImage *denoise(Client *client, Noisy noisy, RtWatcher watcher, RtError *error) {
    if (!noisy.is_transparent)
        return client_filter(client, (const RtImage *[]){noisy.light, noisy.albedo, noisy.normal},
                             watcher, error);
    RtImage *clean = image_new_clear(noisy.light->width, noisy.light->height, error);
    if (!clean) return NULL;
    for (size_t i = 0; i < image_area(clean); i++) clean->pixels[i].a = noisy.albedo->pixels[i].a;
    if ((!noisy.has_shadows || add_shadows(client, noisy, watcher, clean, error)) &&
        add_colors(client, noisy, watcher, clean, error))
        return clean;
    rt_image_release(clean);
    return NULL;
}
