#include "scene/backdrop.h"
#include "base/memory.h"
#include "image/filter.h"
#include "image/rows.h"
#include "scene/check.h"
#include "scene/sky.h"
#include <stdlib.h>

/* Takes over the image, which may be NULL after a failure. */
static RtBackdrop *backdrop_new(RtImage *image, RtError *error) {
    RtBackdrop *backdrop = image ? allocate(1, sizeof *backdrop, error) : NULL;
    if (backdrop)
        *backdrop = (RtBackdrop){1, image, image_digest(image)};
    else
        rt_image_release(image);
    return backdrop;
}

RtBackdrop *rt_backdrop_color(RtVec3 backdrop, RtError *error) {
    RtImage *image =
        check_radiance("backdrop", backdrop, error) ? image_new_clear(1, 1, error) : NULL;
    if (image)
        image->pixels[0] = (RtPixel){(float)backdrop.x, (float)backdrop.y, (float)backdrop.z, 1};
    return backdrop_new(image, error);
}

RtBackdrop *rt_backdrop_image(const RtImage *image, RtError *error) {
    const Float4 most = {1e6F, 1e6F, 1e6F, 1};
    RtImage *copy = image_new_clear(image->width, image->height, error);
    for (size_t i = 0; copy && i < image_area(copy); i++) {
        Float4 pixel = float4_min(float4_max(load_pixel(&image->pixels[i]), (Float4){0}), most);
        store_pixel(&copy->pixels[i], with_alpha(pixel[3] * pixel + (1 - pixel[3]), 1));
    }
    return backdrop_new(copy, error);
}

bool has_backdrop(const RtFrame *frame) {
    return frame->backdrop || (frame->background && frame->background->backdrop);
}

RtImage *backdrop_plate(const RtBackdrop *backdrop, int width, int height, int threads,
                        RtError *error) {
    RtImage *image = backdrop->image;
    if (image_area(image) == 1 || (image->width == width && image->height == height))
        return rt_image_retain(image);
    double scale = fmin((double)image->width / width, (double)image->height / height);
    int columns = (int)fmax(1, round(width * scale)), rows = (int)fmax(1, round(height * scale));
    RtImage *middle = rt_image_crop(image, (image->width - columns) / 2, (image->height - rows) / 2,
                                    columns, rows, error),
            *plate = middle ? filter_to_size(middle, width, height, threads, error) : NULL;
    rt_image_release(middle);
    return plate;
}

RtImage *plate_picture(const RtImage *plate, int x, int y, int width, int height, RtError *error) {
    RtImage *picture = image_new_clear(width, height, error);
    if (!picture || !rt_image_add_exact(picture, error)) return image_if(false, picture);
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) {
            size_t i = image_index(picture, column, row);
            picture->pixels[i] = *plate_pixel(plate, x + column, y + row);
            picture->pixels[i].a = 1;
            picture->exact->pixels[i] = picture->pixels[i];
        }
    return picture;
}

RtImage *rt_backdrop_picture(const RtBackdrop *backdrop, int width, int height, int threads,
                             RtError *error) {
    if (!rt_image_check_size(width, height, error)) return NULL;
    RtImage *plate = backdrop_plate(backdrop, width, height, threads, error),
            *picture = plate ? plate_picture(plate, 0, 0, width, height, error) : NULL;
    rt_image_release(plate);
    return picture;
}

size_t rt_backdrop_bytes(const RtBackdrop *backdrop) {
    return image_area(backdrop->image) * sizeof(RtPixel);
}

RtBackdrop *rt_backdrop_retain(RtBackdrop *backdrop) {
    if (backdrop) references_add(&backdrop->references);
    return backdrop;
}

void rt_backdrop_release(RtBackdrop *backdrop) {
    if (!backdrop || !references_drop(&backdrop->references)) return;
    rt_image_release(backdrop->image);
    free(backdrop);
}
