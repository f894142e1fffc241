#include "compile/view.h"
#include "base/error.h"
#include "math/angle.h"
#include "scene/camera.h"
#include "scene/sky.h"

static bool compile_camera(FlatCamera *flat, const RtFrame *frame, const Space *space,
                           RtError *error) {
    const RtCamera *camera = &frame->camera;
    Lens lens = camera_lens(camera, (double)frame->width / frame->height);
    RtVec3 position = space_point(space, lens.position);
    double aperture = tan(radians(camera->defocus_angle) / 2),
           focus = lens.focus_distance * space->scale;
    if (!space_holds(position) || !space_holds(rt_splat(aperture * focus)))
        return FAIL(error, "'camera' is too far from the world for shapes of its size");
    RtVec3 to_right = rt_scale(lens.right, lens.half_width),
           to_top = rt_scale(lens.up, lens.half_height);
    write_floats(flat->position, position);
    write_floats(flat->corner, rt_add(rt_sub(lens.forward, to_right), to_top));
    write_floats(flat->right, rt_scale(to_right, 2.0 / frame->width));
    write_floats(flat->down, rt_scale(to_top, -2.0 / frame->height));
    write_floats(flat->lens_right, rt_scale(lens.right, aperture));
    write_floats(flat->lens_up, rt_scale(lens.up, aperture));
    flat->has_lens = aperture > 0;
    flat->focus_distance = flat->has_lens ? (float)focus : 0;
    return true;
}

static void compile_sky(FlatSky *flat, const RtSky *sky) {
    RtVec3 bottom = sky ? sky->bottom : RT_SKY_BOTTOM, top = sky ? sky->top : RT_SKY_TOP;
    write_floats(flat->middle, rt_lerp(bottom, top, 0.5));
    write_floats(flat->slope, rt_scale(rt_sub(top, bottom), 0.5));
}

bool view_compile(FlatView *view, const RtFrame *frame, const Space *space, RtError *error) {
    *view = (FlatView){.seed = (uint32_t)((uint64_t)frame->seed * 0x9E3779B97F4A7C15U >> 32),
                       .max_depth = (uint32_t)frame->max_depth,
                       .antialias = frame->antialias};
    compile_sky(&view->sky, frame->background);
    return compile_camera(&view->camera, frame, space, error);
}
