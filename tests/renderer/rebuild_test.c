#include "bvh/bvh.h"
#include "compile/world.h"
#include "renderer_suite.h"

enum { BALLS = 5000 };

static int builds, large_trees;

/* The names are the linker's: see --wrap in tests/CMakeLists.txt. */
__typeof__(world_compile) real_compile __asm__("__real_world_compile");
__typeof__(world_compile) counted_compile __asm__("__wrap_world_compile");

bool counted_compile(World *world, Cache *cache, const RtShape *shape, Anchor anchor,
                     RtError *error) {
    builds++;
    return real_compile(world, cache, shape, anchor, error);
}

__typeof__(bvh_build) real_build __asm__("__real_bvh_build");
__typeof__(bvh_build) counted_build __asm__("__wrap_bvh_build");

bool counted_build(Bvh *bvh, BvhItem *items, uint32_t count, uint32_t divide, uint32_t width,
                   int threads, RtError *error) {
    large_trees += count > BALLS / 2;
    return real_build(bvh, items, count, divide, width, threads, error);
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

static RtShape *row_of_balls(void) {
    static RtShape *balls[BALLS];
    RtError error;
    for (int i = 0; i < BALLS; i++) balls[i] = rt_sphere(rt_vec3(i, 0, -3), 0.4, NULL, &error);
    RtShape *row = rt_group(balls, BALLS, &error);
    for (int i = 0; i < BALLS; i++) rt_shape_release(balls[i]);
    return row;
}

/* The shape stands among others, which change too. */
static int large_trees_to_start(RtRenderer *renderer, RtShape *shape, double radius) {
    RtError error;
    RtFrame frame = frame_with_ball(radius);
    RtShape *others = frame.world;
    frame.world = rt_group((RtShape *[]){others, shape}, 2, &error);
    frame.samples = 2;
    large_trees = 0;
    start(renderer, &frame);
    int count = large_trees;
    assert_finishes_as_new(renderer, &frame);
    rt_shape_release(others);
    rt_shape_release(frame.world);
    return count;
}

START_TEST(a_large_shape_that_only_moves_is_built_once) {
    RtError error;
    RtRenderer *renderer = rt_renderer_new(2, &error);
    RtShape *row = row_of_balls();
    RtVec3 axis = rt_vec3(0, 1, 0);
    RtShape *poses[] = {row,
                        rt_shape_translate(row, axis, &error),
                        rt_shape_rotate(row, axis, 20, &error),
                        rt_shape_scale(row, rt_vec3(-1, 2, 1), &error),
                        rt_shape_spin(row, axis, 5, &error),
                        rt_shape_move(row, axis, &error)};
    for (size_t i = 0; i < sizeof poses / sizeof(RtShape *); i++) {
        ck_assert_int_eq(large_trees_to_start(renderer, poses[i], 0.5 + 0.1 * (double)i), i == 0);
        rt_shape_release(poses[i]);
    }
    rt_renderer_free(renderer);
}
END_TEST

void add_rebuild_tests(TCase *tests) {
    tcase_add_test(tests, only_a_changed_world_is_built_again);
    tcase_add_test(tests, a_large_shape_that_only_moves_is_built_once);
}
