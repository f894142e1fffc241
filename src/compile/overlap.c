/* Of the rays through a box, the share that meets a smaller box inside it is the ratio of their
 * areas. So n shapes that do not overlap come to about the cube root of n at most. */
#include "compile/overlap.h"
#include "bvh/bvh.h"
#include "compile/transform_stack.h"

/* The primitives of a larger geometry are judged by a sample of this size. */
enum { SAMPLE = 4096 };

/* Half of it, as box_area. */
static double area_of(Extent extent) {
    RtVec3 size = rt_sub(extent.high, extent.low);
    bool is_empty = size.x < 0 || size.y < 0 || size.z < 0;
    return is_empty ? 0 : size.x * (size.y + size.z) + size.y * size.z;
}

static const FlatTransform *stack_of(const Geometry *geometry, const FlatInstance *instance) {
    return geometry->flat.transforms + instance->first_transform;
}

/* Of the box itself as the instance places it. An upright box around a thin, slanted one would have
 * far more. */
static double placed_area(const Geometry *geometry, const FlatInstance *instance, Extent inner) {
    if (area_of(inner) == 0) return 0;
    Transform placed = stack_at_start(stack_of(geometry, instance), instance->transform_count),
              edges = transform_scaling(rt_sub(inner.high, inner.low));
    edges = transform_compose(&placed, &edges);
    return rt_length(rt_cross(edges.x, edges.y)) + rt_length(rt_cross(edges.y, edges.z)) +
           rt_length(rt_cross(edges.z, edges.x));
}

static Extent placed_spot(const Geometry *geometry, const FlatInstance *instance) {
    return stack_sweep(stack_of(geometry, instance), instance->transform_count,
                       geometry_of(instance)->overlap.spot);
}

/* To enter the geometry counts as one. */
static double mean_overlap(const Geometry *geometry, const List *items) {
    double sum = 0, whole = area_of(extent_of_box(geometry->box));
    size_t stride = items->count / SAMPLE + 1;
    for (size_t i = 0; i < items->count; i += stride) {
        const BvhItem *item = (const BvhItem *)items->items + i;
        if (ref_kind(item->shape) != KIND_INSTANCE)
            sum += (double)stride * area_of(extent_of_box(item_box(item)));
    }
    for (uint32_t i = 0; i < geometry->records[KIND_INSTANCE].count; i++) {
        const FlatInstance *instance = instance_at(&geometry->flat, i);
        const Geometry *inner = geometry_of(instance);
        /* The box of an endless plane is cut off at the edge of the space, but not as it is placed.
         */
        sum += inner->overlap.mean *
               fmin(whole, placed_area(geometry, instance, extent_of_box(inner->box)));
    }
    return whole > 0 ? fmax(1, sum / whole) : 1;
}

/* What the instances' own worst spots add up to in `spot`. */
static double overlap_in(const Geometry *geometry, Extent spot) {
    double sum = 0;
    for (uint32_t i = 0; i < geometry->records[KIND_INSTANCE].count; i++) {
        const FlatInstance *instance = instance_at(&geometry->flat, i);
        const Overlap *inner = &geometry_of(instance)->overlap;
        if (area_of(inner->spot) == 0) continue;
        Extent own = placed_spot(geometry, instance);
        double shared = area_of((Extent){rt_max(own.low, spot.low), rt_min(own.high, spot.high)});
        if (shared > 0)
            sum +=
                inner->peak * placed_area(geometry, instance, inner->spot) * shared / area_of(own);
    }
    return sum > 0 ? sum / area_of(spot) : 0;
}

/* NULL if none is crowded enough to be worth a closer look. */
static const FlatInstance *most_crowded(const Geometry *geometry) {
    const FlatInstance *worst = NULL;
    double most = 16;
    for (uint32_t i = 0; i < geometry->records[KIND_INSTANCE].count; i++) {
        const FlatInstance *instance = instance_at(&geometry->flat, i);
        if (geometry_of(instance)->overlap.peak <= most) continue;
        most = geometry_of(instance)->overlap.peak;
        worst = instance;
    }
    return worst;
}

bool overlap_estimate(Geometry *geometry, const List *items, RtError *error) {
    double mean = mean_overlap(geometry, items);
    geometry->overlap = (Overlap){mean, mean, extent_of_box(geometry->box)};
    const FlatInstance *worst = most_crowded(geometry);
    if (worst) {
        Extent spot = placed_spot(geometry, worst);
        double peak = overlap_in(geometry, spot);
        if (peak > mean) geometry->overlap = (Overlap){mean, peak, spot};
    }
    return geometry->overlap.peak <= RT_MAX_OVERLAP ||
           FAIL(error,
                "too many shapes lie on top of one another: a ray would have to try %.2g or more, "
                "and the limit is %d (is a group copied onto itself in a loop?)",
                geometry->overlap.peak, RT_MAX_OVERLAP);
}
