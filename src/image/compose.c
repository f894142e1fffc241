/* New images from parts of others. A transparent render's backdrop goes the same way as the render.
 */
#include "base/error.h"
#include "image/filter.h"
#include "image/premultiplied.h"

static RtImage *cropped(const RtImage *image, int x, int y, int width, int height, RtError *error) {
    RtImage *part = image_new_like(image, width, height, error);
    if (part) rt_image_paste(part, image, -x, -y);
    return part;
}

RtImage *rt_image_crop(const RtImage *image, int x, int y, int width, int height, RtError *error) {
    if (x < 0 || y < 0 || width < 1 || height < 1 || width > image->width - x ||
        height > image->height - y) {
        error_set(error, "%dx%d pixels from there do not lie within the image's %dx%d", width,
                  height, image->width, image->height);
        return NULL;
    }
    RtImage *part = cropped(image, x, y, width, height, error);
    if (part && image->backdrop) {
        part->backdrop = cropped(image->backdrop, x, y, width, height, error);
        part = image_if(part->backdrop, part);
    }
    for (int pass = 0; part && pass < RT_PASSES; pass++) {
        if (!image->passes[pass]) continue;
        part->passes[pass] = cropped(image->passes[pass], x, y, width, height, error);
        part = image_if(part->passes[pass], part);
    }
    return part;
}

static RtImage *resized(const RtImage *image, int width, int height, int threads, RtError *error) {
    RtImage *summable = premultiplied(image, threads, error),
            *result = summable ? filter_to_size(summable, width, height, threads, error) : NULL;
    rt_image_release(summable);
    if (result) straighten(result, threads);
    return result;
}

RtImage *rt_image_resize(const RtImage *image, int width, int height, int threads, RtError *error) {
    if (!rt_image_check_size(width, height, error)) return NULL;
    RtImage *result = resized(image, width, height, threads, error);
    if (!result || !image->backdrop) return result;
    result->backdrop = resized(image->backdrop, width, height, threads, error);
    return image_if(result->backdrop, result);
}

static RtImage *blended(const RtImage *image, const RtImage *below, int x, int y, int threads,
                        RtError *error) {
    RtImage *front = premultiplied(image, threads, error),
            *result = front ? premultiplied(below, threads, error) : NULL;
    result = image_if(result && blend_over(result, front, x, y, threads, error), result);
    rt_image_release(front);
    if (result) straighten(result, threads);
    return result;
}

RtImage *rt_image_over(const RtImage *image, const RtImage *below, int x, int y, int threads,
                       RtError *error) {
    RtImage *result = blended(image, below, x, y, threads, error);
    if (result && below->backdrop) result->backdrop = rt_image_retain(below->backdrop);
    return result;
}

RtImage *rt_image_flatten(const RtImage *picture, RtError *error) {
    return picture->backdrop ? blended(picture, picture->backdrop, 0, 0, 1, error)
                             : rt_image_retain((RtImage *)picture);
}
