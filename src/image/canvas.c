#include "image/canvas.h"

bool canvas_check_size(double columns, double rows, double room, RtError *error) {
    if (columns < 1 || rows < 1) return FAIL(error, "it is damaged: its header gives it no pixels");
    if (!rt_image_check_size(columns, rows, error))
        return FAIL(error, "%.0fx%.0f is too large: the limit is %d pixels a side, and %d in all",
                    columns, rows, RT_MAX_IMAGE_SIDE, RT_MAX_IMAGE_PIXELS);
    return columns * rows <= room ||
           FAIL(error, "it is cut short: it cannot hold its %.0fx%.0f pixels", columns, rows);
}

bool canvas_open(Canvas *canvas, int columns, int rows, Orientation orientation, RtError *error) {
    bool transposed = orientation.transposed;
    int width = transposed ? rows : columns, height = transposed ? columns : rows;
    RtImage *image = image_new_clear(width, height, error);
    if (!image) return false;
    int x = orientation.from_right ? width - 1 : 0, y = orientation.from_bottom ? height - 1 : 0;
    int x_step = orientation.from_right ? -1 : 1, y_step = orientation.from_bottom ? -width : width;
    *canvas = (Canvas){.image = image,
                       .columns = columns,
                       .rows = rows,
                       .first = &image->pixels[image_index(image, x, y)],
                       .column_step = transposed ? y_step : x_step,
                       .row_step = transposed ? x_step : y_step};
    return true;
}

void canvas_paint(const Canvas *canvas, const void *samples, bool is_deep) {
    const uint16_t *words = samples;
    const uint8_t *bytes = samples;
    for (int row = 0; row < canvas->rows; row++)
        for (int column = 0; column < canvas->columns; column++) {
            float rgba[4];
            for (int i = 0; i < 4; i++)
                rgba[i] = is_deep ? (float)*words++ / UINT16_MAX : (float)*bytes++ / UINT8_MAX;
            *canvas_pixel(canvas, column, row) = (RtPixel){rgba[0], rgba[1], rgba[2], rgba[3]};
        }
}
