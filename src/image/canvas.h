/* The image that a reader paints, addressed by the rows and columns of the file. */
#pragma once

#include "base/error.h"
#include "image/icc.h"
#include <stddef.h>

/* How a file's pixels lie in the picture. All zeros is rows from the top, each from the left. */
typedef struct {
    bool transposed; /* the file's rows are the picture's columns */
    bool from_right, from_bottom;
} Orientation;

typedef struct {
    RtImage *image;
    IccProfile profile;
    int columns, rows;
    RtPixel *first;
    ptrdiff_t column_step, row_step;
} Canvas;

/* For the size that a header claims, before anything is allocated for it. `room` is the most pixels
 * that a file of this length could hold. */
bool canvas_check_size(double columns, double rows, double room, RtError *error);

/* For a size that has passed that check. */
bool canvas_open(Canvas *canvas, int columns, int rows, Orientation orientation, RtError *error);

/* From red, green, blue and alpha for each pixel, of 8 bits or, if `is_deep`, 16. */
void canvas_paint(const Canvas *canvas, const void *samples, bool is_deep);

static inline RtPixel *canvas_pixel(const Canvas *canvas, int column, int row) {
    return canvas->first + (column * canvas->column_step + row * canvas->row_step);
}
