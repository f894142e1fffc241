#include "image/premultiplied.h"

/* Sums of so much light still fit a float. */
#define BRIGHTEST 1e30F

/* A filter's weights add up to 1 only so nearly, and an opaque image must stay opaque. */
#define NEARLY_OPAQUE 0.99999F

typedef struct {
    RtImage *to;
    const RtImage *from;
    int x, y;
} Transfer;

static void premultiply_row(const void *context, int y, int worker) {
    (void)worker;
    const Transfer *job = context;
    const Float4 most = {BRIGHTEST, BRIGHTEST, BRIGHTEST, 1};
    for (size_t i = image_index(job->to, 0, y); i < image_index(job->to, 0, y + 1); i++) {
        Float4 pixel = float4_min(float4_max(load_pixel(&job->from->pixels[i]), -most), most);
        store_pixel(&job->to->pixels[i], with_alpha(pixel, 1) * pixel[3]);
        if (job->to->exact)
            store_pixel(&job->to->exact->pixels[i],
                        load_pixel(&job->from->exact->pixels[i]) * pixel[3]);
    }
}

RtImage *premultiplied(const RtImage *image, int threads, RtError *error) {
    RtImage *copy = image_new_like(image, image->width, image->height, error);
    if (copy) for_each_row(copy, threads, premultiply_row, &(Transfer){copy, .from = image});
    return copy;
}

static void straighten_row(const void *context, int y, int worker) {
    (void)worker;
    RtImage *image = ((const Transfer *)context)->to;
    for (size_t i = image_index(image, 0, y); i < image_index(image, 0, y + 1); i++) {
        float alpha = image->pixels[i].a;
        if (alpha == 1) continue;
        float divisor = alpha > 0 ? alpha : __builtin_inff();
        store_pixel(&image->pixels[i], with_alpha(load_pixel(&image->pixels[i]) / divisor,
                                                  alpha < NEARLY_OPAQUE ? alpha : 1));
        if (image->exact)
            store_pixel(&image->exact->pixels[i], load_pixel(&image->exact->pixels[i]) / divisor);
    }
}

void straighten(RtImage *image, int threads) {
    for_each_row(image, threads, straighten_row, &(Transfer){.to = image});
}

static void blend_pixel(RtPixel *back, Float4 front, float alpha) {
    store_pixel(back, front + (1 - alpha) * load_pixel(back));
}

static void blend_row(const void *context, int y, int worker) {
    (void)worker;
    const Transfer *job = context;
    const RtImage *front = job->from;
    RtImage *back = job->to;
    if (job->y + y < 0 || job->y + y >= back->height) return;
    for (int x = job->x < 0 ? -job->x : 0; x < front->width && job->x + x < back->width; x++) {
        size_t from = image_index(front, x, y), to = image_index(back, job->x + x, job->y + y);
        float alpha = front->pixels[from].a;
        blend_pixel(&back->pixels[to], load_pixel(&front->pixels[from]), alpha);
        if (back->exact)
            blend_pixel(&back->exact->pixels[to],
                        front->exact ? load_pixel(&front->exact->pixels[from]) : (Float4){0},
                        alpha);
    }
}

bool blend_over(RtImage *image, const RtImage *front, int x, int y, int threads, RtError *error) {
    if (x >= image->width || y >= image->height || x <= -front->width || y <= -front->height)
        return true;
    if (front->exact && !rt_image_add_exact(image, error)) return false;
    for_each_row(front, threads, blend_row, &(Transfer){image, front, x, y});
    return true;
}
