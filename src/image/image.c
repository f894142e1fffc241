#include "image/image.h"
#include "base/memory.h"
#include <stdlib.h>
#include <string.h>

bool rt_image_check_size(double width, double height, RtError *error) {
    if (!check_range("width", width, 1, RT_MAX_IMAGE_SIDE, error) ||
        !check_range("height", height, 1, RT_MAX_IMAGE_SIDE, error))
        return false;
    if (width * height <= RT_MAX_IMAGE_PIXELS) return true;
    return FAIL(error, "'width' and 'height' of %.0fx%.0f are too large: the limit is %d pixels",
                width, height, RT_MAX_IMAGE_PIXELS);
}

RtImage *image_new_clear(int width, int height, RtError *error) {
    size_t area = (size_t)width * (size_t)height;
    RtImage *image = allocate(1, sizeof *image + area * sizeof(RtPixel), error);
    if (!image) return NULL;
    image->references = 1;
    image->width = width;
    image->height = height;
    return image;
}

RtImage *image_if(bool ok, RtImage *image) {
    if (ok) return image;
    rt_image_release(image);
    return NULL;
}

RtImage *rt_image_exact(const RtImage *image) { return image->exact; }

RtImage *rt_image_add_exact(RtImage *image, RtError *error) {
    if (!image->exact) image->exact = image_new_clear(image->width, image->height, error);
    return image->exact;
}

RtImage *image_new_like(const RtImage *model, int width, int height, RtError *error) {
    RtImage *image = image_new_clear(width, height, error);
    return image_if(image && (!model->exact || rt_image_add_exact(image, error)), image);
}

RtImage *rt_image_new(int width, int height, RtError *error) {
    if (!rt_image_check_size(width, height, error)) return NULL;
    RtImage *image = image_new_clear(width, height, error);
    for (size_t i = 0; image && i < image_area(image); i++) image->pixels[i].a = 1;
    return image;
}

bool image_is_opaque(const RtImage *image) {
    for (size_t i = 0; i < image_area(image); i++)
        if (image->pixels[i].a < 1) return false;
    return true;
}

Digest image_digest(const RtImage *image) {
    return digest_bytes(DIGEST_NUMBERS(0, image->width), image->pixels,
                        image_area(image) * sizeof(RtPixel));
}

RtImage *rt_image_retain(RtImage *image) {
    references_add(&image->references);
    return image;
}

void rt_image_release(RtImage *image) {
    if (!image || !references_drop(&image->references)) return;
    for (int pass = 0; pass < RT_PASSES; pass++) rt_image_release(image->passes[pass]);
    rt_image_release(image->backdrop);
    rt_image_release(image->exact);
    free(image);
}

int rt_image_width(const RtImage *image) { return image->width; }
int rt_image_height(const RtImage *image) { return image->height; }
RtPixel *rt_image_pixels(RtImage *image) { return image->pixels; }

static int smaller(int a, int b) { return a < b ? a : b; }

void rt_image_paste(RtImage *image, const RtImage *source, int x, int y) {
    if (x >= image->width || y >= image->height || x <= -source->width || y <= -source->height)
        return;
    int left = -smaller(x, 0), right = smaller(source->width, image->width - x);
    int top = -smaller(y, 0), bottom = smaller(source->height, image->height - y);
    for (int i = 0; i < bottom - top; i++) {
        /* An image pasted onto itself must have each row read before it is overwritten. */
        int row = y > 0 ? bottom - 1 - i : top + i;
        size_t to = image_index(image, x + left, y + row), from = image_index(source, left, row),
               size = (size_t)(right - left) * sizeof(RtPixel);
        memmove(&image->pixels[to], &source->pixels[from], size);
        if (image->exact && source->exact)
            memmove(&image->exact->pixels[to], &source->exact->pixels[from], size);
        else if (image->exact)
            memset(&image->exact->pixels[to], 0, size);
    }
}
