/* Writes PNG. libspng has one thread, so it writes only the header. Each band is deflated alone and
 * ends on a whole byte, and so the bands join into one stream, as in pigz. */
#include "base/memory.h"
#include "image/bands.h"
#include "image/display.h"
#include "image/formats.h"
#include <spng.h>
#include <stdlib.h>
#include <zlib.h>

typedef struct {
    const RtImage *image;
    const RtDisplay *display;
    DisplayTransform *transform; /* NULL for one channel, which holds ids */
    int channels;
    bool compresses;
    FILE *stream;
    uLong checksum; /* of the rows that have been written */
} Png;

static size_t pixel_size(const Png *png) {
    return (size_t)png->channels * (size_t)display_sample_size(png->display);
}

static size_t row_size(const Png *png) { return (size_t)png->image->width * pixel_size(png); }

/* Rec.709 primaries and the curve. For sRGB the PNG standard asks for the older chunks as well. */
static int tag_color_space(spng_ctx *header, const RtDisplay *display) {
    struct spng_chrm_int rec709 = {31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000};
    bool srgb = display->gamma == 0;
    int status = spng_set_chrm_int(header, &rec709);
    if (!status)
        status =
            spng_set_gama_int(header, (uint32_t)(100000 / (srgb ? 2.2 : display->gamma) + 0.5));
    if (!status && srgb) status = spng_set_srgb(header, 0);
    return status;
}

static int to_stream(spng_ctx *header, void *stream, void *bytes, size_t size) {
    (void)header;
    fwrite(bytes, 1, size, stream);
    return 0;
}

static bool put_header(const Png *png, RtError *error) {
    spng_ctx *header = spng_ctx_new(SPNG_CTX_ENCODER);
    struct spng_ihdr fields = {
        .width = (uint32_t)png->image->width,
        .height = (uint32_t)png->image->height,
        .bit_depth = (uint8_t)(8 * display_sample_size(png->display)),
        .color_type = png->channels == 4   ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA
                      : png->channels == 3 ? SPNG_COLOR_TYPE_TRUECOLOR
                                           : SPNG_COLOR_TYPE_GRAYSCALE,
    };
    int status = header ? spng_set_png_stream(header, to_stream, png->stream) : SPNG_EMEM;
    if (!status) status = spng_set_ihdr(header, &fields);
    if (!status && png->transform) status = tag_color_space(header, png->display);
    if (!status) status = spng_encode_chunks(header);
    spng_ctx_free(header);
    return !status || FAIL(error, "cannot encode the PNG: %s", spng_strerror(status));
}

/* A chunk has its length and its type before its data, and a CRC after. */
enum { CHUNK_HEAD = 8, CHUNK_FRAME = 12 };

/* For one whose data is in place. Returns its whole size. */
static size_t frame_chunk(uint8_t *chunk, const char type[4], size_t size) {
    put_big_endian(chunk, 4, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    put_big_endian(chunk + CHUNK_HEAD + size, 4, (uint32_t)crc32_z(0, chunk + 4, 4 + size));
    return size + CHUNK_FRAME;
}

/* Its data is a number of up to four bytes. */
static void put_small_chunk(const Png *png, const char type[4], int size, uint32_t value) {
    uint8_t chunk[CHUNK_FRAME + 4];
    put_big_endian(chunk + CHUNK_HEAD, size, value);
    fwrite(chunk, 1, frame_chunk(chunk, type, (size_t)size), png->stream);
}

static void sample_row(const Png *png, int y, uint8_t *samples) {
    const RtPixel *pixels = &png->image->pixels[image_index(png->image, 0, y)];
    size_t width = (size_t)png->image->width;
    if (png->transform)
        display_pixels(png->transform, png->image, pixels, width, png->channels, samples);
    else
        for (size_t x = 0; x < width; x++)
            put_big_endian(samples + 2 * x, 2, (uint32_t)pixels[x].r);
}

static int16_t distance(int16_t a, int16_t b) { return (int16_t)(a > b ? a - b : b - a); }

/* Each row starts with a pixel of zeros, to the left of its first. In 16 bits, it vectorises. */
static void paeth_filter(const uint8_t *row, const uint8_t *above, size_t pixel, size_t size,
                         uint8_t *restrict out) {
    for (size_t i = 0; i < size; i++) {
        int16_t left = row[i], up = above[i + pixel], corner = above[i];
        int16_t to_left = distance(up, corner), to_up = distance(left, corner),
                to_corner = distance((int16_t)(left + up), (int16_t)(2 * corner));
        int16_t other = (int16_t)(to_up <= to_corner ? up : corner),
                to_other = (int16_t)(to_up <= to_corner ? to_up : to_corner);
        out[i] = (uint8_t)(row[i + pixel] - (to_left <= to_other ? left : other));
    }
}

/* Each row comes after the number of its filter. */
static bool filter_rows(const Png *png, const Band *band, uint8_t *out, RtError *error) {
    size_t pixel = pixel_size(png), size = row_size(png);
    uint8_t *two_rows = allocate(2, pixel + size, error);
    if (!two_rows) return false;
    if (band->top > 0) sample_row(png, band->top - 1, two_rows + pixel);
    for (int i = 0; i < band->rows; i++, out += 1 + size) {
        uint8_t *above = two_rows + (i % 2 ? pixel + size : 0),
                *row = two_rows + (i % 2 ? 0 : pixel + size);
        *out = png->compresses ? SPNG_FILTER_PAETH : SPNG_FILTER_NONE;
        sample_row(png, band->top + i, png->compresses ? row + pixel : out + 1);
        if (png->compresses) paeth_filter(row, above, pixel, size, out + 1);
    }
    free(two_rows);
    return true;
}

/* A render's noise leaves little for zlib's search to find. Runs alone, after one fixed filter, are
 * four to six times as fast as the defaults, in a file that is about a tenth larger. */
static bool deflate_rows(const Png *png, uint8_t *rows, size_t size, Band *band, RtError *error) {
    enum { MEMORY_LEVEL = 8, ROOM_FOR_FLUSH = 16 };
    z_stream zip = {.next_in = rows, .avail_in = (uInt)size};
    if (deflateInit2(&zip, png->compresses ? Z_BEST_SPEED : Z_NO_COMPRESSION, Z_DEFLATED,
                     -MAX_WBITS, MEMORY_LEVEL, Z_RLE) != Z_OK)
        return FAIL(error, "out of memory");
    zip.avail_out = (uInt)deflateBound(&zip, size) + ROOM_FOR_FLUSH;
    band->bytes = allocate(CHUNK_FRAME + (size_t)zip.avail_out, 1, error);
    if (band->bytes) {
        zip.next_out = band->bytes + CHUNK_HEAD;
        deflate(&zip, band->top + band->rows == png->image->height ? Z_FINISH : Z_SYNC_FLUSH);
        band->size = frame_chunk(band->bytes, "IDAT", zip.total_out);
        band->checksum = (uint32_t)adler32_z(1, rows, size);
    }
    deflateEnd(&zip);
    return band->bytes != NULL;
}

static size_t filtered_size(const Png *png, const Band *band) {
    return (size_t)band->rows * (1 + row_size(png));
}

static bool encode_band(const void *context, Band *band, RtError *error) {
    size_t size = filtered_size(context, band);
    uint8_t *rows = allocate(size, 1, error);
    bool ok = rows && filter_rows(context, band, rows, error) &&
              deflate_rows(context, rows, size, band, error);
    free(rows);
    return ok;
}

static bool put_band(void *context, const Band *band, RtError *error) {
    (void)error;
    Png *png = context;
    png->checksum =
        adler32_combine(png->checksum, band->checksum, (z_off_t)filtered_size(png, band));
    fwrite(band->bytes, 1, band->size, png->stream);
    return true;
}

static bool encode(Png *png, RtError *error) {
    enum { ZLIB_HEADER = 0x7801 };
    if (!put_header(png, error)) return false;
    put_small_chunk(png, "IDAT", 2, ZLIB_HEADER);
    png->checksum = 1;
    BandEncoder encoder = {png->image, .threads = png->display->threads, .encode = encode_band,
                           .write = put_band, .context = png};
    if (!encode_in_bands(&encoder, error)) return false;
    put_small_chunk(png, "IDAT", 4, (uint32_t)png->checksum);
    put_small_chunk(png, "IEND", 0, 0);
    return true;
}

static bool write_colors(const RtImage *image, const RtDisplay *display, bool compresses,
                         FILE *stream, RtError *error) {
    Png png = {image,
               display,
               display_transform_new(display, error),
               .channels = image_is_opaque(image) ? 3 : 4,
               .compresses = compresses,
               .stream = stream};
    bool ok = png.transform && encode(&png, error);
    free(png.transform);
    return ok;
}

bool write_png(const RtImage *image, const RtDisplay *display, FILE *stream, RtError *error) {
    return write_colors(image, display, true, stream, error);
}

bool rt_image_write_quick_png(const RtImage *image, FILE *stream, const RtDisplay *display,
                              RtError *error) {
    return rt_display_check(display, error) && write_colors(image, display, false, stream, error);
}

bool write_png_of_ids(const RtImage *ids, int threads, FILE *stream, RtError *error) {
    RtDisplay deep = {.bits = 16, .threads = threads};
    return encode(&(Png){ids, &deep, .channels = 1, .compresses = true, .stream = stream}, error);
}
