#pragma once

#include "kernel/flat.h"
#include "kernel/warp.h"

/* Rays through the pixels whose top left corners are (x, y). */
INLINE Rays camera_rays(const FlatView *view, Floats x, Floats y, Sampler sampler) {
    const FlatCamera *camera = &view->camera;
    Square within = {splat(0.5F), splat(0.5F)};
    if (view->antialias) within = sample_square(sampler, 0, FOR_PIXEL);
    Vecs origin = splat3(camera->position);
    Vecs toward = add_scaled(splat3(camera->corner), x + within.u, splat3(camera->right));
    toward = add_scaled(toward, y + within.v, splat3(camera->down));
    if (camera->has_lens) {
        /* From wherever it leaves the lens, the ray meets the same point of the plane in focus. */
        Vecs disc = in_disc(sample_square(sampler, 0, FOR_LENS));
        Vecs shift =
            add_scaled(scale(splat3(camera->lens_right), disc.x), disc.y, splat3(camera->lens_up));
        origin = add_scaled(origin, splat(camera->focus_distance), shift);
        toward = sub(toward, shift);
    }
    return (Rays){origin, unit(toward)};
}
