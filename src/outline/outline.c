/* Outlines as values, and the simple ones. */
#include "outline/outline.h"
#include "scene/check.h"
#include <stdlib.h>

RtOutline *outline_new(Geos *geos) {
    RtOutline *outline = geos->failed ? NULL : allocate(1, sizeof *outline, geos->error);
    if (geos_check(geos, outline)) atomic_init(&outline->references, 1);
    return outline;
}

size_t outline_add_region(Geos *geos, RtOutline *outline, Area *area) {
    if (geos->failed) return 0;
    Region *region = list_extend(&outline->regions, 1, sizeof *region, geos->error);
    if (!geos_check(geos, region)) return 0;
    *region = (Region){0};
    region_of_area(geos, area, region);
    return outline->regions.count - 1;
}

void outline_place(Geos *geos, RtOutline *outline, Placement placement) {
    if (geos->failed || ((Region *)outline->regions.items)[placement.region].rings.count == 0)
        return;
    geos_check(geos,
               (point_is_usable(placement.offset) ||
                FAIL(geos->error, "a point is not within %g of the origin", MAX_COORDINATE)) &&
                   list_add(&outline->placements, &placement, sizeof placement, geos->error));
}

RtOutline *outline_finish(Geos *geos, RtOutline *outline) {
    geos_close(geos);
    if (!geos->failed) return outline;
    rt_outline_release(outline);
    return NULL;
}

RtOutline *rt_outline_retain(RtOutline *outline) {
    references_add(&outline->references);
    return outline;
}

void rt_outline_release(RtOutline *outline) {
    if (!outline || !references_drop(&outline->references)) return;
    for (size_t i = 0; i < outline->regions.count; i++)
        region_free((Region *)outline->regions.items + i);
    free(outline->regions.items);
    free(outline->placements.items);
    free(outline);
}

Rect outline_bounds(const RtOutline *outline) {
    Rect bounds = EMPTY_RECT;
    const Region *regions = outline->regions.items;
    const Placement *placed = outline->placements.items;
    for (size_t i = 0; i < outline->placements.count; i++)
        bounds = rect_join(bounds, rect_moved(regions[placed[i].region].bounds, placed[i].offset));
    return bounds;
}

bool rt_outline_bounds(const RtOutline *outline, RtVec3 *low, RtVec3 *high) {
    Rect bounds = outline_bounds(outline);
    *low = rt_vec3(bounds.low.x, bounds.low.y, 0);
    *high = rt_vec3(bounds.high.x, bounds.high.y, 0);
    return outline->placements.count > 0;
}

/* Frees the path. */
static RtOutline *outline_of_path(Path *path) {
    Geos geos;
    List layers = {0};
    if (geos_open(&geos, path->error))
        layers_add(&geos, &layers, area_of_fill(&geos, path, FILL_NONZERO), (Fill){0});
    path_free(path);
    return outline_of_layers(&geos, &layers);
}

RtOutline *rt_outline_polygon(const double *points, size_t count, RtError *error) {
    if (count < 3) {
        error_set(error, "'points' must have 3 or more points, not %zu", count);
        return NULL;
    }
    Path path = {.error = error};
    for (size_t i = 0; i < count; i++)
        (i ? path_line : path_move)(&path, (Point){points[2 * i], points[2 * i + 1]});
    path_close(&path);
    return outline_of_path(&path);
}

RtOutline *rt_outline_circle(double radius, RtError *error) {
    if (!check_size("radius", radius, error)) return NULL;
    Path path = {.error = error};
    path_ellipse(&path, (Point){0, 0}, (Point){radius, radius});
    return outline_of_path(&path);
}

RtOutline *rt_outline_rectangle(double width, double height, RtError *error) {
    if (!check_size("width", width, error) || !check_size("height", height, error)) return NULL;
    Path path = {.error = error};
    path_rectangle(&path, (Rect){{-width / 2, -height / 2}, {width / 2, height / 2}},
                   (Point){0, 0});
    return outline_of_path(&path);
}

RtOutline *rt_outline_path(const char *data, RtError *error) {
    Path path = {.error = error};
    const char *wrong = path_draw_data(&path, data);
    if (wrong) {
        error_set(error, "this is not SVG path data, from character %td: \"%.20s\"",
                  wrong - data + 1, wrong);
        error_blank_controls(error);
        path.failed = true;
    }
    Point *points = path.points.items;
    for (size_t i = 0; i < path.points.count; i++) points[i].y = 0 - points[i].y;
    return outline_of_path(&path);
}
