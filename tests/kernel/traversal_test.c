#include "base/memory.h"
#include "compile/world.h"
#include "kernel/workspace.h"
#include "kernel_suite.h"

enum { RAYS = 2000 };

typedef enum { SCATTERED, ALL_SIZES, CONCENTRIC, IDENTICAL } Layout;

static const struct {
    Layout layout;
    int count;
} WORLDS[] = {{SCATTERED, 0},     {SCATTERED, 1},    {SCATTERED, 17},   {SCATTERED, 700},
              {SCATTERED, 20000}, {ALL_SIZES, 3000}, {CONCENTRIC, 300}, {IDENTICAL, 100}};

static RtShape *random_sphere(Layout layout, int count, uint64_t *random) {
    RtError error;
    RtVec3 center = layout >= CONCENTRIC ? rt_vec3(1, 2, 3) : uniform_in_cube(random, 10);
    double radius = layout == IDENTICAL    ? 5
                    : layout == ALL_SIZES  ? 3 * pow(1e-3, uniform(random))
                    : layout == CONCENTRIC ? 8 * uniform(random)
                                           : (3 + 3 * uniform(random)) / sqrt(count);
    return rt_sphere(center, uniform(random) < 0.1 ? -radius : radius, NULL, &error);
}

static World random_world(Layout layout, int count, uint64_t *random) {
    RtError error;
    RtShape **spheres = allocate((size_t)count, sizeof(RtShape *), &error);
    for (int i = 0; i < count; i++) spheres[i] = random_sphere(layout, count, random);
    RtShape *group = rt_group(spheres, (size_t)count, &error);
    World world;
    ck_assert(world_compile(&world, group, LANES, 3, &error));
    for (int i = 0; i < count; i++) rt_shape_release(spheres[i]);
    rt_shape_release(group);
    free(spheres);
    return world;
}

/* One ray in four lies along an axis or in a plane of two, where the box test divides by zero. */
static void add_random_ray(PathQueue *queue, const Space *space, uint64_t *random) {
    RtVec3 origin = space_point(space, uniform_in_cube(random, 12)),
           direction = uniform_in_cube(random, 1);
    if (queue->count % 4 == 0) direction.x = 0;
    if (queue->count % 8 == 0) direction.y = -0.0;
    Paths paths = {.rays = {in_all_lanes(origin), in_all_lanes(rt_unit(direction))}};
    queue->count = store_paths(queue, queue->count, &paths, 1);
}

/* Every sphere in turn, with the first winning a tie. */
static uint64_t brute_force(const FlatWorld *world, uint32_t count, Rays rays) {
    Hits vast = hit_vast_shapes(world, rays);
    uint64_t best = hit_rank(vast.distance[0], vast.shape[0]);
    for (uint32_t at = 0; at < count; at += LANES) {
        Words index = (Words)lanes_in_use(at, count) & (lane_numbers() + at);
        Floats4 spheres = gather4(world->spheres, index);
        Floats distance = sphere_distance(rays, first_three(spheres), spheres.w * spheres.w);
        for (int lane = 0; lane < LANES; lane++)
            if (distance[lane] > 0 && hit_rank(distance[lane], index[lane]) < best)
                best = hit_rank(distance[lane], index[lane]);
    }
    return best;
}

START_TEST(the_tree_agrees_with_brute_force) {
    uint64_t random = (uint64_t)_i;
    World world = random_world(WORLDS[_i].layout, WORLDS[_i].count, &random);
    RtError error;
    Workspace *space = allocate_aligned(1, workspace_size(&world.flat), &error);
    memset(space, 0, workspace_size(&world.flat));
    PathQueue *queue = &space->queue;
    while (queue->count < RAYS) add_random_ray(queue, &world.space, &random);
    find_hits(&world.flat, &space->flock, workspace_stacks(space, &world.flat), queue);
    uint32_t in_tree = (uint32_t)WORLDS[_i].count - world.flat.vast_sphere_count;
    int wrong = 0, hits = 0;
    for (size_t i = 0; i < RAYS; i++) {
        Rays rays = {splat_path3(queue->origin, i), splat_path3(queue->direction, i)};
        wrong += hit_rank(queue->hit_distance[i], queue->hit_shape[i]) !=
                 brute_force(&world.flat, in_tree, rays);
        hits += ref_kind(queue->hit_shape[i]) != SHAPE_NONE;
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_int_ge(hits, WORLDS[_i].count ? 20 : 0);
    free(space);
    world_free(&world);
}
END_TEST

/* The margin must hold at every ratio of a sphere's size to its distance from the origin. */
START_TEST(a_ray_that_leaves_a_sphere_is_on_the_right_side_of_it) {
    uint64_t random = 9;
    int wrong = 0;
    for (int i = 0; i < 200000; i++) {
        RtVec3 center = uniform_in_cube(&random, pow(1e4, uniform(&random)) / 10),
               outward = rt_unit(uniform_in_cube(&random, 1));
        Float4 sphere = {(float)center.x, (float)center.y, (float)center.z,
                         (float)(1 + uniform(&random))};
        FlatWorld world = {.spheres = &sphere, .sphere_materials = &(Ref){0}};
        Rays rays = {in_all_lanes(rt_add(center, rt_scale(outward, 50))),
                     in_all_lanes(rt_scale(outward, -1))};
        Surface surface = sphere_surface(&world, splat_word(0), rays, splat(50 - sphere[3]));
        Vecs direction = unit(in_all_lanes(uniform_in_cube(&random, 1)));
        float cosine = dot(direction, surface.normal)[0];
        float distance = sphere_distance(leave_surface(&surface, direction), in_all_lanes(center),
                                         splat(sphere[3] * sphere[3]))[0];
        wrong += cosine > 0 ? distance > 0 : !(distance > -cosine * sphere[3]);
    }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

void add_traversal_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_tree_agrees_with_brute_force, 0, sizeof WORLDS / sizeof *WORLDS);
    tcase_add_test(tests, a_ray_that_leaves_a_sphere_is_on_the_right_side_of_it);
}
