/* The book's format: P3, in text, a pixel a line. */
#include "image/display.h"
#include "image/formats.h"
#include <stdlib.h>

bool write_ppm(const RtImage *image, const RtDisplay *display, FILE *stream, RtError *error) {
    uint8_t *bytes = display_bytes(image, display, 3, error);
    if (!bytes) return false;
    fprintf(stream, "P3\n%d %d\n255\n", image->width, image->height);
    for (size_t i = 0; i < 3 * image_area(image); i += 3)
        fprintf(stream, "%d %d %d\n", bytes[i], bytes[i + 1], bytes[i + 2]);
    free(bytes);
    return true;
}
