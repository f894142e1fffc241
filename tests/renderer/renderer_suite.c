#include "renderer_suite.h"
#include "base/path.h"
#include <stdio.h>

void add_tests(TCase *tests) {
    add_rebuild_tests(tests);
    add_checkpoint_tests(tests);
    add_aovs_tests(tests);
    add_model_tests(tests);
    add_outline_tests(tests);
    add_stack_tests(tests);
    add_texture_tests(tests);
    add_system_tests(tests);
}

void write_file(const char *path, const char *text) {
    FILE *file = path_make_folders(path) ? fopen(path, "w") : NULL;
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

RtFrame frame_with_ball(double radius) {
    RtError error;
    RtShape *balls[] = {rt_sphere(rt_vec3(0, 0, -2), radius, NULL, &error),
                        rt_sphere(rt_vec3(1, 0, -2), 0.5, NULL, &error)};
    RtFrame frame = rt_frame_default();
    frame.world = rt_group(balls, 2, &error);
    frame.width = 19;
    frame.height = 9;
    frame.samples = 150;
    rt_shape_release(balls[0]);
    rt_shape_release(balls[1]);
    return frame;
}

void start(RtRenderer *renderer, const RtFrame *frame) {
    RtError error = {{0}};
    ck_assert_msg(rt_renderer_start(renderer, frame, &error), "%s", error.message);
}

void assert_finishes_as_new(RtRenderer *renderer, const RtFrame *frame) {
    RtError error;
    RtRenderer *fresh = rt_renderer_new(1, &error);
    start(fresh, frame);
    ck_assert(rt_renderer_run(fresh, INFINITY) && rt_renderer_run(renderer, INFINITY));
    ck_assert_mem_eq(rt_image_pixels(rt_renderer_image(renderer)),
                     rt_image_pixels(rt_renderer_image(fresh)),
                     sizeof(RtPixel) * frame->width * frame->height);
    rt_renderer_free(fresh);
}
