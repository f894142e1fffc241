#include "base/memory.h"
#include "image/exif.h"
#include "image/formats.h"
#include <spng.h>
#include <stdlib.h>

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

static bool decode(spng_ctx *png, Bytes file, Canvas *canvas, RtError *error) {
    struct spng_ihdr header;
    if (!decoded(spng_set_png_buffer(png, file.at, file.size), error) ||
        !decoded(spng_get_ihdr(png, &header), error))
        return false;
    double room = (double)file.size * MAX_DEFLATE_RATIO * 8 / header.bit_depth;
    if (!canvas_check_size(header.width, header.height, room, error)) return false;
    bool is_deep = header.bit_depth == 16;
    int format = is_deep ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8;
    size_t size = (size_t)header.width * header.height * (is_deep ? 8 : 4);
    void *rgba = allocate(1, size, error);
    bool ok =
        rgba && decoded(spng_decode_image(png, rgba, size, format, SPNG_DECODE_TRNS), error) &&
        decoded(spng_decode_chunks(png), error) &&
        canvas_open(canvas, (int)header.width, (int)header.height, orientation_of(png), error) &&
        keep_profile(png, header.color_type, &canvas->profile, error);
    if (ok) canvas_paint(canvas, rgba, is_deep);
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
