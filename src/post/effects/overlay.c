#include "post/effects/overlay.h"
#include "image/filter.h"
#include "image/premultiplied.h"
#include "outline/raster.h"
#include <math.h>
#include <string.h>

static RtImage *exact_copy(const RtImage *image, RtError *error) {
    RtImage *copy = premultiplied(image, 1, error);
    if (!copy || !rt_image_add_exact(copy, error)) return image_if(false, copy);
    memcpy(copy->exact->pixels, copy->pixels, image_area(copy) * sizeof(RtPixel));
    return copy;
}

bool overlay_of_image(Overlay *overlay, const RtImage *image, int x, int y, RtError *error) {
    *overlay = (Overlay){exact_copy(image, error), .x = x, .y = y};
    return overlay->image != NULL;
}

static RtImage *drawn(const Overlay *overlay, double scale, int *x, int *y, RtError *error) {
    Point origin = {scale * overlay->origin.x, scale * overlay->origin.y};
    RtImage *filled =
                outline_rasterize(overlay->outline, overlay->color, origin, scale, x, y, error),
            *image = filled ? exact_copy(filled, error) : NULL;
    rt_image_release(filled);
    return image;
}

bool overlay_of_outline(Overlay *overlay, RtOutline *outline, RtVec3 color, RtVec3 origin,
                        RtError *error) {
    *overlay = (Overlay){.outline = rt_outline_retain(outline), .color = color, .origin = origin};
    overlay->image = drawn(overlay, 1, &overlay->x, &overlay->y, error);
    return overlay->image != NULL;
}

void overlay_retain(const Overlay *overlay) {
    if (overlay->image) rt_image_retain(overlay->image);
    if (overlay->outline) rt_outline_retain(overlay->outline);
}

void overlay_release(const Overlay *overlay) {
    rt_image_release(overlay->image);
    rt_outline_release(overlay->outline);
}

static int scaled(double pixels, double scale) {
    return (int)fmax(-FARTHEST_OVERLAY, fmin(round(pixels * scale), FARTHEST_OVERLAY));
}

/* The edges are rounded, and not the size, so that one on the picture's edge stays there. */
static RtImage *resampled(const Overlay *overlay, double scale, int *x, int *y, int threads,
                          RtError *error) {
    const RtImage *image = overlay->image;
    *x = scaled(overlay->x, scale);
    *y = scaled(overlay->y, scale);
    int width = (int)fmax(1, scaled(overlay->x + image->width, scale) - *x),
        height = (int)fmax(1, scaled(overlay->y + image->height, scale) - *y);
    return rt_image_check_size(width, height, error)
               ? filter_to_size(image, width, height, threads, error)
               : NULL;
}

bool add_overlay(RtImage *image, const Overlay *overlay, const RtEffectOptions *options,
                 RtError *error) {
    double scale = 1 / options->coarseness;
    int x = overlay->x, y = overlay->y;
    RtImage *front = scale == 1 ? rt_image_retain(overlay->image)
                     : overlay->outline
                         ? drawn(overlay, scale, &x, &y, error)
                         : resampled(overlay, scale, &x, &y, options->threads, error);
    bool ok =
        front && blend_over(image, front, x - options->x, y - options->y, options->threads, error);
    rt_image_release(front);
    return ok;
}
