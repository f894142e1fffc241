#include "base/memory.h"
#include "image/display.h"
#include "image/exif.h"
#include "image/formats.h"
#include <spng.h>
#include <stdlib.h>
#include <zlib.h>

static bool decoded(int status, RtError *error) {
    if (status == SPNG_IO_EOF) return FAIL(error, CUT_SHORT);
    if (status == SPNG_EMEM) return FAIL(error, "out of memory");
    return !status || FAIL(error, "the PNG is damaged: %s", spng_strerror(status));
}

static Orientation orientation_of(spng_ctx *png) {
    struct spng_exif exif;
    if (spng_get_exif(png, &exif)) return (Orientation){0};
    return exif_orientation((Bytes){(const uint8_t *)exif.data, exif.length});
}

static bool keep_profile(spng_ctx *png, int color_type, IccProfile *profile, RtError *error) {
    struct spng_iccp chunk;
    if (spng_get_iccp(png, &chunk)) return true;
    profile->is_grey =
        color_type == SPNG_COLOR_TYPE_GRAYSCALE || color_type == SPNG_COLOR_TYPE_GRAYSCALE_ALPHA;
    return icc_keep(profile, &(Bytes){(const uint8_t *)chunk.profile, chunk.profile_len}, 1, error);
}

static void paint(const Canvas *canvas, const uint16_t *rgba) {
    for (int row = 0; row < canvas->rows; row++)
        for (int column = 0; column < canvas->columns; column++, rgba += 4)
            *canvas_pixel(canvas, column, row) =
                (RtPixel){(float)rgba[0] / UINT16_MAX, (float)rgba[1] / UINT16_MAX,
                          (float)rgba[2] / UINT16_MAX, (float)rgba[3] / UINT16_MAX};
}

static bool decode(spng_ctx *png, Bytes file, Canvas *canvas, RtError *error) {
    struct spng_ihdr header;
    if (!decoded(spng_set_png_buffer(png, file.at, file.size), error) ||
        !decoded(spng_get_ihdr(png, &header), error))
        return false;
    double room = (double)file.size * MAX_DEFLATE_RATIO * 8 / header.bit_depth;
    if (!canvas_check_size(header.width, header.height, room, error)) return false;
    size_t size = (size_t)header.width * header.height * sizeof(uint16_t[4]);
    uint16_t *rgba = allocate(1, size, error);
    bool ok =
        rgba &&
        decoded(spng_decode_image(png, rgba, size, SPNG_FMT_RGBA16, SPNG_DECODE_TRNS), error) &&
        decoded(spng_decode_chunks(png), error) &&
        canvas_open(canvas, (int)header.width, (int)header.height, orientation_of(png), error) &&
        keep_profile(png, header.color_type, &canvas->profile, error);
    if (ok) paint(canvas, rgba);
    free(rgba);
    return ok;
}

bool read_png(ImageFile file, Canvas *canvas, RtError *error) {
    static const char END[] = "IEND\xAE\x42\x60\x82";
    /* The signature has both kinds of line end so that this shows. */
    if (file.bytes.size >= 8 && memcmp(file.bytes.at + 4, "\r\n\x1A\n", 4) != 0)
        return FAIL(error, "the PNG is damaged: its line ends were changed as if it were text, "
                           "as Git or FTP may do");
    if (!memmem(file.bytes.at, file.bytes.size, END, sizeof END - 1)) return FAIL(error, CUT_SHORT);
    spng_ctx *png = spng_ctx_new(0);
    bool ok = png ? decode(png, file.bytes, canvas, error) : decoded(SPNG_EMEM, error);
    spng_ctx_free(png);
    return ok;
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

/* A render's noise leaves little for zlib's search to find. Runs alone, after one fixed filter, are
 * four to six times as fast as the defaults, in a file that is about a tenth larger. */
static int choose_compression(spng_ctx *png) {
    int status = spng_set_option(png, SPNG_IMG_COMPRESSION_STRATEGY, Z_RLE);
    return status ? status : spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_PAETH);
}

static int choose_no_compression(spng_ctx *png) {
    int status = spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, 0);
    return status ? status : spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_DISABLE_FILTERING);
}

static int to_stream(spng_ctx *png, void *stream, void *bytes, size_t size) {
    (void)png;
    fwrite(bytes, 1, size, stream);
    return 0;
}

/* One channel holds numbers, and has no colour space. */
static int encode(const RtImage *image, const RtDisplay *display, const void *samples, int channels,
                  bool compresses, FILE *stream) {
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    if (!png) return SPNG_EMEM;
    struct spng_ihdr header = {
        .width = (uint32_t)image->width,
        .height = (uint32_t)image->height,
        .bit_depth = display->bits == 16 ? 16 : 8,
        .color_type = channels == 4   ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA
                      : channels == 3 ? SPNG_COLOR_TYPE_TRUECOLOR
                                      : SPNG_COLOR_TYPE_GRAYSCALE,
    };
    int status = spng_set_png_stream(png, to_stream, stream);
    if (!status) status = spng_set_ihdr(png, &header);
    if (!status && channels > 1) status = tag_color_space(png, display);
    if (!status) status = compresses ? choose_compression(png) : choose_no_compression(png);
    size_t size = image_area(image) * (size_t)channels * header.bit_depth / 8;
    if (!status) status = spng_encode_image(png, samples, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    spng_ctx_free(png);
    return status;
}

static bool encoded(int status, RtError *error) {
    return !status || FAIL(error, "cannot encode the PNG: %s", spng_strerror(status));
}

static bool write_colors(const RtImage *image, const RtDisplay *display, bool compresses,
                         FILE *stream, RtError *error) {
    int channels = image_is_opaque(image) ? 3 : 4;
    void *samples = display->bits == 16 ? (void *)display_words(image, display, channels, error)
                                        : display_bytes(image, display, channels, error);
    if (!samples) return false;
    int status = encode(image, display, samples, channels, compresses, stream);
    free(samples);
    return encoded(status, error);
}

bool write_png(const RtImage *image, const RtDisplay *display, FILE *stream, RtError *error) {
    return write_colors(image, display, true, stream, error);
}

bool rt_image_write_quick_png(const RtImage *image, FILE *stream, const RtDisplay *display,
                              RtError *error) {
    return rt_display_check(display, error) && write_colors(image, display, false, stream, error);
}

bool write_png_of_ids(const RtImage *ids, FILE *stream, RtError *error) {
    uint16_t *samples = allocate(image_area(ids), sizeof *samples, error);
    if (!samples) return false;
    for (size_t i = 0; i < image_area(ids); i++) samples[i] = (uint16_t)ids->pixels[i].r;
    int status = encode(ids, &(RtDisplay){.bits = 16}, samples, 1, true, stream);
    free(samples);
    return encoded(status, error);
}
