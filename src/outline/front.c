/* A bevel is built from contour lines. Each level is an inward offset of the polygon, and the band
 * between two levels is triangulated as a flat figure. Offsets end where a stroke is too thin for
 * them, so the surface is a height field, and cannot cross itself.
 *
 * Where a level has ended, a band's triangles reach across the stroke. The middles of those chords
 * lie near the medial axis (Prasad 1997), and are raised to make a ridge. */
#include "outline/front.h"
#include "base/table.h"
#include "outline/rim.h"
#include "outline/triangulate.h"
#include <stdlib.h>

typedef struct {
    RimPoint rim;
    double inset;
    uint32_t vertices[2]; /* one for each normal */
} Knot;

typedef struct {
    Geos *geos;
    Front front;
    double size;
    List knots;
    Table knot_at; /* counted from 1 */
    Table edges;   /* where rings touch, a knot knows only those of one */
} Builder;

static Digest key_of(Point at) {
    at = point_add(at, (Point){0, 0}); /* -0 is 0 */
    return digest_bytes((Digest){0}, &at, sizeof at);
}

static Digest edge_key(Point from, Point to) { return digest_pair(key_of(from), key_of(to)); }

/* On the quarter circle. A `direction` that is short leans the normal less. */
static uint32_t add_vertex(Builder *builder, Point at, double inset, Point direction) {
    double bevel = builder->front.bevel, lean = inset < bevel ? 1 - inset / bevel : 0;
    Point out = point_scale(direction, lean);
    FrontVertex vertex = {at, bevel * (1 - sqrt(1 - lean * lean)),
                          rt_vec3(out.x, out.y, lean == 1 ? 0 : sqrt(1 - point_dot(out, out)))};
    List *vertices = &builder->front.vertices;
    geos_check(builder->geos, list_add(vertices, &vertex, sizeof vertex, builder->geos->error));
    return (uint32_t)vertices->count - 1;
}

static void add_knot(Builder *builder, RimPoint rim, double inset) {
    Geos *geos = builder->geos;
    Knot knot = {.rim = rim, .inset = inset};
    knot.vertices[0] = knot.vertices[1] = add_vertex(builder, rim.at, inset, rim.normals[0]);
    if (is_corner(&rim) && inset < builder->front.bevel)
        knot.vertices[1] = add_vertex(builder, rim.at, inset, rim.normals[1]);
    uint64_t *number = table_value(&builder->knot_at, key_of(rim.at), geos->error);
    if (geos_check(geos, number && list_add(&builder->knots, &knot, sizeof knot, geos->error)))
        *number = builder->knots.count;
    uint64_t *edge = table_value(&builder->edges, edge_key(rim.at, rim.next), geos->error);
    if (geos_check(geos, edge)) *edge = 1;
}

static void add_level(Builder *builder, Area *level, double inset) {
    Region region = {0};
    region_of_area(builder->geos, level, &region);
    for (size_t i = 0; i < region.rings.count && !builder->geos->failed; i++) {
        Ring ring = ((Ring *)region.rings.items)[i];
        for (size_t j = 0; j < ring.count; j++)
            add_knot(builder, rim_point(&region, ring, j, builder->size), inset);
    }
    region_free(&region);
}

/* Which of a corner's two edges a triangle lies along. */
static int side_toward(const Knot *knot, const Knot *b, const Knot *c) {
    const RimPoint *rim = &knot->rim;
    if (point_equal(b->rim.at, rim->next) || point_equal(c->rim.at, rim->next)) return 1;
    if (point_equal(b->rim.at, rim->previous) || point_equal(c->rim.at, rim->previous)) return 0;
    Point toward = point_sub(point_middle(b->rim.at, c->rim.at), rim->at);
    return point_dot(toward, point_unit(point_sub(rim->next, rim->at))) >
           point_dot(toward, point_unit(point_sub(rim->previous, rim->at)));
}

/* A triangle runs along an outer edge the same way as its ring does. */
static bool is_chord(const Builder *builder, const Knot *a, const Knot *b, double inner_inset) {
    return a->inset == b->inset && a->inset < inner_inset &&
           !table_find(&builder->edges, edge_key(a->rim.at, b->rim.at));
}

static double distance_to_edge(Point p, Point from, Point to) {
    Point edge = point_sub(to, from), away = point_sub(p, from);
    double along = fmin(fmax(point_dot(away, edge) / point_dot(edge, edge), 0), 1);
    return point_length(point_sub(away, point_scale(edge, along)));
}

/* The distance from a point to the nearer of a knot's edges, and the normal there. */
static double clearance(const RimPoint *rim, Point p, Point *normal) {
    double behind = distance_to_edge(p, rim->at, rim->previous);
    double ahead = distance_to_edge(p, rim->at, rim->next);
    *normal = rim->normals[ahead < behind];
    return fmin(behind, ahead);
}

/* The same whichever end comes first, so the triangles on both sides meet in it. */
static uint32_t add_ridge(Builder *builder, const Knot *a, const Knot *b, double inner_inset) {
    Point middle = point_middle(a->rim.at, b->rim.at), normal_a, normal_b;
    double room =
        fmin(clearance(&a->rim, middle, &normal_a), clearance(&b->rim, middle, &normal_b));
    return add_vertex(builder, middle, fmin(a->inset + room, inner_inset),
                      point_middle(normal_a, normal_b));
}

static void add_triangle(Builder *builder, uint32_t a, uint32_t b, uint32_t c) {
    geos_check(builder->geos, list_add(&builder->front.corners, (uint32_t[]){a, b, c}, 3 * sizeof a,
                                       builder->geos->error));
}

/* Cuts off each corner that lies between two ridge points, and fans out the rest from one. */
static void add_ridged(Builder *builder, const Knot *const knots[3], double inner_inset) {
    uint32_t ridges[3], rest[6], count = 0, first = 0;
    bool is_split[3];
    for (int i = 0; i < 3; i++) {
        is_split[i] = is_chord(builder, knots[i], knots[(i + 1) % 3], inner_inset);
        ridges[i] = is_split[i] ? add_ridge(builder, knots[i], knots[(i + 1) % 3], inner_inset) : 0;
    }
    for (int i = 0; i < 3; i++) {
        int before = (i + 2) % 3;
        uint32_t corner =
            knots[i]->vertices[side_toward(knots[i], knots[(i + 1) % 3], knots[before])];
        if (is_split[before] && is_split[i])
            add_triangle(builder, ridges[before], corner, ridges[i]);
        else
            rest[count++] = corner;
        if (!is_split[i]) continue;
        first = count;
        rest[count++] = ridges[i];
    }
    for (uint32_t i = 2; i < count; i++)
        add_triangle(builder, rest[first], rest[(first + i - 1) % count],
                     rest[(first + i) % count]);
}

static const Knot *find_knot(const Builder *builder, Point at) {
    return (Knot *)builder->knots.items + table_find(&builder->knot_at, key_of(at)) - 1;
}

/* `inner` may be NULL, for the top. */
static void add_band(Builder *builder, Area *outer, Area *inner, double inner_inset) {
    Region band = {0};
    List list = {0};
    region_of_area(builder->geos, outer, &band);
    if (inner) region_of_area(builder->geos, inner, &band);
    triangulate(builder->geos, &band, &list);
    region_free(&band);
    for (size_t i = 0; i < list.count && !builder->geos->failed; i += 3) {
        const Knot *knots[3];
        for (size_t j = 0; j < 3; j++) knots[j] = find_knot(builder, ((Point *)list.items)[i + j]);
        add_ridged(builder, knots, inner_inset);
    }
    free(list.items);
}

/* An offset takes time in the square of the detail that it wipes out, so this starts gently. */
static bool outlasts_inset(Geos *geos, Area *area, double inset) {
    static const double SHARES[] = {0.08, 0.22, 0.7};
    for (size_t i = 0; i < COUNT_OF(SHARES); i++)
        area = area_offset(geos, area, -SHARES[i] * inset, GEOSBUF_JOIN_MITRE);
    return !area_is_empty(geos, area);
}

/* The largest bevel that leaves something of the top, so that the solid keeps its depth. */
static double fit_bevel(Geos *geos, Area *polygon, double bevel) {
    Point size = rect_size(area_bounds(geos, polygon));
    bevel = fmin(bevel, 0.495 * fmin(size.x, size.y));
    for (int tries = 0; bevel > 1e-6 * point_length(size) && !geos->failed; tries++) {
        if (outlasts_inset(geos, polygon, 1.005 * bevel)) return bevel;
        bevel *= tries < 8 ? 0.9 : 0.5;
    }
    return 0;
}

/* Mitres keep corners sharp, but one that is cut short may reach the level before. */
static Area *next_level(Geos *geos, Area *outer, double step) {
    Area *level = area_offset(geos, outer, -step, GEOSBUF_JOIN_MITRE);
    if (area_is_empty(geos, level) || area_surrounds(geos, outer, level)) return level;
    return area_offset(geos, outer, -step, GEOSBUF_JOIN_ROUND);
}

Front front_of(Geos *geos, Area *polygon, double bevel) {
    Builder builder = {.geos = geos, .size = point_length(rect_size(area_bounds(geos, polygon)))};
    bevel = builder.front.bevel = fit_bevel(geos, polygon, bevel);
    int steps = bevel == 0 ? 0 : bevel < 0.05 * builder.size ? 4 : 8;
    Area *outer = polygon;
    double outer_inset = 0;
    add_level(&builder, polygon, 0);
    for (int step = 1; step <= steps; step++) {
        double inset = step == steps ? bevel : bevel * (1 - cos(M_PI / 2 * step / steps));
        Area *inner = next_level(geos, outer, inset - outer_inset);
        add_level(&builder, inner, inset);
        add_band(&builder, outer, inner, inset);
        outer = inner;
        outer_inset = inset;
    }
    add_band(&builder, outer, NULL, bevel);
    free(builder.knots.items);
    free(builder.knot_at.entries);
    free(builder.edges.entries);
    return builder.front;
}
