/* PPM and its grey sibling PGM. What is written is the book's form: P3, in text, a pixel a line. */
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

static char *put_number(char *text, int byte, char after) {
    if (byte >= 100) *text++ = (char)('0' + byte / 100);
    if (byte >= 10) *text++ = (char)('0' + byte / 10 % 10);
    *text++ = (char)('0' + byte % 10);
    *text++ = after;
    return text;
}

static bool write_deep(const RtImage *image, const RtDisplay *display, FILE *stream,
                       RtError *error) {
    uint16_t *words = display_words(image, display, 3, error);
    if (!words) return false;
    fprintf(stream, "P3\n%d %d\n65535\n", image->width, image->height);
    for (const uint16_t *rgb = words; rgb < words + 3 * image_area(image); rgb += 3)
        fprintf(stream, "%d %d %d\n", rgb[0], rgb[1], rgb[2]);
    free(words);
    return true;
}

bool write_ppm(const RtImage *image, const RtDisplay *display, FILE *stream, RtError *error) {
    if (display->bits == 16) return write_deep(image, display, stream, error);
    uint8_t *bytes = display_bytes(image, display, 3, error);
    if (!bytes) return false;
    fprintf(stream, "P3\n%d %d\n255\n", image->width, image->height);
    char block[BUFSIZ], *end = block;
    for (size_t i = 0; i < 3 * image_area(image); i++) {
        end = put_number(end, bytes[i], i % 3 == 2 ? '\n' : ' ');
        if (end < block + sizeof block - sizeof "255") continue;
        fwrite(block, 1, (size_t)(end - block), stream);
        end = block;
    }
    fwrite(block, 1, (size_t)(end - block), stream);
    free(bytes);
    return true;
}
