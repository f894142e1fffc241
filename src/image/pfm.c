/* Portable Float Map: linear light as it is, in rows from the bottom up. The sign of the header's
 * scale gives the byte order. Programs disagree on what its size means, so that is ignored. */
#include "base/memory.h"
#include "image/bands.h"
#include "image/formats.h"
#include "image/netpbm.h"

static void paint(const Canvas *canvas, const uint8_t *raster, size_t channels, bool big_endian) {
    for (int row = 0; row < canvas->rows; row++)
        for (int column = 0; column < canvas->columns; column++, raster += 4 * channels)
            *canvas_pixel(canvas, column, row) = (RtPixel){
                float_at(raster, big_endian), float_at(raster + 4 * (channels / 2), big_endian),
                float_at(raster + 4 * (channels - 1), big_endian), 1};
}

bool read_pfm(ImageFile file, Canvas *canvas, RtError *error) {
    NetpbmHeader header;
    Bytes rest = file.bytes;
    if (!netpbm_take_header(&rest, &header, error)) return false;
    Bytes scale = netpbm_take_word(&rest);
    if (scale.size == 0) return FAIL(error, CUT_SHORT);
    if (!strchr("+-.0123456789", *scale.at)) return FAIL(error, "the scale must be a number");
    if (!canvas_check_size(header.width, header.height, (double)rest.size / 4, error)) return false;
    size_t channels = header.kind == 'F' ? 3 : 1;
    const uint8_t *raster =
        netpbm_take_raster(&rest, &header, 4 * channels * header.width * header.height, error);
    if (!raster || !canvas_open(canvas, (int)header.width, (int)header.height,
                                (Orientation){.from_bottom = true}, error))
        return false;
    paint(canvas, raster, channels, *scale.at != '-');
    return true;
}

/* A band's rows count from the bottom here. */
static bool encode_band(const void *context, Band *band, RtError *error) {
    const RtImage *image = context;
    band->size = band_area(image, band) * sizeof(float[3]);
    uint8_t *end = band->bytes = allocate(band->size, 1, error);
    for (int row = band->top; end && row < band->top + band->rows; row++) {
        const RtPixel *pixels = &image->pixels[image_index(image, 0, image->height - 1 - row)];
        for (int x = 0, width = image->width; x < width; x++, end += sizeof(float[3]))
            memcpy(end, &pixels[x], sizeof(float[3]));
    }
    return end != NULL;
}

bool write_pfm(const RtImage *image, const RtDisplay *display, FILE *stream, RtError *error) {
    const char *scale = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-1.0" : "1.0";
    fprintf(stream, "PF\n%d %d\n%s\n", image->width, image->height, scale);
    BandEncoder encoder = {image, .threads = display->threads, .encode = encode_band,
                           .stream = stream, .context = (void *)image};
    return encode_in_bands(&encoder, error);
}
