/* Optical flow: how far through the picture a point moves while the shutter is open. */
#pragma once

#include "kernel/camera.h"
#include "kernel/shading/motion.h"

/* From the offsets of a point from the camera at both ends. What ends up behind it has no place in
 * the picture, and an infinite flow. */
INLINE Vecs flow_between(const FlatView *view, Vecs before, Vecs after) {
    const FlatCamera *start = &view->camera;
    Vecs from = place_in_picture(start, before),
         to = place_in_picture(&view->camera_motion.end, after);
    Vecs flow = {to.x - from.x, to.y - from.y, splat(0)};
    if (start->projection == PROJECT_PANORAMA) /* the shorter way round */
        flow.x -= start->size[0] * round_down(flow.x / start->size[0] + 0.5F);
    return choose3(to.z > 0, flow, (Vecs){splat(INFINITY), splat(INFINITY), splat(0)});
}

/* For the `seen` hits of the rays at `at`. */
APART Vecs flow_of_hits(const FlatWorld *world, const FlatView *view, const RayQueue *rays,
                        uint32_t at, Mask seen, Vecs point) {
    Motion motion;
    open_motion(&motion, world, rays, at, seen);
    Vecs moved = any(motion.moves)
                     ? carried(&motion, splat(0), splat(1), (Rays){point, point}).origin
                     : point;
    return flow_between(view, sub(point, splat3(view->camera.position)),
                        sub(moved, splat3(view->camera_motion.end.position)));
}

/* Puts the sky's in the slot of each camera ray. Parallel rays all see one point of it, which has
 * none. */
APART void note_flow_of_sky(const FlatView *view, const RayQueue *rays, Float4 *slots) {
    if (view->camera.projection == PROJECT_PARALLEL) return;
    for (uint32_t at = 0; at < rays->count; at += LANES) {
        Vecs direction = load3(rays->direction, at),
             flow = flow_between(view, direction, direction);
        for (uint32_t lane = 0; lane < LANES && at + lane < rays->count; lane++)
            slots[at + lane] = (Float4){flow.x[lane], flow.y[lane], 0, 0};
    }
}
