#include "image/display.h"
#include "base/memory.h"
#include "image/tonemap.h"
#include <math.h>

bool rt_display_check(const RtDisplay *display, RtError *error) {
    if (display->bits != 0 && display->bits != 8 && display->bits != 16)
        return FAIL(error, "'bits' must be 8 or 16, not %d", display->bits);
    return check_range("tonemap", display->tonemap, RT_TONEMAP_NONE, RT_TONEMAP_AGX, error) &&
           check_range("exposure", display->exposure, -100, 100, error) &&
           (display->gamma == 0 || check_range("gamma", display->gamma, 0.1, 10, error));
}

double rt_srgb_to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

enum { BUCKETS = 4096 };

/* It replaces a pow() for each channel of each pixel. */
typedef struct {
    double starts[256];          /* the least light that rounds to each byte */
    uint8_t lowest[BUCKETS + 1]; /* the byte of so many BUCKETSths of light */
} Curve;

static int byte_from(const Curve *curve, int byte, double light) {
    while (byte < UINT8_MAX && light >= curve->starts[byte + 1]) byte++;
    return byte;
}

static void tabulate(const RtDisplay *display, Curve *curve) {
    for (int byte = 1; byte < 256; byte++) {
        double encoded = (byte - 0.5) / 255;
        curve->starts[byte] =
            display->gamma == 0 ? rt_srgb_to_linear(encoded) : pow(encoded, display->gamma);
    }
    for (int bucket = 0, byte = 0; bucket <= BUCKETS; bucket++) {
        byte = byte_from(curve, byte, (double)bucket / BUCKETS);
        curve->lowest[bucket] = (uint8_t)byte;
    }
}

static uint8_t byte_of(const Curve *curve, double light) {
    int bucket = light >= 1 ? BUCKETS : light > 0 ? (int)(light * BUCKETS) : 0;
    return (uint8_t)byte_from(curve, curve->lowest[bucket], light);
}

static uint16_t word_of(const RtDisplay *display, double light) {
    light = fmin(fmax(light, 0), 1);
    double encoded = display->gamma > 0   ? pow(light, 1 / display->gamma)
                     : light <= 0.0031308 ? 12.92 * light
                                          : 1.055 * pow(light, 1 / 2.4) - 0.055;
    return (uint16_t)lround(UINT16_MAX * encoded);
}

static RtVec3 shown_light(const RtDisplay *display, double gain, RtPixel pixel) {
    return tonemap(display->tonemap,
                   rt_scale(rt_vec3((double)pixel.r, (double)pixel.g, (double)pixel.b), gain));
}

static float opacity_of(RtPixel pixel) { return fminf(fmaxf(pixel.a, 0), 1); }

uint8_t *display_bytes(const RtImage *image, const RtDisplay *display, int channels,
                       RtError *error) {
    uint8_t *bytes = allocate(image_area(image), (size_t)channels, error);
    double gain = exp2(display->exposure);
    Curve curve = {0};
    tabulate(display, &curve);
    for (size_t i = 0; bytes && i < image_area(image); i++) {
        RtVec3 light = shown_light(display, gain, image->pixels[i]);
        uint8_t *out = bytes + i * (size_t)channels;
        out[0] = byte_of(&curve, light.x);
        out[1] = byte_of(&curve, light.y);
        out[2] = byte_of(&curve, light.z);
        if (channels == 4) out[3] = (uint8_t)lroundf(UINT8_MAX * opacity_of(image->pixels[i]));
    }
    return bytes;
}

uint16_t *display_words(const RtImage *image, const RtDisplay *display, int channels,
                        RtError *error) {
    uint16_t *words = allocate(image_area(image), (size_t)channels * sizeof *words, error);
    double gain = exp2(display->exposure);
    for (size_t i = 0; words && i < image_area(image); i++) {
        RtVec3 light = shown_light(display, gain, image->pixels[i]);
        uint16_t *out = words + i * (size_t)channels;
        out[0] = word_of(display, light.x);
        out[1] = word_of(display, light.y);
        out[2] = word_of(display, light.z);
        if (channels == 4) out[3] = (uint16_t)lroundf(UINT16_MAX * opacity_of(image->pixels[i]));
    }
    return words;
}
