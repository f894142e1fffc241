/* Portable Float Map: linear light as it is, in rows from the bottom up. */
#include "image/formats.h"

bool write_pfm(const RtImage *image, const RtDisplay *display, FILE *stream, RtError *error) {
    (void)display;
    (void)error;
    /* The sign of the scale gives the byte order. */
    const char *scale = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "-1.0" : "1.0";
    fprintf(stream, "PF\n%d %d\n%s\n", image->width, image->height, scale);
    for (int y = image->height - 1; y >= 0; y--)
        for (int x = 0; x < image->width; x++)
            fwrite(&image->pixels[image_index(image, x, y)], sizeof(float), 3, stream);
    return true;
}
