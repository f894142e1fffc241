/* The rays that leave the camera, and the places in its picture that they come from. */
#pragma once

#include "kernel/flat/view.h"
#include "kernel/shapes/transform_stack.h"
#include "kernel/warp.h"

INLINE Vecs across_view(const FlatCamera *camera, Floats right, Floats up) {
    return add_scaled(scale(splat3(camera->right), right), up, splat3(camera->up));
}

INLINE Vecs panorama_direction(const FlatCamera *camera, Floats longitude, Floats latitude) {
    Vecs level = turned_by(longitude), tilt = turned_by(latitude);
    return add_scaled(across_view(camera, tilt.x * level.y, tilt.y), tilt.x * level.x,
                      splat3(camera->forward));
}

/* Their directions are not unit. */
INLINE Rays rays_through(const FlatCamera *camera, Floats x, Floats y, Square within,
                         Sampler sampler) {
    Floats right = (x + camera->corner[0] + within.u) * camera->step[0];
    Floats up = (y + camera->corner[1] + within.v) * camera->step[1];
    Vecs origin = splat3(camera->position), toward = splat3(camera->forward);
    switch (camera->projection) {
    case PROJECT_PERSPECTIVE: toward = add(toward, across_view(camera, right, up)); break;
    case PROJECT_PARALLEL: origin = add(origin, across_view(camera, right, up)); break;
    case PROJECT_PANORAMA: toward = panorama_direction(camera, right, up); break;
    }
    if (camera->aperture > 0) {
        /* From wherever it leaves the lens, the ray meets the same point of the plane in focus. */
        Vecs disc = in_disc(sample_2d(sampler, 0, DIM_LENS));
        Vecs shift = across_view(camera, camera->aperture * disc.x, camera->aperture * disc.y);
        origin = add_scaled(origin, splat(camera->focus_distance), shift);
        toward = sub(toward, shift);
    }
    return (Rays){origin, toward};
}

/* Rays as the camera's own turn takes them along, for `time` of the shutter's. They start from its
 * position. */
INLINE Rays turned_with(const CameraMotion *motion, const FlatCamera *camera, Floats time,
                        Rays rays) {
    Transforms turn = {
        .axis = splat3(motion->axis), .turn = turned_by(time * motion->turns), .turns = ~(Mask){0}};
    return (Rays){
        add(splat3(camera->position), spun(&turn, 1, sub(rays.origin, splat3(camera->position)))),
        spun(&turn, 1, rays.direction)};
}

/* The rays of both ends are turned to the path's time, where a blend of them moves, zooms and
 * focuses the camera evenly. */
APART Rays rays_of_moving_camera(const FlatView *view, Floats x, Floats y, Square within,
                                 Sampler sampler) {
    const CameraMotion *motion = &view->camera_motion;
    const FlatCamera *start = &view->camera, *end = &motion->end;
    Floats time = sample_1d(sampler, 0, DIM_TIME);
    Rays early = turned_with(motion, start, time, rays_through(start, x, y, within, sampler)),
         late = turned_with(motion, end, time - 1, rays_through(end, x, y, within, sampler));
    return (Rays){add_scaled(early.origin, time, sub(late.origin, early.origin)),
                  add_scaled(early.direction, time, sub(late.direction, early.direction))};
}

INLINE bool camera_blurs(const FlatView *view) {
    return view->camera_motion.moves && !view->is_taken_at_center;
}

/* Rays through the pixels whose top left corners are (x, y). */
INLINE Rays camera_rays(const FlatView *view, Floats x, Floats y, Sampler sampler) {
    Square within = {splat(0.5F), splat(0.5F)};
    if (view->antialias) within = sample_2d(sampler, 0, DIM_PIXEL);
    Rays rays = camera_blurs(view) ? rays_of_moving_camera(view, x, y, within, sampler)
                                   : rays_through(&view->camera, x, y, within, sampler);
    return (Rays){rays.origin, unit(rays.direction)};
}

/* Where the centre of the lens sees what lies at `offset` from it, in pixels. The third is not
 * above 0 where that is behind a camera with an angle. */
INLINE Vecs place_in_picture(const FlatCamera *camera, Vecs offset) {
    Floats right = dot(offset, splat3(camera->right)), up = dot(offset, splat3(camera->up)),
           ahead = dot(offset, splat3(camera->forward));
    Vecs place = {right, up, splat(1)};
    if (camera->projection == PROJECT_PERSPECTIVE) place = (Vecs){right / ahead, up / ahead, ahead};
    if (camera->projection == PROJECT_PANORAMA)
        place = (Vecs){turns_to(ahead, right),
                       turns_to(square_root(right * right + ahead * ahead), up), splat(1)};
    return (Vecs){place.x / camera->step[0] - camera->corner[0],
                  place.y / camera->step[1] - camera->corner[1], place.z};
}
