#include "image/display.h"
#include "base/memory.h"
#include <math.h>

bool rt_display_check(const RtDisplay *display, RtError *error) {
    return check_range("exposure", display->exposure, -100, 100, error) &&
           (display->gamma == 0 || check_range("gamma", display->gamma, 0.1, 10, error));
}

double rt_srgb_to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

/* starts[n] is the least light that rounds to the byte n. A search of it replaces a pow() for
 * each channel of each pixel. */
static void find_starts(const RtDisplay *display, double starts[256]) {
    for (int byte = 1; byte < 256; byte++) {
        double encoded = (byte - 0.5) / 255;
        double linear =
            display->gamma == 0 ? rt_srgb_to_linear(encoded) : pow(encoded, display->gamma);
        starts[byte] = linear * exp2(-display->exposure);
    }
}

static uint8_t byte_of(const double starts[256], float light) {
    int byte = 0;
    for (int step = 128; step > 0; step /= 2) byte += step * ((double)light >= starts[byte + step]);
    return (uint8_t)byte;
}

uint8_t *display_bytes(const RtImage *image, const RtDisplay *display, int channels,
                       RtError *error) {
    uint8_t *bytes = allocate(image_area(image), (size_t)channels, error);
    if (!bytes) return NULL;
    double starts[256] = {0};
    find_starts(display, starts);
    for (size_t i = 0; i < image_area(image); i++) {
        RtPixel pixel = image->pixels[i];
        uint8_t *out = bytes + i * (size_t)channels;
        out[0] = byte_of(starts, pixel.r);
        out[1] = byte_of(starts, pixel.g);
        out[2] = byte_of(starts, pixel.b);
        if (channels == 4) out[3] = (uint8_t)lroundf(255 * fminf(fmaxf(pixel.a, 0), 1));
    }
    return bytes;
}
