/* PPM and its grey sibling PGM. What is written is the book's form: P3, in text, a pixel a line. */
#include "base/memory.h"
#include "image/bands.h"
#include "image/display.h"
#include "image/formats.h"
#include "image/netpbm.h"
#include <stdlib.h>

typedef struct {
    Bytes rest;
    int size; /* of a sample in bytes, or 0 for text */
    uint32_t maximum;
} Samples;

static bool take_sample(Samples *samples, float *sample, RtError *error) {
    uint32_t value = 0;
    if (samples->size > 0)
        value = unsigned_at(bytes_take(&samples->rest, (size_t)samples->size), samples->size, true);
    else if (!netpbm_take_number(&samples->rest, "a sample", samples->maximum, &value, error))
        return false;
    *sample = (float)value / (float)samples->maximum;
    return value <= samples->maximum ||
           FAIL(error, "a sample is %u, above the maximum of %u", value, samples->maximum);
}

static bool paint(const Canvas *canvas, Samples *samples, int channels, RtError *error) {
    for (size_t i = 0; i < image_area(canvas->image); i++) {
        float rgb[3];
        for (int c = 0; c < channels; c++)
            if (!take_sample(samples, &rgb[c], error)) return false;
        canvas->image->pixels[i] = (RtPixel){rgb[0], rgb[channels / 2], rgb[channels - 1], 1};
    }
    return true;
}

bool read_ppm(ImageFile file, Canvas *canvas, RtError *error) {
    NetpbmHeader header;
    Samples samples = {.rest = file.bytes};
    if (!netpbm_take_header(&samples.rest, &header, error) ||
        !netpbm_take_number(&samples.rest, "the maximum", UINT16_MAX, &samples.maximum, error))
        return false;
    if (samples.maximum == 0) return FAIL(error, "the maximum must be above 0");
    int channels = header.kind == '3' || header.kind == '6' ? 3 : 1;
    if (!canvas_check_size(header.width, header.height, (double)samples.rest.size / channels,
                           error))
        return false;
    if (header.kind == '5' || header.kind == '6') {
        samples.size = samples.maximum > UINT8_MAX ? 2 : 1;
        size_t size = (size_t)header.width * header.height * (size_t)(channels * samples.size);
        const uint8_t *raster = netpbm_take_raster(&samples.rest, &header, size, error);
        if (!raster) return false;
        samples.rest = (Bytes){raster, size};
    }
    return canvas_open(canvas, (int)header.width, (int)header.height, (Orientation){0}, error) &&
           paint(canvas, &samples, channels, error);
}

static uint8_t *put_number(uint8_t *text, uint32_t number, char after) {
    int digits = 1 + (number >= 10) + (number >= 100) + (number >= 1000) + (number >= 10000);
    for (int i = digits; i-- > 0; number /= 10) text[i] = (uint8_t)('0' + number % 10);
    text[digits] = (uint8_t)after;
    return text + digits + 1;
}

typedef struct {
    const RtImage *image;
    DisplayTransform *transform;
    int sample_size;
} Ppm;

static bool encode_band(const void *context, Band *band, RtError *error) {
    const Ppm *ppm = context;
    size_t area = band_area(ppm->image, band), size = (size_t)ppm->sample_size;
    uint8_t *samples = allocate(3 * area, size, error);
    uint8_t *end = band->bytes = samples ? allocate(3 * area, sizeof "65535", error) : NULL;
    if (end) {
        display_pixels(ppm->transform, ppm->image, band_pixels(ppm->image, band), area, 3, samples);
        for (size_t i = 0; i < 3 * area; i++)
            end = put_number(end, unsigned_at(samples + i * size, ppm->sample_size, true),
                             i % 3 == 2 ? '\n' : ' ');
        band->size = (size_t)(end - band->bytes);
    }
    free(samples);
    return end != NULL;
}

bool write_ppm(const RtImage *image, const RtDisplay *display, FILE *stream, RtError *error) {
    Ppm ppm = {image, display_transform_new(display, error), display_sample_size(display)};
    if (!ppm.transform) return false;
    fprintf(stream, "P3\n%d %d\n%d\n", image->width, image->height, (1 << 8 * ppm.sample_size) - 1);
    BandEncoder encoder = {image, .threads = display->threads, .encode = encode_band,
                           .stream = stream, .context = &ppm};
    bool ok = encode_in_bands(&encoder, error);
    free(ppm.transform);
    return ok;
}
