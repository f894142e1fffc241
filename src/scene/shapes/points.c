/* Many balls as one shape. */
#include "base/list.h"
#include "math/extent.h"
#include "math/floats.h"
#include "scene/shapes/balls.h"
#include <stdlib.h>

/* To build a BVH takes as much memory again as to keep it. So more points than this are halved
 * until they are fewer, and the parts are built one after another. */
enum { MOST_IN_A_CLOUD = 1 << 20 };

/* Some of the balls, by their numbers. */
typedef struct {
    const RtBalls *balls;
    uint32_t *numbers;
    size_t count;
} Selection;

static RtVec3 center_of(Selection some, size_t i) { return some.balls->centers[some.numbers[i]]; }

static Extent extent_of(Selection some, size_t stride) {
    Extent extent = extent_empty();
    for (size_t i = 0; i < some.count; i += stride)
        extent = extent_union(extent, (Extent){center_of(some, i), center_of(some, i)});
    return extent;
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

enum { SAMPLE = 255 };

/* Along `axis`, and of a sample. */
static double median_of(Selection some, RtVec3 axis) {
    double values[SAMPLE];
    size_t count = some.count < SAMPLE ? some.count : SAMPLE;
    for (size_t i = 0; i < count; i++)
        values[i] = rt_dot(center_of(some, i * some.count / count), axis);
    qsort(values, count, sizeof *values, by_value);
    return values[count / 2];
}

/* Brings those on one side of a plane to the front, and counts them. Where that is far from half,
 * as in a heap of copies, any half will do. */
static size_t halve(Selection some) {
    Extent extent = extent_of(some, some.count / SAMPLE);
    RtVec3 sides = rt_sub(extent.high, extent.low);
    double longest = rt_largest(sides);
    RtVec3 axis =
        sides.x == longest ? rt_vec3(1, 0, 0) : rt_vec3(0, sides.y == longest, sides.y != longest);
    double median = median_of(some, axis);
    size_t front = 0;
    for (size_t i = 0; i < some.count; i++) {
        bool is_before = rt_dot(center_of(some, i), axis) < median;
        uint32_t number = some.numbers[i];
        some.numbers[i] = some.numbers[front];
        some.numbers[front] = number;
        front += is_before;
    }
    return front < some.count / 8 || front > some.count - some.count / 8 ? some.count / 2 : front;
}

/* The origin is amid most of the points, where a stray one cannot draw it off. */
static RtShape *cloud_of(Selection some, RtMaterial *material, RtError *error) {
    const RtBalls *balls = some.balls;
    Cloud *cloud = shape_new_tinted(sizeof *cloud + some.count * sizeof(Dot), FORM_CLOUD, "points",
                                    material, balls->colors, error);
    if (!cloud) return NULL;
    RtShape *shape = &cloud->compound.base;
    if (some.count)
        cloud->origin =
            rt_vec3(median_of(some, rt_vec3(1, 0, 0)), median_of(some, rt_vec3(0, 1, 0)),
                    median_of(some, rt_vec3(0, 0, 1)));
    double largest = 0;
    for (size_t i = 0; i < some.count; i++)
        largest = fmax(largest, balls_radius(balls, some.numbers[i]));
    cloud->unit = isnormal(largest) ? ldexp(1, ilogb(largest)) : 1;
    for (size_t i = 0; i < some.count; i++) {
        Dot *dot = &cloud->dots[i];
        RtVec3 center = rt_scale(rt_sub(center_of(some, i), cloud->origin), 1 / cloud->unit);
        write_floats(dot->center, rt_max(rt_splat(-1e38), rt_min(center, rt_splat(1e38))));
        dot->radius = (float)(balls_radius(balls, some.numbers[i]) / cloud->unit);
        dot->tint = balls_tint(balls, some.numbers[i]);
    }
    shape->primitives = some.count;
    shape->digest = digest_bytes(DIGEST_NUMBERS(shape->digest, cloud->origin.x, cloud->origin.y,
                                                cloud->origin.z, cloud->unit),
                                 cloud->dots, some.count * sizeof(Dot));
    return shape;
}

static bool add_clouds(Selection some, RtMaterial *material, List *clouds, RtError *error) {
    if (some.count > MOST_IN_A_CLOUD) {
        size_t front = halve(some);
        return add_clouds((Selection){some.balls, some.numbers, front}, material, clouds, error) &&
               add_clouds((Selection){some.balls, some.numbers + front, some.count - front},
                          material, clouds, error);
    }
    RtShape **cloud = list_extend(clouds, 1, sizeof(RtShape *), error);
    if (cloud) *cloud = cloud_of(some, material, error);
    return cloud && *cloud;
}

RtShape *rt_points(const RtBalls *balls, RtMaterial *material, RtError *error) {
    if (!balls_check(balls, "positions", error)) return NULL;
    Selection all = {balls, allocate(balls->count, sizeof(uint32_t), error), 0};
    if (!all.numbers) return NULL;
    for (uint32_t i = 0; i < balls->count; i++)
        if (balls_radius(balls, i) > 0) all.numbers[all.count++] = i;
    List list = {0};
    bool ok = add_clouds(all, material, &list, error);
    RtShape **clouds = list.items, *shape = NULL;
    if (ok)
        shape = list.count == 1 ? rt_shape_retain(*clouds) : rt_group(clouds, list.count, error);
    for (size_t i = 0; i < list.count; i++) rt_shape_release(clouds[i]);
    free(clouds);
    free(all.numbers);
    return shape;
}
