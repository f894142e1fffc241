#include "scene/meshing/topology.h"
#include "base/memory.h"
#include "base/table.h"
#include "math/extent.h"
#include <stdlib.h>
#include <string.h>

/* No two numbers give the same. */
static uint64_t scrambled(uint64_t number) {
    number = (number + 1) * 0x9E3779B97F4A7C15U;
    number = (number ^ number >> 32) * 0xD6E8FEB86659FD93U;
    return number ^ number >> 32;
}

bool edges_find(Edges *edges, const Faces *faces, const uint32_t *corners, RtError *error) {
    *edges = (Edges){0, allocate(faces->corner_count, sizeof(Edge), error),
                     allocate(faces->corner_count, sizeof(uint32_t), error)};
    Table numbers = {0}; /* from 1 */
    bool ok = edges->items && edges->after;
    FOR_CORNERS(c, faces) {
        uint32_t a = corners[c.at], b = corners[c.after];
        uint64_t key = a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
        uint64_t *number = ok ? table_value(&numbers, scrambled(key), error) : NULL;
        ok = number != NULL;
        if (!ok) break;
        if (!*number) {
            edges->items[edges->count] = (Edge){{a, b}, 0};
            *number = ++edges->count;
        }
        edges->after[c.at] = (uint32_t)*number - 1;
        edges->items[*number - 1].faces++;
    }
    free(numbers.entries);
    return ok;
}

void edges_free(Edges *edges) {
    free(edges->items);
    free(edges->after);
}

/* An edge adds a number at each end, which the same edge backward takes away. So only the points on
 * a border are left with one. Returns how many those are. */
static size_t mark_border(const Faces *faces, const uint32_t *corners, uint64_t *marks,
                          size_t count) {
    memset(marks, 0, count * sizeof *marks);
    FOR_CORNERS(c, faces) {
        marks[corners[c.at]] += scrambled(corners[c.after]) - scrambled(corners[c.before]);
    }
    size_t marked = 0;
    for (size_t i = 0; i < count; i++) marked += marks[i] != 0;
    return marked;
}

typedef struct {
    double along; /* a line that no mesh is likely to be square to */
    uint32_t point;
} Ranked;

static int compare_ranked(const void *first, const void *second) {
    const Ranked *a = first, *b = second;
    if (a->along != b->along) return a->along > b->along ? 1 : -1;
    return (a->point > b->point) - (a->point < b->point);
}

/* Those that stand for others gather at the start of `ranked`, where only the latest can be near.
 */
static void match_ranked(Ranked *ranked, size_t count, const RtVec3 *points, double reach,
                         uint64_t *stand_ins) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Ranked next = ranked[i];
        uint32_t match = next.point;
        for (size_t j = kept; j-- > 0 && next.along - ranked[j].along <= reach;)
            if (rt_length(rt_sub(points[ranked[j].point], points[next.point])) <= reach)
                match = ranked[j].point;
        stand_ins[next.point] = match;
        if (match == next.point) ranked[kept++] = next;
    }
}

/* Turns each point's mark into the point that stands for it. */
static bool find_stand_ins(const RtVec3 *points, size_t count, size_t marked, uint64_t *marks,
                           RtError *error) {
    Ranked *ranked = allocate(marked, sizeof *ranked, error), *next = ranked;
    if (!ranked) return false;
    Extent extent = extent_empty();
    for (uint32_t i = 0; i < count; i++) {
        if (marks[i]) {
            *next++ = (Ranked){rt_dot(points[i], rt_vec3(0.4472136, 0.5477226, 0.7071067)), i};
            extent = extent_union(extent, (Extent){points[i], points[i]});
        }
        marks[i] = i;
    }
    qsort(ranked, marked, sizeof *ranked, compare_ranked);
    match_ranked(ranked, marked, points, 2e-7 * rt_largest(rt_sub(extent.high, extent.low)), marks);
    free(ranked);
    return true;
}

bool weld(const Faces *faces, uint32_t *corners, const RtVec3 *points, size_t count,
          bool *is_closed, RtError *error) {
    uint64_t *marks = allocate(count, sizeof *marks, error);
    bool ok = marks && find_stand_ins(points, count, mark_border(faces, corners, marks, count),
                                      marks, error);
    for (size_t i = 0; ok && i < faces->corner_count; i++) corners[i] = (uint32_t)marks[corners[i]];
    *is_closed = ok && mark_border(faces, corners, marks, count) == 0;
    free(marks);
    return ok;
}

RtVec3 face_normal(const RtVec3 *points, const uint32_t *corners, uint32_t size) {
    RtVec3 sum = {0}, first = points[corners[0]];
    for (uint32_t i = 2; i < size; i++)
        sum = rt_add(sum, rt_cross(rt_sub(points[corners[i - 1]], first),
                                   rt_sub(points[corners[i]], first)));
    return sum;
}
