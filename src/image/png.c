#include "base/error.h"
#include "image/display.h"
#include "image/formats.h"
#include <spng.h>
#include <stdlib.h>

static bool is_opaque(const RtImage *image) {
    for (size_t i = 0; i < image_area(image); i++)
        if (image->pixels[i].a < 1) return false;
    return true;
}

/* Rec.709 primaries and the curve. For sRGB the PNG standard asks for the older chunks as well. */
static int tag_color_space(spng_ctx *png, const RtDisplay *display) {
    struct spng_chrm_int rec709 = {31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000};
    bool srgb = display->gamma == 0;
    int status = spng_set_chrm_int(png, &rec709);
    if (!status)
        status = spng_set_gama_int(png, (uint32_t)(100000 / (srgb ? 2.2 : display->gamma) + 0.5));
    if (!status && srgb) status = spng_set_srgb(png, 0);
    return status;
}

static int to_stream(spng_ctx *png, void *stream, void *bytes, size_t size) {
    (void)png;
    fwrite(bytes, 1, size, stream);
    return 0;
}

static int encode(const RtImage *image, const RtDisplay *display, const uint8_t *bytes,
                  int channels, FILE *stream) {
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    if (!png) return SPNG_EMEM;
    struct spng_ihdr header = {
        .width = (uint32_t)image->width,
        .height = (uint32_t)image->height,
        .bit_depth = 8,
        .color_type = channels == 4 ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA : SPNG_COLOR_TYPE_TRUECOLOR,
    };
    int status = spng_set_png_stream(png, to_stream, stream);
    if (!status) status = spng_set_ihdr(png, &header);
    if (!status) status = tag_color_space(png, display);
    size_t size = image_area(image) * (size_t)channels;
    if (!status) status = spng_encode_image(png, bytes, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    spng_ctx_free(png);
    return status;
}

bool write_png(const RtImage *image, const RtDisplay *display, FILE *stream, RtError *error) {
    int channels = is_opaque(image) ? 3 : 4;
    uint8_t *bytes = display_bytes(image, display, channels, error);
    if (!bytes) return false;
    int status = encode(image, display, bytes, channels, stream);
    free(bytes);
    return !status || FAIL(error, "cannot encode the PNG: %s", spng_strerror(status));
}
