#include "outline/svg/values.h"
#include <string.h>
#include <strings.h>

double parse_length(const char *text, double whole, double fallback) {
    static const struct {
        char name[3];
        double pixels;
    } UNITS[] = {{"in", 96}, {"cm", 96 / 2.54}, {"mm", 96 / 25.4}, {"pt", 96 / 72.0},
                 {"pc", 16}, {"em", 16},        {"ex", 8}};
    double number = 0;
    if (!take_svg_number(&text, &number)) return fallback;
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (strcasecmp(text, UNITS[i].name) == 0) return number * UNITS[i].pixels;
    return *text == '%' ? number * whole / 100 : number;
}

double parse_opacity(const char *text) { return fmin(fmax(parse_length(text, 1, 1), 0), 1); }

static bool is_call(const char *text, const char *name) {
    return strncmp(text, name, strlen(name)) == 0;
}

static Affine transform_of(const char *name, const double *n, int count) {
    Point pivot = {n[1], n[2]};
    double slope = tan(n[0] * M_PI / 180);
    if (is_call(name, "matrix") && count == 6)
        return (Affine){{n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}};
    if (is_call(name, "translate")) return affine_translation((Point){n[0], n[1]});
    if (is_call(name, "scale")) return affine_scaling(n[0], count > 1 ? n[1] : n[0]);
    if (is_call(name, "skewX")) return (Affine){{1, 0}, {slope, 1}, {0, 0}};
    if (is_call(name, "skewY")) return (Affine){{1, slope}, {0, 1}, {0, 0}};
    if (!is_call(name, "rotate")) return affine_scaling(1, 1);
    Affine turn = affine_rotation(n[0]);
    turn.offset = point_sub(pivot, affine_vector(turn, pivot));
    return turn;
}

Affine parse_transform(const char *text) {
    Affine map = affine_scaling(1, 1);
    for (const char *name = text; (text = strchr(name, '(')); name = text + 1) {
        double numbers[6] = {0};
        int count = 0;
        for (text++; count < 6 && take_svg_number(&text, &numbers[count]); count++)
            text += strspn(text, "degpx "); /* the units that CSS wants */
        if (*text != ')' || count == 0) break;
        map = affine_compose(map, transform_of(name + strspn(name, " ,"), numbers, count));
    }
    return map;
}

bool parse_view_box(const char *text, Rect *box) {
    double n[4];
    for (int i = 0; i < 4; i++)
        if (!take_svg_number(&text, &n[i])) return false;
    *box = (Rect){{n[0], n[1]}, {n[0] + n[2], n[1] + n[3]}};
    return box->high.x > box->low.x && box->high.y > box->low.y;
}

Affine fit_view_box(Rect box, Point size, const char *aspect) {
    Point own = rect_size(box), scale = {size.x / own.x, size.y / own.y};
    if (!strstr(aspect, "none"))
        scale.x = scale.y =
            strstr(aspect, "slice") ? fmax(scale.x, scale.y) : fmin(scale.x, scale.y);
    Point share = {strstr(aspect, "xMin")   ? 0
                   : strstr(aspect, "xMax") ? 1
                                            : 0.5,
                   strstr(aspect, "YMin")   ? 0
                   : strstr(aspect, "YMax") ? 1
                                            : 0.5};
    Affine map = affine_scaling(scale.x, scale.y);
    map.offset = (Point){share.x * (size.x - own.x * scale.x) - box.low.x * scale.x,
                         share.y * (size.y - own.y * scale.y) - box.low.y * scale.y};
    return map;
}
