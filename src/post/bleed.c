#include "post/bleed.h"

/* Each ring is a mean over many pixels. Streaks from single ones would make their noise look like
 * detail. */
enum { RINGS = 2, REACH = 3 };

/* Alpha holds the number of the ring in which a pixel got its colour, or 0 until it has one. */
static RtPixel from_neighbours(const RtImage *image, int x, int y, float ring) {
    RtPixel sum = {0};
    for (int row = y > REACH ? y - REACH : 0; row <= y + REACH && row < image->height; row++)
        for (int column = x > REACH ? x - REACH : 0; column <= x + REACH && column < image->width;
             column++) {
            RtPixel p = image->pixels[image_index(image, column, row)];
            if (p.a > 0 && p.a < ring)
                sum = (RtPixel){sum.r + p.r, sum.g + p.g, sum.b + p.b, sum.a + 1};
        }
    return sum.a > 0 ? (RtPixel){sum.r / sum.a, sum.g / sum.a, sum.b / sum.a, ring} : sum;
}

RtImage *bled_outward(const RtImage *image, const RtImage *coverage, RtError *error) {
    RtImage *bled = image_new_clear(image->width, image->height, error);
    if (!bled) return NULL;
    for (size_t i = 0; i < image_area(image); i++) {
        RtPixel p = image->pixels[i];
        float share = coverage->pixels[i].a;
        if (share > 0) bled->pixels[i] = (RtPixel){p.r / share, p.g / share, p.b / share, 1};
    }
    for (int ring = 2; ring <= RINGS + 1; ring++)
        for (int y = 0; y < image->height; y++)
            for (int x = 0; x < image->width; x++) {
                RtPixel *pixel = &bled->pixels[image_index(bled, x, y)];
                if (pixel->a == 0) *pixel = from_neighbours(bled, x, y, (float)ring);
            }
    return bled;
}
