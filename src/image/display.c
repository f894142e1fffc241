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
           check_range("quality", display->quality, 0, 100, error) &&
           check_range("threads", display->threads, 0, RT_MAX_THREADS, error) &&
           (display->gamma == 0 || check_range("gamma", display->gamma, 0.1, 10, error));
}

enum { BUCKETS = 4096 };

/* From a shade, which is what the tone map gives, to an integer. */
typedef struct {
    double shade_gamma, gamma; /* the first makes a shade linear; the second is the display's */
    bool is_wide;
    double starts[257];          /* the least shade that rounds to each byte */
    uint8_t lowest[BUCKETS + 1]; /* the byte of so many BUCKETSths */
    Curve encoding;              /* for 16 bits */
} Quantizer;

struct DisplayTransform {
    double gain;
    Tonemap tonemap;
    Quantizer shades, srgb; /* the second is for pixels with an exact part, in linear light */
};

static int byte_from(const Quantizer *quantizer, int byte, double shade) {
    while (shade >= quantizer->starts[byte + 1]) byte++;
    return byte;
}

static void tabulate_bytes(Quantizer *quantizer) {
    double gamma = quantizer->gamma;
    for (int byte = 1; byte < 256; byte++) {
        double encoded = (byte - 0.5) / 255;
        double light = gamma == 0 ? rt_srgb_to_linear(encoded) : pow(encoded, gamma);
        quantizer->starts[byte] = pow(light, 1 / quantizer->shade_gamma);
    }
    quantizer->starts[256] = HUGE_VAL;
    for (int bucket = 0, byte = 0; bucket <= BUCKETS; bucket++) {
        byte = byte_from(quantizer, byte, (double)bucket / BUCKETS);
        quantizer->lowest[bucket] = (uint8_t)byte;
    }
}

static double encode_shade(const void *context, double shade) {
    const Quantizer *quantizer = context;
    double light = pow(shade, quantizer->shade_gamma), gamma = quantizer->gamma;
    return gamma > 0            ? pow(light, 1 / gamma)
           : light <= 0.0031308 ? 12.92 * light
                                : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

static void quantizer_prepare(Quantizer *quantizer, double shade_gamma, double gamma, int bits) {
    quantizer->shade_gamma = shade_gamma;
    quantizer->gamma = gamma;
    quantizer->is_wide = bits == 16;
    if (quantizer->is_wide)
        curve_tabulate(&quantizer->encoding, encode_shade, quantizer);
    else
        tabulate_bytes(quantizer);
}

DisplayTransform *display_transform_new(const RtDisplay *display, RtError *error) {
    DisplayTransform *transform = allocate(1, sizeof *transform, error);
    if (!transform) return NULL;
    transform->gain = exp2(display->exposure);
    tonemap_prepare(&transform->tonemap, display->tonemap);
    quantizer_prepare(&transform->shades, transform->tonemap.gamma, display->gamma, display->bits);
    quantizer_prepare(&transform->srgb, 1, 0, display->bits);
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

static inline uint8_t byte_of(const Quantizer *quantizer, double shade) {
    shade = cut_to(shade, 1);
    return (uint8_t)byte_from(quantizer, quantizer->lowest[(int)(shade * BUCKETS)], shade);
}

static inline uint32_t word_of(const Quantizer *quantizer, double shade) {
    return shade > 0 ? level_of(curve_at(&quantizer->encoding, cut_to(shade, 1)), UINT16_MAX) : 0;
}

static uint8_t *put_pixel(const Quantizer *quantizer, RtVec3 shade, float alpha, int channels,
                          uint8_t *out) {
    if (quantizer->is_wide) {
        put_big_endian(out, 2, word_of(quantizer, shade.x));
        put_big_endian(out + 2, 2, word_of(quantizer, shade.y));
        put_big_endian(out + 4, 2, word_of(quantizer, shade.z));
        if (channels == 4) put_big_endian(out + 6, 2, level_of((double)alpha, UINT16_MAX));
        return out + 2 * (size_t)channels;
    }
    out[0] = byte_of(quantizer, shade.x);
    out[1] = byte_of(quantizer, shade.y);
    out[2] = byte_of(quantizer, shade.z);
    if (channels == 4) out[3] = (uint8_t)level_of((double)alpha, UINT8_MAX);
    return out + channels;
}

static RtVec3 color_of(RtPixel p) { return rt_vec3((double)p.r, (double)p.g, (double)p.b); }

static RtVec3 exposed(const DisplayTransform *transform, RtVec3 light) {
    light = rt_scale(light, transform->gain);
    return rt_vec3(cut_to(light.x, 1e30), cut_to(light.y, 1e30), cut_to(light.z, 1e30));
}

/* The linear colour whose sRGB has the integers that this shade gets. */
static double as_seen(const Quantizer *quantizer, double shade) {
    if (!(shade > 0)) return 0;
    if (quantizer->gamma > 0) return rt_srgb_to_linear(encode_shade(quantizer, shade));
    return quantizer->shade_gamma == 1 ? shade : pow(shade, quantizer->shade_gamma);
}

/* Light that lies on this share of a pixel, as it is seen there. */
static RtVec3 seen_on_share(const DisplayTransform *transform, RtVec3 light, double share) {
    if (!(share > 0)) return rt_splat(0);
    RtVec3 shade = rt_scale(rt_max(light, rt_splat(0)), 1 / share);
    tonemap_apply(&transform->tonemap, &shade, 1);
    const Quantizer *shades = &transform->shades;
    RtVec3 seen = {as_seen(shades, shade.x), as_seen(shades, shade.y), as_seen(shades, shade.z)};
    return rt_scale(seen, share);
}

/* The light is tone mapped alone, on its share of the pixel, so an edge lies between the colours on
 * its two sides. Light that is too bright for its share, such as a glow or a blurred highlight,
 * takes as much more of the pixel as it needs, but never darkens it by that. */
static RtVec3 mixed_color(const DisplayTransform *transform, RtPixel pixel, RtPixel exact) {
    RtVec3 all = color_of(pixel);
    if (pixel.r == exact.r && pixel.g == exact.g && pixel.b == exact.b) return all;
    RtVec3 kept = rt_min(color_of(exact), all), light = exposed(transform, rt_sub(all, kept));
    double own = 1 - (double)exact.a, needed = cut_to(rt_largest(light), 1);
    RtVec3 mix = rt_add(seen_on_share(transform, light, own), kept);
    if (needed <= own) return mix;
    RtVec3 taken = rt_scale(kept, (needed - own) / (double)exact.a);
    return rt_max(
        mix, rt_add(seen_on_share(transform, rt_add(light, taken), needed), rt_sub(kept, taken)));
}

static uint8_t *put_lights(const DisplayTransform *transform, const RtPixel *pixels, size_t count,
                           int channels, uint8_t *samples) {
    enum { AT_A_TIME = 64 };
    RtVec3 shades[AT_A_TIME];
    for (size_t run = 0; count > 0; pixels += run, count -= run) {
        run = count < AT_A_TIME ? count : AT_A_TIME;
        for (size_t i = 0; i < run; i++) shades[i] = exposed(transform, color_of(pixels[i]));
        tonemap_apply(&transform->tonemap, shades, run);
        for (size_t i = 0; i < run; i++)
            samples = put_pixel(&transform->shades, shades[i], pixels[i].a, channels, samples);
    }
    return samples;
}

void display_pixels(const DisplayTransform *transform, const RtImage *image, const RtPixel *pixels,
                    size_t count, int channels, uint8_t *samples) {
    const RtPixel *exact = image->exact ? &image->exact->pixels[pixels - image->pixels] : NULL;
    for (size_t at = 0; at < count;) {
        size_t end = exact ? at : count;
        while (end < count && !(exact[end].a > 0)) end++;
        samples = put_lights(transform, pixels + at, end - at, channels, samples);
        for (at = end; at < count && exact[at].a > 0; at++)
            samples = put_pixel(&transform->srgb, mixed_color(transform, pixels[at], exact[at]),
                                pixels[at].a, channels, samples);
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
    display_pixels(job->transform, job->image, band_pixels(job->image, band),
                   band_area(job->image, band), job->channels,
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
