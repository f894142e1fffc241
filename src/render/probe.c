/* Single rays, through the same geometries and kernel as a picture's. It is always the baseline
 * kernel, so that a script that places things by what it hits makes the same scene on every
 * machine. */
#include "rtlua/probe.h"
#include "base/parallel.h"
#include "base/stack.h"
#include "compile/flatten.h"
#include "device/device.h"
#include "math/floats.h"
#include "scene/check.h"
#include "scene/shape.h"
#include <stdlib.h>

/* The memory that geometries which may not be asked for again can take up. */
enum { SPARE_BYTES = 8 << 20 };

struct RtProbe {
    Device device;
    Cache cache;
    size_t budget;
};

RtProbe *rt_probe_new(RtError *error) {
    RtProbe *probe = allocate(1, sizeof *probe, error);
    if (probe)
        *probe = (RtProbe){
            {.kernel = &KERNEL_baseline, .threads = 1},
            {.lanes = KERNEL_baseline.lanes, .threads = usable_cores(), .keeps_materials = true},
            SPARE_BYTES};
    return probe;
}

void rt_probe_free(RtProbe *probe) {
    if (!probe) return;
    device_close(&probe->device);
    cache_free(&probe->cache);
    free(probe);
}

/* Keeps what has been asked for since the last sweep, so a script can go back and forth between
 * large shapes, and one that makes new shapes without end does not grow. */
static void make_room(RtProbe *probe, const Geometry *geometry) {
    cache_spare(geometry);
    if (probe->cache.bytes <= probe->budget) return;
    cache_sweep(&probe->cache);
    probe->budget = probe->cache.bytes + SPARE_BYTES;
}

/* How far the ray can go before it is near the geometry. That stretch is covered in doubles. */
static double free_run(const Geometry *geometry, RtVec3 origin, RtVec3 direction) {
    Extent extent = extent_of_box(geometry->box);
    double run = rt_dot(rt_sub(extent_center(extent), origin), direction) -
                 2 * rt_length(extent_reach(extent));
    return run > 0 ? run : 0;
}

/* The kernel slides a hit along its face, away from the edges. So this is the distance to the plane
 * of the face, unless the ray grazes it. */
static double distance_to(RtVec3 point, RtVec3 normal, RtVec3 direction) {
    double along = rt_dot(point, direction), slant = rt_dot(normal, direction);
    RtVec3 aside = rt_sub(point, rt_scale(direction, along));
    return fabs(slant) > 0.05 ? along + rt_dot(aside, normal) / slant : along;
}

static bool find_hit(RtProbe *probe, const RtShape *shape, RtVec3 origin, RtVec3 direction,
                     RtHit *hit, RtError *error) {
    const Geometry *geometry = flatten_world(&probe->cache, shape, (Anchor){0}, error);
    if (!geometry) return false;
    FlatWorld world = flat_world_of(geometry, geometry->needs);
    world.traits |= TRAIT_CLEAR_CURVES; /* the ray may start anywhere */
    if (!device_prepare(&probe->device, &world, error)) return false;
    direction = rt_unit(direction);
    RtVec3 start = space_point(&geometry->space, origin);
    Cast cast = {0};
    write_floats(cast.origin,
                 rt_add(start, rt_scale(direction, free_run(geometry, start, direction))));
    write_floats(cast.direction, direction);
    device_cast(&probe->device, &world, &cast);
    *hit = (RtHit){.distance = HUGE_VAL, .tag = -1};
    if (cast.distance < INFINITY) {
        Transform exit = space_exit(&geometry->space);
        RtVec3 point = transform_point(&exit, read_floats(cast.point)),
               normal = rt_unit(read_floats(cast.normal));
        double distance = distance_to(rt_sub(point, origin), normal, direction);
        *hit = (RtHit){distance,
                       rt_add(origin, rt_scale(direction, distance)),
                       normal,
                       cast.front,
                       (int)cast.tag - 1,
                       (double)cast.u,
                       (double)cast.v,
                       geometry_material((const Geometry *)cast.holder, cast.material)};
    }
    make_room(probe, geometry);
    return true;
}

typedef struct {
    RtProbe *probe;
    const RtShape *shape;
    RtVec3 origin, direction;
    RtHit *hit;
    RtError *error;
    bool ok;
} HitCall;

static void call_find_hit(void *context) {
    HitCall *call = context;
    call->ok =
        find_hit(call->probe, call->shape, call->origin, call->direction, call->hit, call->error);
}

bool rt_probe_hit(RtProbe *probe, const RtShape *shape, RtVec3 origin, RtVec3 direction, RtHit *hit,
                  RtError *error) {
    if (!check_finite("origin", origin, error) || !check_direction("direction", direction, error))
        return false;
    HitCall call = {probe, shape, origin, direction, hit, error, false};
    /* An sdf needs room. To ask whether there is any would double the time for another shape. */
    if (shape->contents & HAS_SDF)
        with_ample_stack(call_find_hit, &call);
    else
        shape_recurse(shape, call_find_hit, &call);
    return call.ok;
}
