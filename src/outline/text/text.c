/* From glyphs in their places to an outline. Glyphs that touch, as in Arabic or under an accent,
 * are joined into a cluster, so that no face lies inside the solid. Each glyph is filled once, and
 * each cluster made once. */
#include "base/table.h"
#include "outline/outline.h"
#include "outline/text/layout.h"
#include "scene/check.h"
#include <stdlib.h>

/* How many glyphs back one may touch another. */
enum { REACH = 8 };

typedef struct {
    Area *area;
    Rect bounds;
} Ink;

typedef struct {
    Geos geos;
    RtFonts *fonts;
    Layout layout;
    RtOutline *outline;
    double scale;
    List inks;
    Table ink_of_glyph, region_of_cluster, pair_touches; /* all counted from 1 */
} Inker;

/* Equal for the same glyphs in the same places, as seen from `origin`. */
static Digest digest_glyph(Digest earlier, Glyph glyph, Point origin) {
    return DIGEST_NUMBERS(earlier, glyph.font, glyph.id, glyph.at.x - origin.x,
                          glyph.at.y - origin.y);
}

/* NULL after a failure. */
static uint64_t *entry(Inker *inker, Table *table, Digest key) {
    uint64_t *value = inker->geos.failed ? NULL : table_value(table, key, inker->geos.error);
    geos_check(&inker->geos, value);
    return value;
}

static Ink ink_of(Inker *inker, Glyph glyph) {
    Geos *geos = &inker->geos;
    uint64_t *number = entry(inker, &inker->ink_of_glyph, digest_glyph(0, glyph, glyph.at));
    if (!number) return (Ink){NULL, EMPTY_RECT};
    if (*number) return ((Ink *)inker->inks.items)[*number - 1];
    Path path = {.error = geos->error};
    font_draw(inker->fonts, (Font *)inker->layout.fonts.items + glyph.font, glyph.id, &path);
    Area *area = area_of_fill(geos, &path, FILL_NONZERO);
    path_free(&path);
    Ink ink = {area, area_bounds(geos, area)};
    if (geos_check(geos, list_add(&inker->inks, &ink, sizeof ink, geos->error)))
        *number = inker->inks.count;
    return ink;
}

static Area *area_from(Inker *inker, Glyph glyph, Point origin) {
    return area_transform(&inker->geos, ink_of(inker, glyph).area,
                          affine_translation(point_sub(glyph.at, origin)));
}

static bool glyphs_touch(Inker *inker, Glyph a, Glyph b) {
    Ink ink = ink_of(inker, a);
    if (!rects_touch(rect_moved(ink.bounds, a.at), rect_moved(ink_of(inker, b).bounds, b.at)))
        return false;
    uint64_t *known =
        entry(inker, &inker->pair_touches, digest_glyph(digest_glyph(0, a, a.at), b, a.at));
    if (known && !*known)
        *known = areas_touch(&inker->geos, ink.area, area_from(inker, b, a.at)) ? 2 : 1;
    return known && *known == 2;
}

static size_t cluster_length(Inker *inker, const Glyph *glyphs, size_t count) {
    size_t length = 1;
    for (size_t i = 0; i < length; i++)
        for (size_t j = length; j < count && j <= i + REACH; j++)
            if (glyphs_touch(inker, glyphs[i], glyphs[j])) length = j + 1;
    return length;
}

static size_t add_cluster(Inker *inker, const Glyph *glyphs, size_t count) {
    Geos *geos = &inker->geos;
    Area **areas = (Area **)allocate(count, sizeof(void *), geos->error);
    if (!geos_check(geos, areas != NULL)) return 0;
    for (size_t i = 0; i < count; i++) areas[i] = area_from(inker, glyphs[i], glyphs[0].at);
    Area *area = area_transform(geos, area_union(geos, areas, count),
                                affine_scaling(inker->scale, inker->scale));
    free((void *)areas);
    return outline_add_region(geos, inker->outline, area);
}

static void place_cluster(Inker *inker, const Glyph *glyphs, size_t count) {
    Digest key = 0;
    for (size_t i = 0; i < count; i++) key = digest_glyph(key, glyphs[i], glyphs[0].at);
    uint64_t *number = entry(inker, &inker->region_of_cluster, key);
    if (!number) return;
    if (!*number) *number = add_cluster(inker, glyphs, count) + 1;
    outline_place(&inker->geos, inker->outline,
                  (Placement){*number - 1, .offset = point_scale(glyphs[0].at, inker->scale)});
}

RtOutline *rt_outline_text(RtFonts *fonts, const RtText *text, RtError *error) {
    if (!check_size("size", text->size, error)) return NULL;
    Inker inker = {.fonts = fonts, .scale = text->size / EM};
    Geos *geos = &inker.geos;
    if (geos_open(geos, error)) geos_check(geos, lay_out(fonts, text, &inker.layout, error));
    inker.outline = outline_new(geos);
    const Glyph *glyphs = inker.layout.glyphs.items;
    for (size_t left = inker.layout.glyphs.count; left && !geos->failed;) {
        size_t length = cluster_length(&inker, glyphs, left);
        place_cluster(&inker, glyphs, length);
        glyphs += length;
        left -= length;
    }
    layout_free(fonts, &inker.layout);
    free(inker.inks.items);
    free(inker.ink_of_glyph.entries);
    free(inker.region_of_cluster.entries);
    free(inker.pair_touches.entries);
    return outline_finish(geos, inker.outline);
}
