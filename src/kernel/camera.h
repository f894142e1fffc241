/* The rays that leave the camera. */
#pragma once

#include "kernel/flat/view.h"
#include "kernel/warp.h"

INLINE Vecs across_view(const FlatCamera *camera, Floats right, Floats up) {
    return add_scaled(scale(splat3(camera->right), right), up, splat3(camera->up));
}

INLINE Vecs panorama_direction(const FlatCamera *camera, Floats longitude, Floats latitude) {
    Vecs level = turned_by(longitude), tilt = turned_by(latitude);
    return add_scaled(across_view(camera, tilt.x * level.y, tilt.y), tilt.x * level.x,
                      splat3(camera->forward));
}

/* Rays through the pixels whose top left corners are (x, y). */
INLINE Rays camera_rays(const FlatView *view, Floats x, Floats y, Sampler sampler) {
    const FlatCamera *camera = &view->camera;
    Square within = {splat(0.5F), splat(0.5F)};
    if (view->antialias) within = sample_2d(sampler, 0, DIM_PIXEL);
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
    return (Rays){origin, unit(toward)};
}
