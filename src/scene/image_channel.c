/* Reading an image texture in doubles, as kernel/textures/image.h does in floats. */
#include "scene/texture.h"

typedef struct {
    size_t at[2];
    double weight;
} Taps;

static double wrapped(double coordinate, RtWrap wrap) {
    if (wrap == RT_WRAP_MIRROR) return 1 - fabs(coordinate - 2 * floor(coordinate / 2) - 1);
    if (wrap == RT_WRAP_CLAMP || coordinate == 1) return coordinate;
    return coordinate - floor(coordinate);
}

static Taps taps_around(const FlatImage *image, int axis, double u, double v) {
    const float *row = image->uv[axis];
    double pixels = axis ? image->height : image->width, last = pixels - 1;
    double coordinate = (double)row[0] * u + (double)row[1] * v + (double)row[2];
    double place = wrapped(coordinate, image->wrap[axis]) * pixels;
    place = image->nearest ? floor(place) : place - 0.5;
    if (image->wrap[axis] == RT_WRAP_REPEAT && !image->nearest && (place < 0 || place > last))
        return (Taps){{(size_t)last, 0}, place - floor(place)};
    place = fmin(fmax(place, 0), last);
    return (Taps){{(size_t)place, (size_t)fmin(place + 1, last)}, place - floor(place)};
}

double image_channel(const RtTexture *texture, double u, double v, uint32_t channel) {
    const FlatImage *image = &texture->flat.image;
    const FlatPixels *pixels = &image->colors;
    Taps across = taps_around(image, 0, u, v), up = taps_around(image, 1, u, v);
    uint32_t source = image->channel == RT_ALL_COLORS ? channel : image->channel;
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        size_t pixel =
            (image->height - 1 - up.at[corner / 2]) * image->width + across.at[corner % 2];
        size_t at = 4 * pixel + source;
        double stored =
            (double)(pixels->bytes ? (float)pixels->bytes[at] / 255 : pixels->floats[at]);
        sum += (corner % 2 ? across.weight : 1 - across.weight) *
               (corner / 2 ? up.weight : 1 - up.weight) *
               (pixels->is_srgb && source != RT_ALPHA ? rt_srgb_to_linear(stored) : stored);
    }
    sum = sum * (double)image->factor[channel] + (double)image->offset[channel];
    return image->cutoff > 0 ? sum >= (double)image->cutoff : sum;
}
