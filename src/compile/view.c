#include "compile/view.h"
#include "base/error.h"
#include "math/angle.h"
#include "math/floats.h"
#include "scene/camera.h"
#include "scene/formula/formula.h"
#include "scene/sky.h"

/* Past SPACE_LIMIT, so that a lone shape can shrink to nothing in an animation. */
#define FARTHEST_CAMERA 1e24

/* A camera that is exactly on the ground should see it from above, whatever rounding does. One that
 * looks straight up or down has its own `up` along the ground. */
static RtVec3 lifted(RtVec3 position, RtVec3 up) {
    if (fabs(up.y) < 0.1) up.y = 1;
    return rt_add(position, rt_scale(up, 0x1p-22 * (rt_dot(rt_abs(position), rt_abs(up)) + 1)));
}

static bool compile_camera(FlatCamera *flat, const RtCamera *camera, const RtFrame *frame,
                           const Space *space, RtError *error) {
    Lens lens = camera_lens(camera, frame->width, frame->height);
    flat->projection = camera->view == RT_VIEW_ORTHO      ? PROJECT_PARALLEL
                       : camera->view == RT_VIEW_PANORAMA ? PROJECT_PANORAMA
                                                          : PROJECT_PERSPECTIVE;
    RtVec3 size = {2 * lens.half_width, 2 * lens.half_height, 0},
           position = space_point(space, lens.position);
    if (flat->projection == PROJECT_PARALLEL) size = rt_scale(size, space->scale);
    if (flat->projection == PROJECT_PANORAMA) size = rt_vec3(1, 0.5, 0);
    double aperture = tan(radians(camera->defocus_angle) / 2),
           focus = aperture > 0 ? lens.focus_distance * space->scale : 0;
    if (!(rt_largest(rt_abs(position)) + aperture * focus + size.x < FARTHEST_CAMERA))
        return FAIL(error, "'camera' is too far from the world for shapes of its size");
    write_floats(flat->position, lifted(position, lens.up));
    write_floats(flat->right, lens.right);
    write_floats(flat->up, lens.up);
    write_floats(flat->forward, lens.forward);
    flat->corner[0] = (float)-lens.center[0];
    flat->corner[1] = (float)-lens.center[1];
    flat->size[0] = (float)frame->width;
    flat->size[1] = (float)frame->height;
    flat->step[0] = (float)(size.x / frame->width);
    flat->step[1] = (float)(-size.y / frame->height);
    flat->aperture = (float)aperture;
    flat->focus_distance = (float)focus;
    return true;
}

/* The shortest turn from one set of axes to the other. Each axis moves at right angles to the
 * turn's own, which still gives that at a half turn, where the sines have all vanished. */
static void compile_turn(CameraMotion *motion, Lens from, Lens to) {
    const RtVec3 before[] = {from.right, from.up, from.forward},
                 after[] = {to.right, to.up, to.forward};
    RtVec3 axis = {0}, sines = {0};
    double cosine = -0.5;
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        RtVec3 normal = rt_cross(rt_sub(after[i], before[i]), rt_sub(after[next], before[next]));
        if (rt_length(normal) > rt_length(axis)) axis = normal;
        sines = rt_add(sines, rt_cross(before[i], after[i]));
        cosine += rt_dot(before[i], after[i]) / 2;
    }
    if (rt_length(axis) == 0) return;
    write_floats(motion->axis, rt_unit(axis));
    motion->turns = (float)(atan2(rt_dot(sines, rt_unit(axis)) / 2, cosine) / (2 * M_PI));
}

static bool compile_cameras(FlatView *view, const RtFrame *frame, const Space *space,
                            RtError *error) {
    CameraMotion *motion = &view->camera_motion;
    if (!compile_camera(&view->camera, &frame->camera, frame, space, error)) return false;
    *motion = (CameraMotion){.moves = frame->camera_moves, .end = view->camera};
    if (!motion->moves) return true;
    compile_turn(motion, camera_axes(&frame->camera), camera_axes(&frame->moved));
    return compile_camera(&motion->end, &frame->moved, frame, space, error);
}

static void compile_sky(FlatSky *flat, const RtSky *sky) {
    RtVec3 bottom = sky ? sky->bottom : RT_SKY_BOTTOM, top = sky ? sky->top : RT_SKY_TOP;
    write_floats(flat->middle, rt_lerp(bottom, top, 0.5));
    write_floats(flat->slope, rt_scale(rt_sub(top, bottom), 0.5));
    flat->strength = sky ? (float)sky->strength : 1;
    if (sky && sky->formula) flat->tape = &sky->formula->tape;
    if (!sky || !sky->image) return;
    flat->pixels = &sky->image->pixels->r;
    flat->table.width = (uint32_t)sky->image->width;
    flat->table.height = (uint32_t)sky->image->height;
    flat->turn = (float)(sky->degrees / 360 - floor(sky->degrees / 360));
}

bool view_compile(FlatView *view, const RtFrame *frame, const Space *space, RtError *error) {
    *view = (FlatView){.seed = (uint32_t)((uint64_t)frame->seed * 0x9E3779B97F4A7C15U >> 32),
                       .max_depth = (uint32_t)frame->max_depth,
                       .clamp = frame->clamp > 0 ? (float)fmax(frame->clamp, 1e-30) : 0,
                       .antialias = frame->antialias,
                       .transparent = frame->transparent,
                       .pass = PASS_LIGHT};
    const RtSky *sky = frame->background;
    compile_sky(&view->sky, sky);
    view->backdrop = view->sky;
    return compile_cameras(view, frame, space, error);
}
