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

/* The filter is given what shows through, which looks like light and shadow on a white ground. It
 * never gives quite 0 or 1, so those stay as they were. */
static bool filter_alpha(Client *client, Noisy noisy, RtWatcher watcher, RtImage *clean,
                         RtError *error) {
    const RtImage *light = noisy.light;
    RtImage *through = image_new_clear(light->width, light->height, error);
    if (!through) return false;
    for (size_t i = 0; i < image_area(light); i++) {
        float share = 1 - light->pixels[i].a;
        through->pixels[i] = (RtPixel){share, share, share, 1};
    }
    RtImage *filtered = client_filter(
        client, (const RtImage *[]){through, noisy.albedo, noisy.normal}, watcher, error);
    rt_image_release(through);
    if (!filtered) return false;
    for (int y = 0; y < light->height; y++)
        for (int x = 0; x < light->width; x++) {
            size_t i = image_index(light, x, y);
            RtPixel p = filtered->pixels[i];
            clean->pixels[i].a =
                is_settled(light, x, y) ? light->pixels[i].a : fmaxf(1 - (p.r + p.g + p.b) / 3, 0);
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
