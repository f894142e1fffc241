/* Memory runs out at every point of small renders that together have each feature. They are many,
 * because the time for one goes with the square of its allocations. */
#include "trial.h"

#define E trial_error
#define GROUP(...)                                                                                 \
    shape(rt_group((RtShape *[]){__VA_ARGS__},                                                     \
                   sizeof((RtShape *[]){__VA_ARGS__}) / sizeof(RtShape *), E))

static const RtVec3 ZERO = {0, 0, 0}, ONE = {1, 1, 1}, X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};

static RtFrame frame_of(RtShape *world) {
    RtFrame frame = rt_frame_default();
    frame.world = world;
    frame.camera.lookfrom = rt_vec3(1, 2, 3);
    frame.width = frame.height = 4;
    frame.samples = 2;
    frame.max_depth = 4;
    return frame;
}

static RtImage *trace_with(RtRenderer *tracer, RtFrame frame) {
    must(rt_renderer_start(tracer, &frame, E));
    rt_renderer_run(tracer, INFINITY);
    RtImage *picture = image(rt_renderer_picture(tracer, E));
    give_image(picture);
    return picture;
}

static RtImage *trace(RtFrame frame) { return trace_with(renderer(rt_renderer_new(2, E)), frame); }
static RtShape *ball(RtMaterial *look) { return shape(rt_sphere(ZERO, 1, look, E)); }
static RtPaint paint(RtTexture *made) { return (RtPaint){.texture = texture(made)}; }

/* The distance to a ball, whose radius comes from a table on one side of a choice. */
static RtFormula *lumpy(void) {
    RtGraph *terms = graph(rt_graph_new(E));
    RtTerm x = rt_input(terms, RT_INPUT_X), sum = 0;
    for (RtInput axis = RT_INPUT_X; axis <= RT_INPUT_Z; axis++) {
        RtTerm along = rt_input(terms, axis);
        sum = rt_apply(terms, RT_OP_ADD, sum, rt_apply(terms, RT_OP_MULTIPLY, along, along, 0), 0);
    }
    RtTerm listed =
        rt_lookup(terms, (double[]){0.6, 0.7}, 2, rt_apply(terms, RT_OP_FLOOR, x, 0, 0));
    RtTerm radius = rt_apply(terms, RT_OP_SELECT, rt_apply(terms, RT_OP_LESS, 0, x, 0), listed,
                             rt_constant(terms, 0.6));
    RtTerm distance =
        rt_apply(terms, RT_OP_SUBTRACT, rt_apply(terms, RT_OP_SQRT, sum, 0, 0), radius, 0);
    return formula(rt_formula(terms, &distance, 1, E));
}

/* A square, and a concave face. */
static RtShape *sheet(RtMaterial *look) {
    const RtVec3 corners[] = {ZERO, X, {1, 1, 0}, Y, {0.5, 0.2, 0}};
    RtMesh data = {5, 2, corners, .colors = corners, .smooth = true};
    data.uvs = (double[]){0, 0, 1, 0, 1, 1, 0, 1, 0.5, 0.2};
    data.face_sizes = (uint32_t[]){4, 5};
    data.corners = (uint32_t[]){0, 1, 2, 3, 0, 1, 2, 4, 3};
    return shape(rt_mesh(&data, look, E));
}

static void primitives(void) {
    RtPaint grey = rt_amount(0.5);
    trace(frame_of(GROUP(ball(material(rt_dielectric(rt_amount(1.5), grey, E))), sheet(NULL),
                         shape(rt_box(X, rt_splat(2), material(rt_metal(grey, grey, E)), E)),
                         shape(rt_plane(ZERO, Y, material(rt_shadow_catcher(E)), E)),
                         shape(rt_disk(Z, Z, 1, material(rt_hemisphere(grey, E)), E)),
                         shape(rt_cylinder(X, Y, 0.2, material(rt_normal_material(E)), E)),
                         shape(rt_cone(Y, Z, 0.2, NULL, E)), shape(rt_quad(Z, X, Y, NULL, E)),
                         shape(rt_triangle(X, Y, Z, NULL, E)),
                         shape(rt_tube((RtVec3[]){X, Y, Z}, 3, 0.1, NULL, E)))));
}

static void curves(void) {
    const RtVec3 places[] = {X, Y, Z, X};
    RtBalls balls = {4, places, .radius = 0.2, .colors = places};
    RtMesh bending = {3,
                      1,
                      places,
                      .face_sizes = (uint32_t[]){3},
                      .corners = (uint32_t[]){0, 1, 2},
                      .moved = places + 1};
    trace(frame_of(GROUP(shape(rt_curve(&balls, true, NULL, E)), shape(rt_points(&balls, NULL, E)),
                         shape(rt_curve(&balls, false, material(rt_light(rt_amount(1), E)), E)),
                         shape(rt_mesh(&bending, NULL, E)))));
}

static void textures(void) {
    RtPaint picture = paint(rt_image_texture(ramp(), E));
    RtImageView view = rt_plain_view();
    view.channel = RT_GREEN;
    RtPrincipled fields = rt_principled_default();
    fields.color = paint(rt_checker(0.5, picture, paint(rt_marble(4, E)), E));
    fields.roughness = paint(rt_texture_view(picture.texture, &view, E));
    fields.metallic = fields.bump = paint(rt_formula_texture(lumpy(), E));
    fields.alpha = fields.normal = fields.emit = picture;
    RtMaterial *look = material(rt_principled(&fields, E));
    trace(frame_of(GROUP(ball(look), sheet(look))));
}

static void mixes(void) {
    RtPaint half = rt_amount(0.5), marble = paint(rt_marble(4, E));
    RtMaterial *unlit = material(rt_unlit(marble, E)),
               *floor = material(rt_reflecting_catcher(marble, half, E));
    RtMaterial *inner = material(rt_mix(unlit, material(rt_light(half, E)), half, E));
    RtMaterial *look = material(rt_mix(inner, unlit, marble, E));
    look = material(rt_material_with(look, &(RtFieldChange){"b", {.material = inner}}, 1, E));
    trace(frame_of(GROUP(ball(look), shape(rt_plane(ZERO, Y, floor, E)))));
}

static void lights(void) {
    RtShape *glowing = shape(rt_shape_with(sheet(NULL), material(rt_light(rt_amount(4), E)), E));
    trace(frame_of(
        GROUP(ball(NULL), glowing, shape(rt_shape_move(glowing, Y, E)), shape(rt_sun(Y, ONE, 1, E)),
              shape(rt_point_light(ONE, ONE, 0.1, E)),
              shape(rt_spot_light(rt_splat(2), ZERO, ONE, 45, 0.1, E)),
              shape(rt_area_light(rt_splat(3), ZERO, 1, 2, ONE, E)),
              shape(rt_shape_hide(shape(rt_shape_move(glowing, X, E)), RT_HIDE_SHADOWS, E)))));
}

static void caustics(void) {
    RtShape *mirror = shape(rt_plane(X, X, material(rt_metal(rt_amount(1), rt_amount(0), E)), E));
    trace(frame_of(GROUP(ball(NULL), mirror, shape(rt_point_light(rt_scale(Z, 0.5), ONE, 0, E)))));
}

/* Large enough for a guide and a search for glints. Tracing it would allocate nothing more. */
static void learning(void) {
    RtMaterial *mirror = material(rt_metal(rt_amount(1), rt_amount(0), E));
    RtFrame frame = frame_of(GROUP(ball(mirror), shape(rt_plane(rt_scale(Y, -1), Y, NULL, E)),
                                   shape(rt_point_light(rt_splat(2), rt_splat(100), 0.01, E))));
    frame.width = frame.height = 32;
    frame.samples = 1024;
    must(rt_renderer_start(renderer(rt_renderer_new(2, E)), &frame, E));
}

static void fog(void) {
    RtPaint white = rt_amount(1);
    trace(frame_of(GROUP(shape(rt_volume(ball(NULL), 1, white, 0.3, E)),
                         shape(rt_varying_volume(ball(NULL), lumpy(), 9, white, 0, E)))));
}

static void glow(void) {
    RtFog fog = {.density = {1, 2, 3}, .albedo = rt_amount(1), .varying_emit = lumpy()};
    RtMaterial *lamp = material(rt_light(rt_amount(1), E));
    trace(frame_of(GROUP(shape(rt_fog(ball(NULL), &fog, E)),
                         shape(rt_sdf(lumpy(), rt_splat(-1), ONE, lamp, E)))));
}

/* Often enough for a tree of its points. */
static void mesh_bounds(void) {
    RtVec3 points[900];
    uint32_t corners[900], sizes[300];
    uint64_t state = 1;
    for (uint32_t i = 0; i < 900; i++) {
        points[corners[i] = i] = uniform_in_cube(&state, 1);
        sizes[i / 3] = 3;
    }
    RtMesh data = {.vertex_count = 900,
                   .vertices = points,
                   .face_count = 300,
                   .face_sizes = sizes,
                   .corners = corners};
    RtShape *turned = shape(rt_shape_rotate(shape(rt_mesh(&data, NULL, E)), ONE, 30, E));
    for (int i = 0; i < 8; i++) give((RtBounds[]){rt_shape_bounds(turned)}, sizeof(RtBounds));
}

static void distance_field(void) {
    trace(frame_of(shape(rt_sdf(lumpy(), rt_splat(-1), ONE, NULL, E))));
}

/* Enough solids for a chain, in a box so thin that its survey is quick. */
static void chain_of_solids(void) {
    RtGraph *terms = graph(rt_graph_new(E));
    RtTerm x = rt_input(terms, RT_INPUT_X), least = rt_constant(terms, 1);
    for (int i = 0; i < 16; i++) {
        RtTerm away = rt_apply(terms, RT_OP_SUBTRACT, x, rt_constant(terms, i + 0.5), 0);
        RtTerm slab = rt_apply(terms, RT_OP_SUBTRACT, rt_apply(terms, RT_OP_ABS, away, 0, 0),
                               rt_constant(terms, 0.2), 0);
        least = rt_apply(terms, RT_OP_MIN, slab, least, 0);
    }
    RtFormula *slabs = formula(rt_formula(terms, &least, 1, E));
    trace(frame_of(shape(rt_sdf(slabs, ZERO, rt_vec3(16, 0.01, 0.01), NULL, E))));
}

/* The second frame finds its models in the cache. */
static void instances(void) {
    RtShape *part = GROUP(shape(rt_shape_tag(ball(NULL), 7, E)), sheet(NULL));
    for (int i = 0; i < 2; i++) {
        RtShape *turned = shape(rt_shape_align(shape(rt_shape_rotate(part, X, 30, E)), ONE, E));
        part = GROUP(shape(rt_shape_spin(part, Y, 10, E)), shape(rt_shape_scale(turned, ONE, E)));
    }
    shape(rt_shape_transform(shape(rt_shape_fit(part, 2, E)),
                             (double[12]){1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1}, E));
    RtRenderer *tracer = renderer(rt_renderer_new(2, E));
    trace_with(tracer, frame_of(part));
    RtFrame next = frame_of(shape(rt_shape_translate(part, X, E)));
    must(rt_camera_frame(&next.camera, part, 0.1, E));
    trace_with(tracer, next);
}

/* Enough to be added and built on several threads. */
static void crowd(void) {
    enum { COUNT = 17000 };
    static RtShape *members[COUNT];
    RtShape *row[50];
    for (int i = 0; i < 50; i++) row[i] = shape(rt_sphere(rt_vec3(-i, 0, 0), 0.4, NULL, E));
    for (int i = 0; i < COUNT; i++) members[i] = row[i % 50];
    RtFrame frame = frame_of(shape(rt_group(members, COUNT, E)));
    frame.samples = frame.max_depth = 1;
    trace(frame);
}

/* Enough to be split. They bound a volume too, where they must not be. */
static void slivers(void) {
    RtShape *rod = shape(rt_cylinder(rt_splat(-1), ONE, 0.01, NULL, E)), *rods[24];
    for (int i = 0; i < 24; i++) rods[i] = rod;
    RtShape *bundle = shape(rt_group(rods, 24, E));
    trace(frame_of(GROUP(bundle, shape(rt_volume(bundle, 1, rt_amount(1), 0, E)))));
}

static bool swell(void *context, RtVec3 point, RtVec3 normal, double u, double v, double *distance,
                  RtError *error) {
    (void)context, (void)error;
    *distance = 0.01 * (point.x + normal.y + u + v);
    return true;
}

/* The points tell where the faces are. */
static void give_points(RtShape *made) {
    RtSurfacePoint points[2];
    must(rt_shape_scatter(probe(rt_probe_new(E)), made, 1, points, 2, E));
    give(points, sizeof points);
}

static void meshing(void) {
    RtLathe bead = {3, (double[]){0, 0, 1, 1, 0, 2}, 4, true};
    RtMesh roof = {4, 2, (RtVec3[]){ZERO, X, Y, Z}, .smooth = true, .crease = 30};
    roof.face_sizes = (uint32_t[]){3, 3};
    roof.corners = (uint32_t[]){0, 1, 2, 0, 3, 1};
    give_points(GROUP(shape(rt_lathe(&bead, NULL, E)), shape(rt_mesh(&roof, NULL, E)),
                      shape(rt_surface((RtVec3[]){ZERO, X, Y, ONE}, 1, 1, NULL, E))));
}

static void refining(void) {
    RtShape *cube = shape(rt_shape_translate(shape(rt_box(ZERO, ONE, NULL, E)), X, E));
    RtShape *parts = GROUP(shape(rt_shape_tag(sheet(NULL), 1, E)), cube);
    parts = shape(rt_shape_subdivide(parts, 1, true, NULL, E));
    give_points(shape(rt_shape_displace(parts, swell, NULL, NULL, E)));
}

/* A group of two materials, cut by a mesh and a plane. */
static void csg(void) {
    RtMesh corner = {4, 4, (RtVec3[]){ZERO, X, Y, Z}, .face_sizes = (uint32_t[]){3, 3, 3, 3},
                     .corners = (uint32_t[]){0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}};
    RtShape *stock =
        GROUP(ball(material(rt_lambertian(rt_amount(0.9), E))), shape(rt_box(ZERO, ONE, NULL, E)));
    RtShape *cut = shape(rt_shape_difference(stock, shape(rt_mesh(&corner, NULL, E)), E));
    cut = shape(rt_shape_difference(cut, shape(rt_plane(ZERO, Y, NULL, E)), E));
    cut = shape(rt_shape_intersection(cut, ball(NULL), E));
    trace(frame_of(shape(rt_shape_union(cut, shape(rt_cone(Y, Z, 0.2, NULL, E)), E))));
}

static void single_ray(void) {
    RtHit hit;
    must(rt_probe_hit(probe(rt_probe_new(E)),
                      GROUP(ball(material(rt_lambertian(rt_amount(0.5), E))), sheet(NULL)), ZERO, X,
                      &hit, E));
    give(&hit.distance, sizeof hit.distance);
}

static void trace_sky(RtSky *background) {
    RtFrame frame = frame_of(ball(NULL));
    frame.background = background;
    trace(frame);
}

static void image_sky(void) {
    RtSky *turned = sky(rt_sky_adjusted(sky(rt_sky_image(ramp(), E)), 30, 2, E));
    RtSky *hidden = sky(rt_sky_with_backdrop(turned, ONE, E));
    trace_sky(sky(rt_sky_with_lamps(hidden, shape(rt_sun(Y, ONE, 1, E)), E)));
}

static void formula_sky(void) { trace_sky(sky(rt_sky_formula(lumpy(), E))); }

static void passes(void) {
    RtFrame frame = frame_of(shape(rt_shape_tag(ball(NULL), 7, E)));
    frame.background = sky(rt_sky_gradient(ZERO, ONE, E));
    frame.passes = (1 << RT_PASSES) - 1;
    frame.transparent = true;
    RtImage *picture = trace(frame);
    for (RtPass pass = 0; pass < RT_PASSES; pass++) give_image(rt_image_pass(picture, pass));
    give_image(image(rt_image_flatten(picture, E)));
    must(rt_image_save(picture, "a.exr", &frame.display, E));
    must(rt_pass_save(picture, RT_PASS_DEPTH, "a.exr", "note", E));
}

static void release_backdrop(void *made) { rt_backdrop_release(made); }
static void release_effect(void *made) { rt_effect_release(made); }
static void release_outline(void *made) { rt_outline_release(made); }
static RtEffect *effect(RtEffect *made) { return own(made, release_effect); }

static RtImage *trace_backed(bool is_transparent) {
    RtFrame frame = frame_of(NULL);
    frame.backdrop = own(rt_backdrop_image(ramp(), E), release_backdrop);
    frame.effects = effect(rt_effect_grain(0.1, 0, E));
    frame.transparent = is_transparent;
    frame.passes = 1 << RT_PASS_DEPTH;
    return trace(frame);
}

static void backdrop(void) { trace_backed(false); }

static void composing(void) {
    RtImage *part = image(rt_image_crop(trace_backed(true), 1, 1, 2, 2, E));
    give_image(image(rt_image_over(ramp(), image(rt_image_resize(part, 3, 3, 1, E)), 0, 0, 1, E)));
}

static void effects(void) {
    RtOutline *square = own(rt_outline_rectangle(2, 2, E), release_outline);
    RtEffect *steps[] = {effect(rt_effect_outline(square, ONE, 1, 1, E)),
                         effect(rt_effect_bloom(0.5, E)), effect(rt_effect_blur(9, E)),
                         effect(rt_effect_formula(lumpy(), E))};
    RtEffectOptions options = {.width = 48, .height = 48, .coarseness = 2, .threads = 1};
    give_image(image(rt_image_apply(ramp(), effect(rt_effect_chain(steps, 4, E)), options, E)));
}

static void adaptive_checkpoint(void) {
    RtFrame frame = frame_of(ball(NULL));
    frame.noise = 0.05;
    frame.samples = 70;
    RtRenderer *tracer = renderer(rt_renderer_new(1, E));
    must(rt_renderer_start(tracer, &frame, E));
    rt_renderer_run(tracer, 0);
    must(rt_renderer_save(tracer, "checkpoint", E) && rt_renderer_start(tracer, &frame, E) &&
         rt_renderer_restore(tracer, "checkpoint", E));
    rt_renderer_run(tracer, INFINITY);
    give_image(rt_renderer_image(tracer));
}

static void joined_tiles(void) {
    RtFrame frame = frame_of(ball(NULL));
    frame.noise = 0.05;
    RtFrame tile = frame;
    tile.tiles = 1;
    RtRenderer *tracer = renderer(rt_renderer_new(1, E));
    must(rt_renderer_start(tracer, &tile, E));
    rt_renderer_run(tracer, INFINITY);
    must(rt_renderer_save(tracer, "tile", E) && rt_renderer_start(tracer, &frame, E) &&
         rt_renderer_join(tracer, 0, 1, "tile", E));
    give_image(rt_renderer_image(tracer));
}

static void denoising(void) {
    RtFrame frame = frame_of(ball(NULL));
    frame.denoise = frame.transparent = true;
    RtRenderer *tracer = renderer(rt_renderer_new(1, E));
    trace_with(tracer, frame);
    give_image(image(rt_renderer_denoise(tracer, (RtWatcher){0}, E)));
}

static const struct {
    void (*work)(void);
    const char *file;
} FEATURES[] = {{primitives, NULL},
                {textures, NULL},
                {mixes, NULL},
                {lights, NULL},
                {caustics, NULL},
                {learning, NULL},
                {fog, NULL},
                {glow, NULL},
                {distance_field, NULL},
                {chain_of_solids, NULL},
                {instances, NULL},
                {crowd, NULL},
                {slivers, NULL},
                {mesh_bounds, NULL},
                {meshing, NULL},
                {refining, NULL},
                {csg, NULL},
                {curves, NULL},
                {single_ray, NULL},
                {image_sky, NULL},
                {formula_sky, NULL},
                {passes, "a.exr"},
                {backdrop, NULL},
                {composing, NULL},
                {effects, NULL},
                {joined_tiles, "tile"},
                {adaptive_checkpoint, "checkpoint"}};

START_TEST(a_feature_gives_an_error_or_the_right_picture) {
    fail_each_allocation(FEATURES[_i].work, FEATURES[_i].file);
}
END_TEST

START_TEST(denoising_gives_an_error_or_the_right_picture) { fail_each_allocation(denoising, NULL); }
END_TEST

void add_tests(TCase *tests) {
    add_file_tests(tests);
    add_model_tests(tests);
    add_outline_tests(tests);
    add_script_tests(tests);
    tcase_add_loop_test(tests, a_feature_gives_an_error_or_the_right_picture, 0,
                        sizeof FEATURES / sizeof *FEATURES);
    if (getenv("RTLUA_OIDN")) tcase_add_test(tests, denoising_gives_an_error_or_the_right_picture);
}
