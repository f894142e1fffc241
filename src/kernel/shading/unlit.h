/* The unlit material shows its colour to the camera, and in mirrors, gloss and glass. It is no
 * lamp, so to a path that has had a matte bounce it is a matte surface of that colour. */
#pragma once

#include "kernel/workspace.h"

/* For the vector of paths at `at`. Those that are not wholly a view take their share of its colour
 * here, and go on with the rest. */
APART void meet_unlit(Workspace *space, uint32_t at, Materials *materials) {
    PathQueue *queue = &space->paths;
    Floats view = load(&queue->view_share[at]);
    Mask is_matte =
        lanes_in_use(at, queue->rays.count) & (materials->kind == MATERIAL_UNLIT) & (view < 1);
    if (!any(is_matte)) return;
    Vecs throughput = load3(queue->throughput, at);
    add_light(space, load_words(&queue->slot[at]), is_matte,
              mul(scale(throughput, view), materials->color));
    store3(queue->throughput, at, scale(throughput, 1 - zero_unless(is_matte, view)));
    materials->kind = choose_words(is_matte, splat_word(MATERIAL_LAMBERTIAN), materials->kind);
    materials->color = choose3(is_matte, clamp_color(materials->color, splat(1)), materials->color);
}
