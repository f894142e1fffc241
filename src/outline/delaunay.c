/* Lawson (1977), "Software for C1 surface interpolation". An edge has the number of the corner that
 * it starts from. */
#include "outline/delaunay.h"
#include "base/list.h"
#include "base/table.h"
#include <stdlib.h>

#define NO_TWIN SIZE_MAX

/* A long convex curve may need flips in the square of its points. It is left with thinner
 * triangles. Letters need a few tries for each edge. */
enum { MOST_TRIES_AN_EDGE = 200 };

static size_t after(size_t edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
static size_t before(size_t edge) { return after(after(edge)); }

static void pair_up(size_t *twins, size_t edge, size_t twin) {
    twins[edge] = twin;
    if (twin != NO_TWIN) twins[twin] = edge;
}

static bool find_twins(const Point *corners, size_t count, size_t *twins, RtError *error) {
    Table seen = {0}; /* counted from 1 */
    size_t edge = 0;
    for (; edge < count; edge++) {
        Point ends[] = {corners[edge], corners[after(edge)]};
        bool runs_back = point_precedes(ends[1], ends[0]);
        Point key[] = {ends[runs_back], ends[!runs_back]};
        uint64_t *first = table_value(&seen, digest_bytes(0, key, sizeof key), error);
        if (!first) break;
        pair_up(twins, edge, *first ? *first - 1 : NO_TWIN);
        *first = *first ? 0 : edge + 1;
    }
    free(seen.entries);
    return edge == count;
}

/* Beyond all doubt of rounding, so that flipping ends, and never turns a triangle over. */
static bool circle_holds(const Point triangle[3], Point point) {
    double determinant = 0, magnitude = 0;
    for (int i = 0; i < 3; i++) {
        Point a = point_sub(triangle[i], point), b = point_sub(triangle[(i + 1) % 3], point),
              c = point_sub(triangle[(i + 2) % 3], point);
        determinant += point_dot(a, a) * point_cross(b, c);
        magnitude += point_dot(a, a) * (fabs(b.x * c.y) + fabs(b.y * c.x));
    }
    return determinant > 1e-12 * magnitude;
}

/* Adds the four edges around a flipped one to the `suspects`. */
static bool flip_if_better(Point *corners, size_t *twins, size_t edge, List *suspects,
                           RtError *error) {
    size_t twin = twins[edge];
    if (twin == NO_TWIN || !circle_holds(corners + edge - edge % 3, corners[before(twin)]))
        return true;
    corners[edge] = corners[before(twin)];
    corners[twin] = corners[before(edge)];
    pair_up(twins, edge, twins[before(twin)]);
    pair_up(twins, twin, twins[before(edge)]);
    pair_up(twins, before(edge), before(twin));
    const size_t around[] = {edge, after(edge), twin, after(twin)};
    for (size_t i = 0; i < COUNT_OF(around); i++)
        if (!list_add(suspects, &around[i], sizeof *around, error)) return false;
    return true;
}

bool make_delaunay(Point *corners, size_t count, RtError *error) {
    size_t *twins = allocate(count, sizeof *twins, error);
    List suspects = {0};
    bool ok = twins && find_twins(corners, count, twins, error);
    for (size_t edge = 0, tries = 0; ok && edge < count; edge++) {
        ok = flip_if_better(corners, twins, edge, &suspects, error);
        while (ok && suspects.count && tries++ < MOST_TRIES_AN_EDGE * count)
            ok = flip_if_better(corners, twins, ((size_t *)suspects.items)[--suspects.count],
                                &suspects, error);
    }
    free(suspects.items);
    free(twins);
    return ok;
}
