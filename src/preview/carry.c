#include "preview/carry.h"

typedef struct {
    RtVec3 right, down, ahead;
} Axes;

static Axes axes_of(const RtCamera *camera) {
    RtCamera plain = rt_camera_default(); /* a panorama would have no matrices */
    plain.lookfrom = camera->lookfrom;
    plain.lookat = camera->lookat;
    plain.vup = camera->vup;
    RtMatrices matrices = {0};
    rt_camera_matrices(&plain, 1, 1, &matrices, &(RtError){{0}});
    RtVec3 rows[3];
    for (int i = 0; i < 3; i++) {
        const double *row = matrices.world_to_camera[i];
        rows[i] = rt_vec3(row[0], row[1], row[2]);
    }
    return (Axes){rows[0], rows[1], rows[2]};
}

static RtVec3 turned(RtVec3 v, const Axes *from, const Axes *to) {
    return rt_add(rt_add(rt_scale(to->right, rt_dot(v, from->right)),
                         rt_scale(to->down, rt_dot(v, from->down))),
                  rt_scale(to->ahead, rt_dot(v, from->ahead)));
}

static RtCamera carried(RtCamera moved, const RtCamera *old, const RtCamera *now) {
    Axes from = axes_of(old), to = axes_of(now);
    RtVec3 sight = rt_sub(moved.lookat, moved.lookfrom), up = rt_scale(axes_of(&moved).down, -1);
    moved.lookfrom =
        rt_add(now->lookfrom, turned(rt_sub(moved.lookfrom, old->lookfrom), &from, &to));
    moved.lookat = rt_add(moved.lookfrom, turned(sight, &from, &to));
    moved.vup = turned(up, &from, &to);
    if (old->span > 0) moved.span *= now->span / old->span;
    moved.focus_dist *= now->focus_dist / old->focus_dist;
    moved.defocus_angle = fmax(moved.defocus_angle + now->defocus_angle - old->defocus_angle, 0);
    return moved;
}

void carry_camera(RtFrame *frame, const RtCamera *camera) {
    if (frame->camera_moves) {
        frame->moved = carried(frame->moved, &frame->camera, camera);
        /* A zoom may end too wide for any camera, if it starts wider than the script's. */
        frame->camera_moves = rt_camera_check(&frame->moved, &(RtError){{0}});
    }
    frame->camera = *camera;
}
