/* An image's rows in bands, which threads encode side by side. The bands depend on the image alone,
 * so a file has the same bytes with any number of threads. */
#pragma once

#include "image/image.h"
#include <stdint.h>

typedef struct {
    int top, rows;
    uint8_t *bytes; /* what it has become, which goes back through free() */
    size_t size;
    uint32_t checksum; /* for a format that has one */
} Band;

typedef struct {
    const RtImage *image;
    int rows;    /* in a band, or 0 for enough to be worth a thread's while */
    int threads; /* as in RtDisplay */
    /* On any thread. */
    bool (*encode)(const void *context, Band *band, RtError *error);
    /* On the caller's, from the top down. If it is NULL, the bytes go to `stream`, if any. */
    bool (*write)(void *context, const Band *band, RtError *error);
    FILE *stream;
    void *context;
} BandEncoder;

bool encode_in_bands(const BandEncoder *encoder, RtError *error);

static inline const RtPixel *band_pixels(const RtImage *image, const Band *band) {
    return &image->pixels[image_index(image, 0, band->top)];
}

static inline size_t band_area(const RtImage *image, const Band *band) {
    return image_index(image, 0, band->rows);
}
