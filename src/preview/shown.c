/* The picture as a PNG. A pass is first turned into colours. */
#include "preview/replies.h"
#include <stdlib.h>

/* A screen shows no more, and the server does nothing else while it encodes. */
enum { MOST_VIEWED_PIXELS = 9000000 };

/* As if the picture had this width and height. */
static RtPixel pixel_at(RtImage *image, int x, int y, int width, int height) {
    int columns = rt_image_width(image);
    size_t column = (size_t)((x + 0.5) * columns / width),
           row = (size_t)((y + 0.5) * rt_image_height(image) / height);
    return rt_image_pixels(image)[row * (size_t)columns + column];
}

RtPixel picture_pixel(const Session *session, int x, int y) {
    return pixel_at(session->picture, x, y, session->status.width, session->status.height);
}

static void stretch(RtImage *to, RtImage *from) {
    int width = rt_image_width(to), height = rt_image_height(to);
    RtPixel *pixel = rt_image_pixels(to);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) *pixel++ = pixel_at(from, x, y, width, height);
}

/* A pass is always a copy, which the caller may colour. */
static RtImage *sized_picture(const Session *session, bool has_full_size, RtError *error) {
    const Status *s = &session->status;
    double step = ceil(sqrt((double)s->columns * s->rows / MOST_VIEWED_PIXELS));
    int width = has_full_size ? s->width : (int)ceil(s->columns / step),
        height = has_full_size ? s->height : (int)ceil(s->rows / step);
    if (width == s->columns && height == s->rows && s->pass == THE_PICTURE)
        return rt_image_retain(session->picture);
    RtImage *copy = rt_image_new(width, height, error), *exact = rt_image_exact(session->picture);
    if (!copy || (exact && !rt_image_add_exact(copy, error))) {
        rt_image_release(copy);
        return NULL;
    }
    stretch(copy, session->picture);
    if (exact) stretch(rt_image_exact(copy), exact);
    return copy;
}

Body picture_png(const Session *session, bool has_full_size) {
    RtError error;
    RtImage *image = sized_picture(session, has_full_size, &error);
    if (!image) return (Body){0};
    RtDisplay display = session->status.display;
    if (session->has_exposure) display.exposure = session->exposure;
    if (!has_full_size) display.bits = 8;
    int pass = session->status.pass;
    if (pass != THE_PICTURE) display = (RtDisplay){0};
    if (pass != THE_PICTURE && RT_PASS_INFO[pass].show) {
        size_t count = (size_t)rt_image_width(image) * (size_t)rt_image_height(image);
        RT_PASS_INFO[pass].show(rt_image_pixels(image), count);
    }
    Body body = {0};
    FILE *stream = open_memstream(&body.bytes, &body.size);
    bool ok = stream && (has_full_size ? rt_image_write(image, ".png", stream, &display, &error)
                                       : rt_image_write_quick_png(image, stream, &display, &error));
    if (stream) fclose(stream);
    rt_image_release(image);
    if (!ok) free(body.bytes);
    return ok ? body : (Body){0};
}
