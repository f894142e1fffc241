#include "image/display.h"
#include "base/memory.h"
#include "image/bands.h"
#include "image/bytes.h"
#include "image/tonemap.h"
#include <math.h>
#include <stdlib.h>

bool rt_display_check(const RtDisplay *display, RtError *error) {
    if (display->bits != 0 && display->bits != 8 && display->bits != 16)
        return FAIL(error, "'bits' must be 8 or 16, not %d", display->bits);
    return check_range("tonemap", display->tonemap, RT_TONEMAP_NONE, RT_TONEMAP_AGX, error) &&
           check_range("exposure", display->exposure, -100, 100, error) &&
           check_range("threads", display->threads, 0, RT_MAX_THREADS, error) &&
           (display->gamma == 0 || check_range("gamma", display->gamma, 0.1, 10, error));
}

enum { BUCKETS = 4096 };

/* The tables start from a shade, which is what the tone map gives. */
struct DisplayTransform {
    RtDisplay display;
    double gain;
    Tonemap tonemap;
    double starts[257];          /* the least shade that rounds to each byte */
    uint8_t lowest[BUCKETS + 1]; /* the byte of so many BUCKETSths */
    Curve encoding;              /* for 16 bits */
};

static int byte_from(const DisplayTransform *transform, int byte, double shade) {
    while (shade >= transform->starts[byte + 1]) byte++;
    return byte;
}

static void tabulate_bytes(DisplayTransform *transform) {
    double gamma = transform->display.gamma;
    for (int byte = 1; byte < 256; byte++) {
        double encoded = (byte - 0.5) / 255;
        double light = gamma == 0 ? rt_srgb_to_linear(encoded) : pow(encoded, gamma);
        transform->starts[byte] = pow(light, 1 / transform->tonemap.gamma);
    }
    transform->starts[256] = HUGE_VAL;
    for (int bucket = 0, byte = 0; bucket <= BUCKETS; bucket++) {
        byte = byte_from(transform, byte, (double)bucket / BUCKETS);
        transform->lowest[bucket] = (uint8_t)byte;
    }
}

static double encode_shade(const void *context, double shade) {
    const DisplayTransform *transform = context;
    double light = pow(shade, transform->tonemap.gamma), gamma = transform->display.gamma;
    return gamma > 0            ? pow(light, 1 / gamma)
           : light <= 0.0031308 ? 12.92 * light
                                : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

DisplayTransform *display_transform_new(const RtDisplay *display, RtError *error) {
    DisplayTransform *transform = allocate(1, sizeof *transform, error);
    if (!transform) return NULL;
    transform->display = *display;
    transform->gain = exp2(display->exposure);
    tonemap_prepare(&transform->tonemap, display->tonemap);
    if (display->bits == 16)
        curve_tabulate(&transform->encoding, encode_shade, transform);
    else
        tabulate_bytes(transform);
    return transform;
}

/* NaN gives 0. */
static double cut_to(double value, double most) {
    value = value > 0 ? value : 0;
    return value < most ? value : most;
}

static uint32_t level_of(double value, double white) {
    return (uint32_t)(white * cut_to(value, 1) + 0.5);
}

static inline uint8_t byte_of(const DisplayTransform *transform, double shade) {
    shade = cut_to(shade, 1);
    return (uint8_t)byte_from(transform, transform->lowest[(int)(shade * BUCKETS)], shade);
}

static inline uint32_t word_of(const DisplayTransform *transform, double shade) {
    return shade > 0 ? level_of(curve_at(&transform->encoding, cut_to(shade, 1)), UINT16_MAX) : 0;
}

static uint8_t *put_pixel(const DisplayTransform *transform, RtVec3 shade, float alpha,
                          int channels, uint8_t *out) {
    if (transform->display.bits == 16) {
        put_big_endian(out, 2, word_of(transform, shade.x));
        put_big_endian(out + 2, 2, word_of(transform, shade.y));
        put_big_endian(out + 4, 2, word_of(transform, shade.z));
        if (channels == 4) put_big_endian(out + 6, 2, level_of((double)alpha, UINT16_MAX));
        return out + 2 * (size_t)channels;
    }
    out[0] = byte_of(transform, shade.x);
    out[1] = byte_of(transform, shade.y);
    out[2] = byte_of(transform, shade.z);
    if (channels == 4) out[3] = (uint8_t)level_of((double)alpha, UINT8_MAX);
    return out + channels;
}

static double exposed(const DisplayTransform *transform, float light) {
    return cut_to(transform->gain * (double)light, 1e30);
}

void display_pixels(const DisplayTransform *transform, const RtPixel *pixels, size_t count,
                    int channels, uint8_t *samples) {
    enum { AT_A_TIME = 64 };
    RtVec3 shades[AT_A_TIME];
    for (size_t run = 0; count > 0; pixels += run, count -= run) {
        run = count < AT_A_TIME ? count : AT_A_TIME;
        for (size_t i = 0; i < run; i++)
            shades[i] = rt_vec3(exposed(transform, pixels[i].r), exposed(transform, pixels[i].g),
                                exposed(transform, pixels[i].b));
        tonemap_apply(&transform->tonemap, shades, run);
        for (size_t i = 0; i < run; i++)
            samples = put_pixel(transform, shades[i], pixels[i].a, channels, samples);
    }
}

typedef struct {
    const RtImage *image;
    DisplayTransform *transform;
    int channels;
    uint8_t *bytes;
} Conversion;

static bool convert_band(const void *context, Band *band, RtError *error) {
    (void)error;
    const Conversion *job = context;
    display_pixels(job->transform, band_pixels(job->image, band), band_area(job->image, band),
                   job->channels,
                   job->bytes + image_index(job->image, 0, band->top) * (size_t)job->channels);
    return true;
}

uint8_t *display_bytes(const RtImage *image, const RtDisplay *display, int channels,
                       RtError *error) {
    RtDisplay shallow = *display;
    shallow.bits = 8;
    Conversion job = {image, display_transform_new(&shallow, error), channels,
                      allocate(image_area(image), (size_t)channels, error)};
    BandEncoder encoder = {image, .threads = display->threads, .encode = convert_band,
                           .context = &job};
    bool ok = job.transform && job.bytes && encode_in_bands(&encoder, error);
    free(job.transform);
    if (ok) return job.bytes;
    free(job.bytes);
    return NULL;
}
