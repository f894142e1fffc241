#include "outline/svg/figures.h"
#include "outline/svg/values.h"
#include <string.h>

Point lengths_of(const Element *element, const char *x, const char *y, Point viewport,
                 Point fallback) {
    return (Point){parse_length(attribute_of(element, x), viewport.x, fallback.x),
                   parse_length(attribute_of(element, y), viewport.y, fallback.y)};
}

static Point pair_of(const Element *element, const char *x, const char *y, Point viewport) {
    return lengths_of(element, x, y, viewport, (Point){0, 0});
}

/* One that is missing equals the other. */
static Point radii_of(const Element *element, Point viewport) {
    Point radii = lengths_of(element, "rx", "ry", viewport, (Point){-1, -1});
    return (Point){radii.x < 0 ? radii.y : radii.x, radii.y < 0 ? radii.x : radii.y};
}

static void draw_rect(const Element *element, Point viewport, Path *path) {
    Point low = pair_of(element, "x", "y", viewport), radii = radii_of(element, viewport);
    Point size = pair_of(element, "width", "height", viewport);
    if (size.x > 0 && size.y > 0)
        path_rectangle(path, (Rect){low, point_add(low, size)},
                       (Point){fmin(radii.x, size.x / 2), fmin(radii.y, size.y / 2)});
}

static void draw_ellipse(const Element *element, Point radii, Point viewport, Path *path) {
    if (radii.x > 0 && radii.y > 0)
        path_ellipse(path, pair_of(element, "cx", "cy", viewport), radii);
}

static void draw_points(const char *text, Path *path) {
    Point p;
    for (size_t i = 0; take_svg_number(&text, &p.x) && take_svg_number(&text, &p.y); i++)
        (i ? path_line : path_move)(path, p);
}

bool draw_figure(Document *document, const Element *element, Point viewport, Path *path) {
    const char *name = element->name;
    if (strcmp(name, "path") == 0) {
        if (path_draw_data(path, attribute_of(element, "d")))
            document_leave_out(document, "the ends of damaged paths");
    } else if (strcmp(name, "rect") == 0) {
        draw_rect(element, viewport, path);
    } else if (strcmp(name, "circle") == 0) {
        double radius = parse_length(attribute_of(element, "r"), mean_side(viewport), 0);
        draw_ellipse(element, (Point){radius, radius}, viewport, path);
    } else if (strcmp(name, "ellipse") == 0) {
        draw_ellipse(element, radii_of(element, viewport), viewport, path);
    } else if (strcmp(name, "line") == 0) {
        path_move(path, pair_of(element, "x1", "y1", viewport));
        path_line(path, pair_of(element, "x2", "y2", viewport));
    } else if (strcmp(name, "polygon") == 0 || strcmp(name, "polyline") == 0) {
        draw_points(attribute_of(element, "points"), path);
        if (strcmp(name, "polygon") == 0) path_close(path);
    } else {
        return false;
    }
    return true;
}
