#include "post/denoiser.h"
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
static bool filter_alpha(Client *client, Noisy noisy, RtWatcher watcher, RtImage *clean,
                         RtError *error) {
    const RtImage *light = noisy.light;
    RtImage *filtered = filtered_alpha(client, noisy, watcher, error);
    if (!filtered) return false;
    for (int y = 0; y < light->height; y++)
        for (int x = 0; x < light->width; x++) {
            size_t i = image_index(light, x, y);
            RtPixel p = filtered->pixels[i];
            clean->pixels[i].a =
                is_settled(light, x, y) ? light->pixels[i].a : fminf((p.r + p.g + p.b) / 3, 1);
        }
    rt_image_release(filtered);
    return true;
}

RtImage *denoise(Client *client, Noisy noisy, RtWatcher watcher, RtError *error) {
    RtImage *clean = client_filter(
        client, (const RtImage *[]){noisy.light, noisy.albedo, noisy.normal}, watcher, error);
    if (!clean || image_is_opaque(noisy.light) ||
        filter_alpha(client, noisy, watcher, clean, error))
        return clean;
    rt_image_release(clean);
    return NULL;
}
