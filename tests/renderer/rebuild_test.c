#include "compile/world.h"
#include "renderer_suite.h"

static int builds;

/* The names are the linker's: see --wrap in tests/CMakeLists.txt. */
__typeof__(world_compile) real_compile __asm__("__real_world_compile");
__typeof__(world_compile) counted_compile __asm__("__wrap_world_compile");

bool counted_compile(World *world, Cache *cache, const RtShape *shape, RtError *error) {
    builds++;
    return real_compile(world, cache, shape, error);
}

static int builds_to_start(RtRenderer *renderer, const RtFrame *frame) {
    builds = 0;
    start(renderer, frame);
    int count = builds;
    assert_finishes_as_new(renderer, frame);
    return count;
}

START_TEST(only_a_changed_world_is_built_again) {
    RtError error;
    RtRenderer *renderer = rt_renderer_new(2, &error);
    /* A script's plain list becomes a new group for each frame, as `equal` has. */
    RtFrame first = frame_with_ball(1), equal = frame_with_ball(1),
            changed = frame_with_ball(1.001);
    ck_assert_int_eq(builds_to_start(renderer, &first), 1);
    first.camera.lookfrom = rt_vec3(3, 2, 1);
    first.width = 30;
    ck_assert_int_eq(builds_to_start(renderer, &first), 0);
    ck_assert_int_eq(builds_to_start(renderer, &equal), 0);
    ck_assert_int_eq(builds_to_start(renderer, &changed), 1);
    rt_renderer_free(renderer);
    rt_shape_release(first.world);
    rt_shape_release(equal.world);
    rt_shape_release(changed.world);
}
END_TEST

void add_rebuild_tests(TCase *tests) { tcase_add_test(tests, only_a_changed_world_is_built_again); }
