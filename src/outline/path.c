#include "outline/path.h"
#include "rtlua/outline.h"
#include <stdlib.h>

/* Radians. A curve turns by less at each point than rim.c takes for a corner. */
static const double ARC_STEP = M_PI / 64, LEAST_CURVE_STEP = 0.06, MOST_CURVE_STEP = 0.2;

static void add_point(Path *path, Point point) {
    if (path->failed) return;
    path->failed = true;
    if (!point_is_usable(point))
        error_set(path->error, "a point is not within %g of the origin", MAX_COORDINATE);
    else if (path->points.count >= RT_MAX_OUTLINE_POINTS)
        error_set(path->error, "it has too many points: the limit is %d", RT_MAX_OUTLINE_POINTS);
    else if (list_add(&path->points, &point, sizeof point, path->error)) {
        ((Contour *)path->contours.items)[path->contours.count - 1].count++;
        path->failed = false;
    }
}

void path_move(Path *path, Point to) {
    path->pen = to;
    path->is_drawing = false;
}

void path_line(Path *path, Point to) {
    if (!path->is_drawing && !path->failed) {
        Contour contour = {.first = path->points.count};
        path->failed = !list_add(&path->contours, &contour, sizeof contour, path->error);
        path->is_drawing = true;
        add_point(path, path->pen);
    }
    if (!point_equal(to, path->pen)) add_point(path, to);
    path->pen = to;
}

/* Relative commands come back to their start only within rounding, which would leave a tiny edge
 * in any direction. */
void path_close(Path *path) {
    if (!path->is_drawing || path->failed) return;
    Contour *contour = (Contour *)path->contours.items + path->contours.count - 1;
    const Point *points = (Point *)path->points.items + contour->first;
    if (contour->count > 2 &&
        point_length(point_sub(path->pen, points[0])) <
            1e-9 * point_length(point_sub(points[contour->count / 2], points[0]))) {
        contour->count--;
        path->points.count--;
    }
    contour->is_closed = true;
    path_move(path, points[0]);
}

/* Of the control polygon, which a Bezier curve's cannot exceed. */
static double total_turn(const Point p[4]) {
    Point a = point_sub(p[1], p[0]), b = point_sub(p[2], p[1]), c = point_sub(p[3], p[2]);
    return fmax(angle_between(a, b) + angle_between(b, c), angle_between(a, c));
}

/* How far a piece of a curve may turn, and how large that times its length may be, which is eight
 * times its distance from the curve. */
typedef struct {
    double turn, bulge;
} Tolerance;

/* De Casteljau's halving. Only a cusp uses up its `levels`. */
static void flatten(Path *path, const Point p[4], Tolerance most, int levels) {
    double turn = total_turn(p), bulge = turn * point_length(point_sub(p[3], p[0]));
    if (levels == 0 || path->failed || !(turn > most.turn || bulge > most.bulge)) {
        path_line(path, p[3]);
        return;
    }
    Point a = point_middle(p[0], p[1]), b = point_middle(p[1], p[2]), c = point_middle(p[2], p[3]);
    Point ab = point_middle(a, b), bc = point_middle(b, c), middle = point_middle(ab, bc);
    flatten(path, (Point[]){p[0], a, ab, middle}, most, levels - 1);
    flatten(path, (Point[]){middle, bc, c, p[3]}, most, levels - 1);
}

/* A gentle curve may be long beside its figure, so it takes smaller turns. */
void path_cubic(Path *path, Point first, Point second, Point to) {
    const Point p[] = {path->pen, first, second, to};
    double length = 0;
    for (int i = 0; i < 3; i++) length += point_length(point_sub(p[i + 1], p[i]));
    double turn = fmin(fmax(sqrt(total_turn(p) / 48), LEAST_CURVE_STEP), MOST_CURVE_STEP);
    double size = fmax(point_length(point_sub(to, p[0])), length / 3);
    flatten(path, p, (Tolerance){turn, size / 80}, 7);
}

void path_quadratic(Path *path, Point control, Point to) {
    path_cubic(path, point_add(control, point_scale(point_sub(path->pen, control), 1.0 / 3)),
               point_add(control, point_scale(point_sub(to, control), 1.0 / 3)), to);
}

/* The points between the ends of an arc of the unit circle, under a map. */
static void draw_arc(Path *path, Affine map, double start, double sweep) {
    if (!isfinite(sweep)) return;
    int steps = (int)ceil(fabs(sweep) / ARC_STEP - 1e-6);
    for (int i = 1; i < steps; i++) {
        Point on_circle = affine_rotation((start + sweep * i / steps) * 180 / M_PI).x;
        path_line(path, affine_point(map, on_circle));
    }
}

/* SVG 1.1, appendix F.6, worked in the space in which the ellipse is the unit circle. */
void path_arc(Path *path, Point radii, double degrees, bool is_large, bool sweep, Point to) {
    Point half =
        affine_vector(affine_rotation(-degrees), point_scale(point_sub(path->pen, to), 0.5));
    half = (Point){half.x / fabs(radii.x), half.y / fabs(radii.y)};
    double length = point_length(half), growth = fmax(length, 1);
    if (length > 0 && isfinite(length)) {
        half = point_scale(half, 1 / growth);
        double away = sqrt(fmax(1 - point_dot(half, half), 0)) * (is_large == sweep ? -1 : 1);
        Point center = point_scale(point_unit((Point){half.y, -half.x}), away);
        Affine map = affine_compose(affine_rotation(degrees),
                                    affine_scaling(fabs(radii.x) * growth, fabs(radii.y) * growth));
        map.offset = point_add(affine_vector(map, center), point_middle(path->pen, to));
        double angle = 2 * asin(fmin(length, 1));
        draw_arc(path, map, atan2(half.y - center.y, half.x - center.x),
                 (is_large ? 2 * M_PI - angle : angle) * (sweep ? 1 : -1));
    }
    path_line(path, to);
}

void path_ellipse(Path *path, Point center, Point radii) {
    path_move(path, (Point){center.x + radii.x, center.y});
    draw_arc(path, (Affine){{radii.x, 0}, {0, radii.y}, center}, 0, 2 * M_PI);
    path_close(path);
}

void path_rectangle(Path *path, Rect rect, Point corner_radii) {
    const Point corners[] = {
        rect.low, {rect.high.x, rect.low.y}, rect.high, {rect.low.x, rect.high.y}};
    Point r = corner_radii.x > 0 && corner_radii.y > 0 ? corner_radii : (Point){0, 0};
    const Point sides[] = {{0, -r.y}, {r.x, 0}, {0, r.y}, {-r.x, 0}};
    path_move(path, point_sub(corners[0], sides[0]));
    for (int i = 0; i < 4; i++) {
        Point start = point_sub(corners[i], sides[i]);
        bool has_side = point_length(point_sub(start, path->pen)) > 1e-9 * r.x;
        if (has_side) path_line(path, start);
        path_arc(path, r, 0, false, true, point_add(corners[i], sides[(i + 1) % 4]));
    }
    path_close(path);
}

void path_free(Path *path) {
    free(path->points.items);
    free(path->contours.items);
}
