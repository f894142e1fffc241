/* Portable Float Map: linear light as it is, in rows from the bottom up. The sign of the header's
 * scale gives the byte order. Programs disagree on what its size means, so that is ignored. */
#include "base/memory.h"
#include "image/formats.h"
#include "image/netpbm.h"
#include <stdlib.h>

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

bool write_pfm(const RtImage *image, const RtDisplay *display, FILE *stream, RtError *error) {
    (void)display;
    float(*row)[3] = allocate((size_t)image->width, sizeof *row, error);
    if (!row) return false;
    const char *scale = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-1.0" : "1.0";
    fprintf(stream, "PF\n%d %d\n%s\n", image->width, image->height, scale);
    for (int y = image->height - 1; y >= 0; y--) {
        for (int x = 0; x < image->width; x++)
            memcpy(row[x], &image->pixels[image_index(image, x, y)], sizeof *row);
        fwrite(row, sizeof *row, (size_t)image->width, stream);
    }
    free(row);
    return true;
}
