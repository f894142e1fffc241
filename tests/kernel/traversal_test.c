/* The ways through a tree, against brute force and each other. */
#include "compile/world.h"
#include "kernel/workspace.h"
#include "kernel_suite.h"

enum { RAYS = 2000 };

typedef enum {
    SCATTERED,
    ALL_SIZES,
    CONCENTRIC,
    IDENTICAL,
    TRIANGLES,
    MIXED,
    SLIVERS,
    PLANES
} Layout;

static const struct {
    Layout layout;
    int count;
} WORLDS[] = {{SCATTERED, 0},     {SCATTERED, 1},    {SCATTERED, 17},   {SCATTERED, 700},
              {SCATTERED, 20000}, {ALL_SIZES, 3000}, {CONCENTRIC, 300}, {IDENTICAL, 100},
              {TRIANGLES, 5000},  {MIXED, 3000},     {SLIVERS, 600},    {PLANES, 100}};

static RtShape *random_sliver(uint64_t *random) {
    RtError error;
    RtVec3 a = uniform_in_cube(random, 10), b = uniform_in_cube(random, 10);
    int form = (int)(5 * uniform(random));
    if (form == 0) return rt_triangle(a, b, rt_add(b, uniform_in_cube(random, 0.2)), NULL, &error);
    if (form == 1) return rt_cylinder(a, b, 0.05, NULL, &error);
    if (form == 2) return rt_cone(a, b, 0.05, NULL, &error);
    RtShape *steps[4] = {form == 3 ? rt_sphere(rt_splat(0), 1, NULL, &error)
                                   : rt_box(rt_splat(-1), rt_splat(1), NULL, &error)};
    steps[1] = rt_shape_scale(steps[0], rt_vec3(0.03, 8, 0.06), &error);
    steps[2] = rt_shape_align(steps[1], b, &error);
    steps[3] = rt_shape_translate(steps[2], a, &error);
    for (int i = 0; i < 3; i++) rt_shape_release(steps[i]);
    return steps[3];
}

static RtShape *random_shape(Layout layout, int count, uint64_t *random) {
    RtError error;
    if (layout == SLIVERS) return random_sliver(random);
    if (layout == PLANES)
        return rt_plane(uniform_in_cube(random, 30), uniform_in_cube(random, 1), NULL, &error);
    bool central = layout == CONCENTRIC || layout == IDENTICAL;
    RtVec3 center = central ? rt_vec3(1, 2, 3) : uniform_in_cube(random, 10);
    double radius = layout == IDENTICAL    ? 5
                    : layout == ALL_SIZES  ? 3 * pow(1e-3, uniform(random))
                    : layout == CONCENTRIC ? 8 * uniform(random)
                                           : (3 + 3 * uniform(random)) / sqrt(count);
    RtVec3 b = rt_add(center, uniform_in_cube(random, 4 * radius)),
           c = rt_add(center, uniform_in_cube(random, 4 * radius));
    switch (layout == TRIANGLES ? 1 : layout == MIXED ? (int)(5 * uniform(random)) : 0) {
    case 1: return rt_triangle(center, b, c, NULL, &error);
    case 2: return rt_box(center, b, NULL, &error);
    case 3: return rt_cylinder(center, b, radius, NULL, &error);
    case 4: return rt_cone(center, b, radius, NULL, &error);
    default: return rt_sphere(center, uniform(random) < 0.1 ? -radius : radius, NULL, &error);
    }
}

typedef struct {
    Cache cache;
    World world;
    Workspace *space;
} Setup;

static Setup set_up(Layout layout, int count, uint64_t *random) {
    RtError error;
    RtShape **shapes = allocate((size_t)count, sizeof(RtShape *), &error);
    for (int i = 0; i < count; i++) shapes[i] = random_shape(layout, count, random);
    RtShape *group = rt_group(shapes, (size_t)count, &error);
    Setup setup = {.cache = {.lanes = LANES, .threads = 3}};
    ck_assert(world_compile(&setup.world, &setup.cache, group, (Anchor){0}, &error));
    for (int i = 0; i < count; i++) rt_shape_release(shapes[i]);
    rt_shape_release(group);
    free(shapes);
    setup.space = allocate_aligned(1, workspace_size(&setup.world.flat), &error);
    memset(setup.space, 0, workspace_size(&setup.world.flat));
    return setup;
}

static void tear_down(Setup *setup) {
    free(setup->space);
    world_free(&setup->world);
    cache_free(&setup->cache);
}

static void trace(const Setup *setup, uint32_t packet_size) {
    find_hits(&setup->world.flat, &setup->space->tracer, &setup->space->paths.rays, packet_size,
              &(Query){.rule = STOP_BY_HALF});
}

/* One ray in four lies along an axis or in a plane of two, where the box test divides by zero. */
static RayQueue *random_rays(const Setup *setup, uint64_t *random) {
    RayQueue *queue = &setup->space->paths.rays;
    for (queue->count = 0; queue->count < RAYS; queue->count++) {
        RtVec3 origin = space_point(&setup->world.top->space, uniform_in_cube(random, 12)),
               direction = uniform_in_cube(random, 1);
        if (queue->count % 4 == 0) direction.x = 0;
        if (queue->count % 8 == 0) direction.y = -0.0;
        store_rays(&setup->world.flat, queue, queue->count,
                   (Rays){in_all_lanes(origin), in_all_lanes(rt_unit(direction))}, splat(0), 1);
    }
    return queue;
}

/* Möller and Trumbore's test, in doubles. */
static Floats triangle_in_doubles(const FlatPair *pair, Rays rays) {
    RtVec3 corners[4], origin = in_lane(rays.origin, 0), direction = in_lane(rays.direction, 0);
    for (int i = 0; i < 4; i++)
        corners[i] = rt_vec3(pair->corners[i][0], pair->corners[i][1], pair->corners[i][2]);
    RtVec3 e1 = rt_sub(corners[1], corners[0]), e2 = rt_sub(corners[3], corners[0]),
           from = rt_sub(origin, corners[0]);
    RtVec3 p = rt_cross(direction, e2), q = rt_cross(from, e1);
    double det = rt_dot(e1, p), u = rt_dot(from, p) / det, v = rt_dot(direction, q) / det;
    return splat(u >= 0 && v >= 0 && u + v <= 1 ? (float)(rt_dot(e2, q) / det) : 0);
}

/* Every shape in turn, with the first winning a tie. */
static Hits brute_force(const Geometry *geometry, Rays rays) {
    Hits best = {splat(INFINITY), splat_word(NO_SHAPE)};
    for (Kind kind = KIND_SPHERE; kind <= KIND_SOLID; kind++)
        for (uint32_t i = 0; i < geometry->records[kind].count; i++) {
            const void *record = shape_record(&geometry->flat, shape_ref(kind, i));
            Floats distance = kind == KIND_SPHERE  ? hit_loose_sphere(record, rays).distance
                              : kind == KIND_SOLID ? hit_loose_solid(record, rays).distance
                                                   : triangle_in_doubles(record, rays);
            if (distance[0] > 0 && distance[0] < best.distance[0])
                best = (Hits){distance, splat_word(shape_ref(kind, i))};
        }
    return best;
}

static Rays ray_at(const RayQueue *queue, uint32_t i) {
    Rays rays = load_rays(queue, i);
    return (Rays){in_all_lanes(in_lane(rays.origin, 0)), in_all_lanes(in_lane(rays.direction, 0))};
}

START_TEST(the_bvh_agrees_with_brute_force) {
    uint64_t random = (uint64_t)_i;
    Setup setup = set_up(WORLDS[_i].layout, WORLDS[_i].count, &random);
    RayQueue *queue = random_rays(&setup, &random);
    trace(&setup, 0);
    int wrong = 0, hits = 0;
    for (uint32_t i = 0; i < RAYS; i++) {
        Hits expected = brute_force(setup.world.top, ray_at(queue, i));
        float tolerance = ref_kind(queue->shape[i]) == KIND_PAIR ? 1e-3F : 0;
        wrong +=
            (queue->shape[i] & ~(Ref)FACE_MASK) != expected.shape[0] ||
            fabsf(queue->distance[i] - expected.distance[0]) > tolerance * expected.distance[0];
        hits += queue->shape[i] != NO_SHAPE;
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_int_ge(hits, WORLDS[_i].count ? 20 : 0);
    tear_down(&setup);
}
END_TEST

START_TEST(a_shadow_ray_is_blocked_just_where_there_is_a_hit) {
    uint64_t random = (uint64_t)_i;
    Setup setup = set_up(WORLDS[_i].layout, WORLDS[_i].count, &random);
    RayQueue *queue = random_rays(&setup, &random);
    trace(&setup, 0);
    bool blocked[RAYS];
    for (int i = 0; i < RAYS; i++) {
        blocked[i] = i % 3 && queue->shape[i] != NO_SHAPE;
        queue->distance[i] *= i % 3 ? 1.001F : 0.999F;
    }
    search_world(&setup.world.flat, stream_of(&setup.space->tracer), queue,
                 (Search){.any_hit = true});
    int wrong = 0;
    for (int i = 0; i < RAYS; i++) wrong += blocked[i] != (queue->shape[i] != NO_SHAPE);
    ck_assert_int_eq(wrong, 0);
    tear_down(&setup);
}
END_TEST

/* Bundles of rays, from as narrow as a pixel's to far too wide for a packet, and some with a lens.
 */
static RayQueue *random_bundles(const Setup *setup, uint32_t size, uint64_t *random) {
    RayQueue *queue = &setup->space->paths.rays;
    RtVec3 origin = {0}, direction = {0};
    double spread = 0, lens = 0;
    for (queue->count = 0; queue->count < RAYS; queue->count++) {
        if (queue->count % size == 0) {
            origin = uniform_in_cube(random, 12);
            direction = rt_unit(rt_sub(uniform_in_cube(random, 8), origin));
            spread = pow(1e-4, uniform(random));
            lens = uniform(random) < 0.5 ? 0 : spread;
        }
        RtVec3 from =
            space_point(&setup->world.top->space, rt_add(origin, uniform_in_cube(random, lens)));
        Rays rays = {in_all_lanes(from),
                     in_all_lanes(rt_unit(rt_add(direction, uniform_in_cube(random, spread))))};
        store_rays(&setup->world.flat, queue, queue->count, rays, splat(0), 1);
    }
    return queue;
}

START_TEST(packets_find_what_single_rays_do) {
    uint64_t random = (uint64_t)_i;
    uint32_t size = 16 * (1 + (uint32_t)_i % 4);
    Setup setup = set_up(WORLDS[_i].layout, WORLDS[_i].count, &random);
    RayQueue *queue = random_bundles(&setup, size, &random);
    Ref alone[RAYS];
    trace(&setup, 0);
    memcpy(alone, queue->shape, sizeof alone);
    trace(&setup, size);
    ck_assert_mem_eq(alone, queue->shape, sizeof alone);
    tear_down(&setup);
}
END_TEST

START_TEST(a_shape_in_several_leaves_is_hit_once) {
    uint64_t random = 1;
    Setup setup = set_up(SLIVERS, 600, &random);
    ck_assert(setup.world.top->needs.has_pieces);
    RayStream *stream = stream_of(&setup.space->tracer);
    RayQueue *queue = random_bundles(&setup, 16, &random);
    search_world(&setup.world.flat, stream, queue, (Search){.packet_size = _i ? 16 : 0});
    int hits = 0, twice = 0;
    for (uint32_t i = 0; i < RAYS; i++) {
        hits += queue->shape[i] != NO_SHAPE;
        twice += queue->shape[i] != NO_SHAPE && queue->runner_up[i] == queue->distance[i];
        queue->distance[i] = 1e9F;
    }
    queue->count = TAPE_POINTS;
    search_for_all(&setup.world.flat, stream, queue);
    for (const HitList *list = stream->lists; list < stream->lists + TAPE_POINTS; list++)
        for (uint32_t i = 0; i < list->count; i++)
            for (uint32_t j = 0; j < i; j++) twice += list->distances[i] == list->distances[j];
    ck_assert_int_ge(hits, 200);
    ck_assert_int_eq(twice, 0);
    tear_down(&setup);
}
END_TEST

/* The ray offset must hold at every ratio of a sphere's size to its distance from the origin. */
START_TEST(a_ray_that_leaves_a_sphere_is_on_the_right_side_of_it) {
    uint64_t random = 9;
    int wrong = 0;
    for (int i = 0; i < 200000; i++) {
        RtVec3 center = uniform_in_cube(&random, pow(1e4, uniform(&random)) / 10),
               outward = rt_unit(uniform_in_cube(&random, 1));
        Floats radius = splat((float)(1 + uniform(&random)));
        Rays rays = {in_all_lanes(rt_add(center, rt_scale(outward, 50))),
                     in_all_lanes(rt_scale(outward, -1))};
        Intersection intersection =
            sphere_intersection(in_all_lanes(center), radius, rays, 50 - radius);
        Surface surface;
        face_ray(&surface, rays.direction, &intersection, (Mask){0}, splat_word(0));
        Vecs direction = unit(in_all_lanes(uniform_in_cube(&random, 1)));
        float cosine = dot(direction, surface.normal)[0];
        float distance = first_ahead(
            sphere_span((Rays){point_beside(&surface, is_behind(&surface, direction)), direction},
                        splat(1), in_all_lanes(center), radius * radius))[0];
        wrong += cosine > 0 ? distance > 0 : !(distance > -cosine * radius[0]);
    }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

void add_traversal_tests(TCase *tests) {
    tcase_add_loop_test(tests, packets_find_what_single_rays_do, 0, COUNT_OF(WORLDS));
    tcase_add_loop_test(tests, the_bvh_agrees_with_brute_force, 0, COUNT_OF(WORLDS));
    tcase_add_loop_test(tests, a_shadow_ray_is_blocked_just_where_there_is_a_hit, 0,
                        COUNT_OF(WORLDS));
    tcase_add_loop_test(tests, a_shape_in_several_leaves_is_hit_once, 0, 2);
    tcase_add_test(tests, a_ray_that_leaves_a_sphere_is_on_the_right_side_of_it);
}
