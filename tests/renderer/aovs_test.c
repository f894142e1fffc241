#include "renderer_suite.h"
#include <stdlib.h>

/* The ray through the middle pixel meets the ball one unit ahead, head on. */
START_TEST(an_unfinished_frame_gives_passes_and_goes_on_unchanged) {
    RtError error;
    RtFrame frame = frame_with_ball(1);
    frame.transparent = true;
    RtRenderer *renderer = rt_renderer_new(2, &error);
    start(renderer, &frame);
    while (rt_renderer_samples(renderer) == 0) ck_assert(!rt_renderer_run(renderer, 0));
    int middle = frame.width * frame.height / 2;
    RtPixel *depths = rt_image_pixels(rt_renderer_pass(renderer, RT_PASS_DEPTH, &error));
    ck_assert_float_eq_tol(depths[middle].r, 1, 1e-5F);
    ck_assert_float_infinite(depths[0].r);

    RtImage *picture = rt_renderer_picture(renderer, &error);
    ck_assert_float_eq(rt_image_pixels(picture)[middle].a, 1);
    ck_assert_ptr_null(rt_image_pass(picture, RT_PASS_DEPTH)); /* the frame did not ask for it */
    rt_image_release(picture);

    RtImage *denoised = rt_renderer_denoise(renderer, (RtWatcher){0}, &error);
    ck_assert_msg(denoised || !getenv("RTLUA_OIDN"), "%s", error.message);
    rt_image_release(denoised);

    assert_finishes_as_new(renderer, &frame);
    rt_renderer_free(renderer);
    rt_shape_release(frame.world);
}
END_TEST

START_TEST(the_image_of_a_frame_with_a_backdrop_is_opaque) {
    RtError error;
    RtFrame frame = frame_with_ball(1);
    RtSky *plain = rt_sky_plain(rt_splat(1), &error);
    frame.background = rt_sky_with_backdrop(plain, rt_splat(0.25), &error);
    RtRenderer *renderer = rt_renderer_new(1, &error);
    start(renderer, &frame);
    rt_renderer_run(renderer, INFINITY);
    const RtPixel *pixels = rt_image_pixels(rt_renderer_image(renderer));
    ck_assert_float_eq(pixels[0].r, 0.25F);
    for (int i = 0; i < frame.width * frame.height; i++) ck_assert_float_eq(pixels[i].a, 1);
    rt_renderer_free(renderer);
    rt_sky_release(plain);
    rt_sky_release(frame.background);
    rt_shape_release(frame.world);
}
END_TEST

void add_aovs_tests(TCase *tests) {
    tcase_add_test(tests, the_image_of_a_frame_with_a_backdrop_is_opaque);
    tcase_add_test(tests, an_unfinished_frame_gives_passes_and_goes_on_unchanged);
}
