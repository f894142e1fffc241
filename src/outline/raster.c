/* Each edge adds the signed area to its right to the pixels that it crosses, as differences between
 * neighbours. Since nothing overlaps, the running sum along a row is then the exact coverage. */
#include "outline/raster.h"
#include "outline/outline.h"
#include <limits.h>

/* Of an edge that falls by `height` within one pixel, around `x`. */
static void add_piece(RtPixel *row, int width, double x, double height) {
    int column = (int)fmin(fmax(x, 0), width - 1);
    double passed_on = height * (x - column);
    row[column].a += (float)(height - passed_on);
    if (column + 1 < width) row[column + 1].a += (float)passed_on;
}

/* Of an edge that falls by `height` within one row. */
static void add_crossing(RtPixel *row, int width, double left, double right, double height) {
    if (!(right > left)) add_piece(row, width, left, height);
    for (double from = left; from < right;) {
        double to = fmin(floor(from) + 1, right);
        add_piece(row, width, (from + to) / 2, height * (to - from) / (right - left));
        from = to;
    }
}

static void add_edge(RtImage *image, Point a, Point b) {
    if (a.y == b.y) return;
    double top = fmin(a.y, b.y), bottom = fmax(a.y, b.y), slope = (b.x - a.x) / (b.y - a.y);
    for (int y = (int)fmax(top, 0); y < bottom && y < image->height; y++) {
        double from = fmax(top, y), to = fmin(bottom, y + 1), x0 = a.x + slope * (from - a.y),
               x1 = a.x + slope * (to - a.y);
        add_crossing(&image->pixels[image_index(image, 0, y)], image->width, fmin(x0, x1),
                     fmax(x0, x1), copysign(to - from, b.y - a.y));
    }
}

static void add_region(RtImage *image, const Region *region, Affine map) {
    const Ring *rings = region->rings.items;
    const Point *points = region->points.items;
    for (size_t ring = 0; ring < region->rings.count; ring++)
        for (size_t i = rings[ring].first; i < rings[ring].first + rings[ring].count; i++)
            add_edge(image, affine_point(map, points[i]), affine_point(map, points[i + 1]));
}

static void sum_row(RtPixel *row, int width, RtVec3 color) {
    const double rounding = 1e-4; /* which must leave the inside solid and the outside clear */
    double covered = 0;
    for (int x = 0; x < width; x++) {
        covered += (double)row[x].a;
        double alpha = covered < rounding ? 0 : covered > 1 - rounding ? 1 : covered;
        row[x] = (RtPixel){(float)color.x, (float)color.y, (float)color.z, (float)alpha};
    }
}

RtImage *outline_rasterize(const RtOutline *outline, RtVec3 color, Point origin, double scale,
                           int *x, int *y, RtError *error) {
    RtVec3 low, high;
    if (!rt_outline_bounds(outline, &low, &high)) low = high = rt_splat(0);
    low = rt_scale(low, scale);
    high = rt_scale(high, scale);
    double left = floor(origin.x + low.x), top = floor(origin.y - high.y),
           width = floor(origin.x + high.x) + 1 - left, height = floor(origin.y - low.y) + 1 - top;
    if (!rt_image_check_size(width, height, &(RtError){{0}}) ||
        fmax(fabs(left), fabs(top)) > INT_MAX) {
        error_set(error, "it is too large or too far out for a picture, at %.0fx%.0f pixels", width,
                  height);
        return NULL;
    }
    RtImage *image = image_new_clear((int)width, (int)height, error);
    if (!image) return NULL;
    const Placement *placements = outline->placements.items;
    for (size_t i = 0; i < outline->placements.count; i++) {
        Point offset = {origin.x + scale * placements[i].offset.x - left,
                        origin.y - scale * placements[i].offset.y - top};
        add_region(image, &((const Region *)outline->regions.items)[placements[i].region],
                   (Affine){{scale, 0}, {0, -scale}, offset});
    }
    for (int row = 0; row < image->height; row++)
        sum_row(&image->pixels[image_index(image, 0, row)], image->width, color);
    *x = (int)left;
    *y = (int)top;
    return image;
}
