/* The library on a thread with a small stack. */
#include "renderer_suite.h"
#include <pthread.h>

/* A sanitizer cannot follow a change of stacks, so its builds need the usual one. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { STACK_BYTES = 8 << 20 };
#elif defined(__aarch64__)
enum { STACK_BYTES = 128 << 10 }; /* the least that glibc takes there */
#else
enum { STACK_BYTES = 64 << 10 };
#endif

/* A unit ball at z = -3, as deep as groups go. */
static RtShape *deep_ball(void) {
    RtError error;
    RtShape *shape = rt_sphere(rt_vec3(0, 0, -3), 1, NULL, &error);
    for (int i = 1; i < RT_MAX_NESTING; i++) {
        RtShape *parts[] = {shape, rt_sphere(rt_vec3(i, 0, 9), 0.25, NULL, &error)};
        shape = rt_group(parts, 2, &error);
        ck_assert_msg(shape, "%s", error.message);
        rt_shape_release(parts[0]);
        rt_shape_release(parts[1]);
    }
    return shape;
}

static void *use_library(void *unused) {
    RtError error;
    RtFrame frame = rt_frame_default();
    frame.world = deep_ball();
    frame.width = frame.height = 33;
    frame.samples = 20;
    ck_assert_double_eq_tol(rt_shape_bounds(frame.world).low.z, -4, 1e-9);

    RtProbe *probe = rt_probe_new(&error);
    RtHit hit;
    ck_assert(rt_probe_hit(probe, frame.world, rt_splat(0), rt_vec3(0, 0, -1), &hit, &error));
    ck_assert_double_eq_tol(hit.distance, 2, 1e-3);
    rt_probe_free(probe);

    RtRenderer *renderer = rt_renderer_new(3, &error);
    start(renderer, &frame);
    assert_finishes_as_new(renderer, &frame);
    RtImage *depth = rt_renderer_pass(renderer, RT_PASS_DEPTH, &error);
    ck_assert_float_eq_tol(rt_image_pixels(depth)[33 * 33 / 2].r, 2, 1e-3F);
    rt_renderer_free(renderer);
    rt_shape_release(frame.world);
    return unused;
}

START_TEST(a_small_stack_is_enough) {
    pthread_attr_t attributes;
    pthread_t thread;
    ck_assert(!pthread_attr_init(&attributes) &&
              !pthread_attr_setstacksize(&attributes, STACK_BYTES));
    ck_assert(!pthread_create(&thread, &attributes, use_library, NULL) &&
              !pthread_join(thread, NULL));
    pthread_attr_destroy(&attributes);
}
END_TEST

void add_stack_tests(TCase *tests) { tcase_add_test(tests, a_small_stack_is_enough); }
