/* New outlines from old. Booleans and offsets work on a layer for each fill. */
#include "outline/outline.h"
#include <stdlib.h>

static bool same_fill(Fill a, Fill b) {
    return a.has_color == b.has_color && rt_equal(a.color, b.color);
}

void layers_add(Geos *geos, List *layers, Area *area, Fill fill) {
    if (!area_is_empty(geos, area))
        geos_check(geos, list_add(layers, &(Layer){area, fill}, sizeof(Layer), geos->error));
}

static Area **room_for_areas(Geos *geos, size_t count) {
    Area **areas = geos->failed ? NULL : (Area **)allocate(count, sizeof(void *), geos->error);
    geos_check(geos, areas != NULL);
    return areas;
}

Area *layers_take_from(Geos *geos, List *layers, size_t first) {
    size_t count = layers->count - first;
    Area **areas = room_for_areas(geos, count);
    layers->count = first;
    if (!areas) return NULL;
    for (size_t i = 0; i < count; i++) areas[i] = ((Layer *)layers->items)[first + i].area;
    Area *all = area_union(geos, areas, count);
    free((void *)areas);
    return all;
}

/* Leaves one layer for each fill. */
static void join_fills(Geos *geos, List *list) {
    Layer *layers = list->items;
    Area **areas = room_for_areas(geos, list->count);
    for (size_t i = 0; areas && i < list->count; i++) {
        size_t count = 0, kept = i + 1;
        areas[count++] = layers[i].area;
        for (size_t j = i + 1; j < list->count; j++)
            if (same_fill(layers[i].fill, layers[j].fill))
                areas[count++] = layers[j].area;
            else
                layers[kept++] = layers[j];
        layers[i].area = area_union(geos, areas, count);
        list->count = kept;
    }
    free((void *)areas);
}

/* Takes from each layer what later ones of other fills cover. */
static void remove_covered(Geos *geos, List *list) {
    Layer *layers = list->items;
    Area **covers = room_for_areas(geos, list->count);
    Rect *bounds = covers ? allocate(list->count, sizeof *bounds, geos->error) : NULL;
    geos_check(geos, bounds);
    for (size_t i = 0; bounds && i < list->count; i++)
        bounds[i] = area_bounds(geos, layers[i].area);
    for (size_t i = 0; bounds && i < list->count && !geos->failed; i++) {
        size_t count = 0;
        for (size_t j = i + 1; j < list->count; j++)
            if (rects_touch(bounds[i], bounds[j]) && !same_fill(layers[i].fill, layers[j].fill))
                covers[count++] = layers[j].area;
        if (count)
            layers[i].area = area_difference(geos, layers[i].area, area_union(geos, covers, count));
    }
    free((void *)covers);
    free(bounds);
}

/* Of layers that do not overlap. */
static RtOutline *outline_of_tiles(Geos *geos, List *layers) {
    RtOutline *outline = outline_new(geos);
    for (size_t i = 0; i < layers->count; i++) {
        Layer layer = ((Layer *)layers->items)[i];
        size_t region = outline_add_region(geos, outline, layer.area);
        outline_place(geos, outline, (Placement){.region = region, .fill = layer.fill});
    }
    free(layers->items);
    return outline_finish(geos, outline);
}

RtOutline *outline_of_layers(Geos *geos, List *layers) {
    remove_covered(geos, layers);
    join_fills(geos, layers);
    return outline_of_tiles(geos, layers);
}

static void add_placements(Geos *geos, const RtOutline *outline, List *layers) {
    for (size_t i = 0; i < outline->placements.count && !geos->failed; i++) {
        Placement placed = ((Placement *)outline->placements.items)[i];
        const Region *region = (Region *)outline->regions.items + placed.region;
        layers_add(geos, layers, area_of_region(geos, region, affine_translation(placed.offset)),
                   placed.fill);
    }
}

static Area *whole_area(Geos *geos, const RtOutline *outline) {
    List list = {0};
    add_placements(geos, outline, &list);
    Area *area = layers_take_from(geos, &list, 0);
    free(list.items);
    return area;
}

/* Opens the Geos. */
static List layers_of(Geos *geos, const RtOutline *outline, RtError *error) {
    List layers = {0};
    geos_open(geos, error);
    add_placements(geos, outline, &layers);
    join_fills(geos, &layers);
    return layers;
}

typedef Area *Cut(Geos *geos, Area *area, Area *tool);

static void cut_layers(Geos *geos, List *list, Cut *cut, Area *tool) {
    Layer *layers = list->items;
    for (size_t i = 0; i < list->count; i++) layers[i].area = cut(geos, layers[i].area, tool);
}

static RtOutline *cut_outline(const RtOutline *a, Cut *cut, const RtOutline *b, RtError *error) {
    Geos geos;
    List layers = layers_of(&geos, a, error);
    cut_layers(&geos, &layers, cut, whole_area(&geos, b));
    return outline_of_tiles(&geos, &layers);
}

RtOutline *rt_outline_difference(const RtOutline *a, const RtOutline *b, RtError *error) {
    return cut_outline(a, area_difference, b, error);
}

RtOutline *rt_outline_intersection(const RtOutline *a, const RtOutline *b, RtError *error) {
    return cut_outline(a, area_intersection, b, error);
}

RtOutline *rt_outline_union(const RtOutline *a, const RtOutline *b, RtError *error) {
    Geos geos;
    List layers = layers_of(&geos, a, error);
    add_placements(&geos, b, &layers);
    return outline_of_layers(&geos, &layers);
}

RtOutline *outline_plain(const RtOutline *outline, RtError *error) {
    Geos geos;
    List layers = {0};
    geos_open(&geos, error);
    layers_add(&geos, &layers, whole_area(&geos, outline), (Fill){0});
    return outline_of_tiles(&geos, &layers);
}

/* Only the outer edge moves: the edges between colours stay where they are. */
RtOutline *rt_outline_offset(const RtOutline *outline, double distance, RtError *error) {
    if (!check_range("distance", distance, -MAX_COORDINATE, MAX_COORDINATE, error)) return NULL;
    Geos geos;
    List old = layers_of(&geos, outline, error), layers = {0};
    const Layer *fills = old.items;
    if (distance < 0 && old.count > 1) {
        Area *kept = area_offset(&geos, whole_area(&geos, outline), distance, GEOSBUF_JOIN_ROUND);
        cut_layers(&geos, &old, area_intersection, kept);
        return outline_of_tiles(&geos, &old);
    }
    for (size_t i = old.count; i-- > 0;)
        layers_add(&geos, &layers, area_offset(&geos, fills[i].area, distance, GEOSBUF_JOIN_ROUND),
                   fills[i].fill);
    if (old.count > 1) add_placements(&geos, outline, &layers);
    free(old.items);
    return outline_of_layers(&geos, &layers);
}

static RtOutline *transform(const RtOutline *old, Affine map, RtError *error) {
    Geos geos;
    geos_open(&geos, error);
    RtOutline *outline = outline_new(&geos);
    Affine linear = {map.x, map.y, {0, 0}};
    for (size_t i = 0; i < old->regions.count; i++)
        outline_add_region(&geos, outline,
                           area_of_region(&geos, (Region *)old->regions.items + i, linear));
    for (size_t i = 0; i < old->placements.count; i++) {
        Placement placed = ((Placement *)old->placements.items)[i];
        placed.offset = affine_point(map, placed.offset);
        outline_place(&geos, outline, placed);
    }
    return outline_finish(&geos, outline);
}

RtOutline *rt_outline_translate(const RtOutline *outline, double x, double y, RtError *error) {
    return transform(outline, affine_translation((Point){x, y}), error);
}

RtOutline *rt_outline_rotate(const RtOutline *outline, double degrees, RtError *error) {
    return transform(outline, affine_rotation(degrees), error);
}

RtOutline *rt_outline_scale(const RtOutline *outline, double x, double y, RtError *error) {
    return transform(outline, affine_scaling(x, y), error);
}
