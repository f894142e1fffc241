/* A line sweeps from left to right, and leaves triangles behind it (Hertel and Mehlhorn 1983). GEOS
 * has a triangulation too, but it takes minutes for a few hundred holes.
 *
 * The edges that the line crosses are kept from the bottom up, so the inside is above every other
 * one. Behind each stretch of the inside is a chain of points, from its lower edge to its upper,
 * that still lack triangles on their right. */
#include "outline/triangulate.h"
#include "outline/delaunay.h"
#include <stdlib.h>
#include <string.h>

enum { DOWN, UP };

/* The most that one can add to the chains, with an edge that it touches. */
enum { LINKS_A_POINT = 5 };

typedef struct Link {
    Point at;
    struct Link *next[2];
} Link;

typedef struct {
    Point from, to;
    Link *chain; /* the rightmost link of that above it, if the inside is there */
} Edge;

/* A point of a ring, and one of its two neighbours. */
typedef struct {
    Point at, other;
} End;

typedef struct {
    Geos *geos;
    List *corners;
    Edge *edges, *starting;
    size_t edge_count, starting_count;
    Link *unused;
} Sweep;

static Link *new_link(Sweep *sweep, Point at) {
    *sweep->unused = (Link){.at = at};
    return sweep->unused++;
}

static void join(Link *link, int way, Link *next) {
    link->next[way] = next;
    if (next) next->next[!way] = link;
}

/* Puts a point at one end of a chain, and takes off all the triangles that it can see. */
static Link *extend(Sweep *sweep, Link *chain, int way, Point at) {
    while (chain->next[way]) chain = chain->next[way];
    for (Link *back; (back = chain->next[!way]); chain = back) {
        const Point triangle[] = {at, (way == UP ? chain : back)->at,
                                  (way == UP ? back : chain)->at};
        if (side_of(sweep->geos, triangle[0], triangle[1], triangle[2]) <= 0) break;
        Point *added = list_extend(sweep->corners, 3, sizeof *added, sweep->geos->error);
        if (geos_check(sweep->geos, added)) memcpy(added, triangle, sizeof triangle);
    }
    join(chain, way, new_link(sweep, at));
    return chain->next[way];
}

static int side_of_edge(const Sweep *sweep, const Edge *edge, Point at) {
    return point_equal(at, edge->to) ? 0 : side_of(sweep->geos, edge->from, edge->to, at);
}

static size_t count_edges_below(const Sweep *sweep, Point at) {
    size_t low = 0, high = sweep->edge_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (side_of_edge(sweep, &sweep->edges[middle], at) > 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Those that start from one point are sorted from the bottom up. */
static void start_edge(Sweep *sweep, Point from, Point to) {
    size_t i = sweep->starting_count++;
    for (; i > 0 && side_of_edge(sweep, &sweep->starting[i - 1], to) < 0; i--)
        sweep->starting[i] = sweep->starting[i - 1];
    sweep->starting[i] = (Edge){from, to, NULL};
}

/* Returns the upper part. Both have the link at which it is cut. */
static Link *cut_chain(Sweep *sweep, Link *link) {
    Link *upper = new_link(sweep, link->at);
    join(upper, UP, link->next[UP]);
    link->next[UP] = NULL;
    return upper;
}

/* Brings a point into the chains beside the edges from `low` up to `high`, which end in it. */
static void advance_chains(Sweep *sweep, Point at, size_t low, size_t high) {
    Edge *edges = sweep->edges;
    Link *above = high % 2 ? edges[high - 1].chain : NULL;
    if (above) above = extend(sweep, low == high ? cut_chain(sweep, above) : above, DOWN, at);
    for (size_t i = low - low % 2; i + 1 < high + (low == high); i += 2)
        edges[i].chain = extend(sweep, edges[i].chain, UP, at);
    for (size_t i = low % 2; i < sweep->starting_count; i += 2)
        sweep->starting[i].chain = i + 1 < sweep->starting_count ? new_link(sweep, at) : above;
    if (above && !sweep->starting_count) join(edges[low - 1].chain, UP, above->next[UP]);
}

/* All the `ends` are at one point. An edge that it touches ends there, and starts again. */
static bool pass_point(Sweep *sweep, const End *ends, size_t count) {
    Point at = ends->at;
    Edge *edges = sweep->edges;
    size_t low = count_edges_below(sweep, at), high = low;
    sweep->starting_count = 0;
    for (size_t i = 0; i < count; i++)
        if (point_precedes(at, ends[i].other)) start_edge(sweep, at, ends[i].other);
    size_t expected = count - sweep->starting_count, ending = 0;
    for (; high < sweep->edge_count && side_of_edge(sweep, &edges[high], at) == 0; high++)
        if (point_equal(edges[high].to, at))
            ending++;
        else
            start_edge(sweep, at, edges[high].to);
    if (ending != expected || high - low > ending + 1)
        return FAIL(sweep->geos->error, "the outline is too tangled to work with");
    advance_chains(sweep, at, low, high);
    memmove(edges + low + sweep->starting_count, edges + high,
            (sweep->edge_count - high) * sizeof *edges);
    memcpy(edges + low, sweep->starting, sweep->starting_count * sizeof *edges);
    sweep->edge_count += sweep->starting_count - (high - low);
    return !sweep->geos->failed;
}

static int from_left(const void *first, const void *second) {
    const End *a = first, *b = second;
    if (point_equal(a->at, b->at))
        return point_precedes(b->other, a->other) - point_precedes(a->other, b->other);
    return point_precedes(a->at, b->at) ? -1 : 1;
}

/* Returns how many there are. */
static size_t list_ends(const Region *region, End *ends) {
    size_t count = 0;
    for (size_t i = 0; i < region->rings.count; i++) {
        Ring ring = ((Ring *)region->rings.items)[i];
        const Point *points = (Point *)region->points.items + ring.first;
        for (size_t j = 0; j < ring.count; j++) {
            if (point_equal(points[j], points[j + 1])) continue;
            ends[count++] = (End){points[j], points[j + 1]};
            ends[count++] = (End){points[j + 1], points[j]};
        }
    }
    qsort(ends, count, sizeof *ends, from_left);
    return count;
}

bool triangulate(Geos *geos, const Region *region, List *corners) {
    size_t points = region->points.count;
    if (geos->failed || !points) return !geos->failed;
    End *ends = allocate(2 * points, sizeof *ends, geos->error);
    Edge *edges = allocate(2 * points, sizeof *edges, geos->error);
    Link *links = allocate(LINKS_A_POINT * points, sizeof *links, geos->error);
    bool ok = ends && edges && links;
    Sweep sweep = {geos, corners, edges, ok ? edges + points : NULL, .unused = links};
    size_t count = ok ? list_ends(region, ends) : 0;
    for (size_t first = 0, last = 0; ok && first < count; first = last) {
        while (last < count && point_equal(ends[last].at, ends[first].at)) last++;
        ok = pass_point(&sweep, ends + first, last - first);
    }
    free(ends);
    free(edges);
    free(links);
    return geos_check(geos, ok && make_delaunay(corners->items, corners->count, geos->error));
}
