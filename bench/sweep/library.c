/* The rows of the sweep that use the C library, and their host. sweep.lua says what a host does.
 * A row calls prepared() where its timing starts. Its process then ends, so it frees nothing. */
#include <math.h>
#include <rtlua/rtlua.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static RtError error;

static void check(bool ok) {
    if (ok) return;
    fprintf(stderr, "%s\n", error.message);
    exit(EXIT_FAILURE);
}

static void *made(void *object) {
    check(object != NULL);
    return object;
}

static void prepared(void) {
    struct timespec up;
    clock_gettime(CLOCK_BOOTTIME, &up);
    printf("prepared %f %f\n", (double)clock() / CLOCKS_PER_SEC,
           (double)up.tv_sec + 1e-9 * (double)up.tv_nsec);
}

static RtVec3 somewhere(void) {
    double x = drand48(), y = drand48(), z = drand48();
    return rt_vec3(10 * x - 5, 10 * y - 5, -10 * z - 8);
}

/* Each has a material of its own, in the paint that `paint` gives. */
static RtShape *balls(int count, RtPaint (*paint)(void)) {
    RtShape **shapes = made(calloc((size_t)count, sizeof *shapes));
    for (int i = 0; i < count; i++)
        shapes[i] = made(
            rt_sphere(somewhere(), 3 / sqrt(count), made(rt_lambertian(paint(), &error)), &error));
    return made(rt_group(shapes, (size_t)count, &error));
}

static RtPaint grey(void) { return rt_amount(drand48()); }

static RtPaint from_file(void) {
    static RtTextureCache *cache;
    if (!cache) cache = made(rt_texture_cache_new(&error));
    return (RtPaint){.texture = made(rt_cached_file_texture(cache, "a.jpg", &error))};
}

/* A rough sheet of about so many quads. */
static RtShape *terrain(int quads) {
    uint32_t side = (uint32_t)sqrt(quads), count = side * side, faces = 0;
    RtVec3 *vertices = made(calloc(count, sizeof *vertices));
    uint32_t *sizes = made(calloc(count, sizeof *sizes)),
             (*corners)[4] = made(calloc(count, sizeof *corners));
    for (uint32_t i = 0; i < count; i++) {
        vertices[i] = rt_vec3(10.0 * (i % side) / side - 5, 10.0 * (i / side) / side - 5,
                              5 * drand48() / side - 9);
        if (i % side == 0 || i < side) continue;
        memcpy(corners[faces], (uint32_t[]){i, i - 1, i - side - 1, i - side}, sizeof *corners);
        sizes[faces++] = 4;
    }
    RtMesh mesh = {count,         faces, vertices, .face_sizes = sizes, .corners = *corners,
                   .smooth = true};
    return made(rt_mesh(&mesh, NULL, &error));
}

static RtRenderer *started(RtShape *world, int pixels, int samples) {
    static RtRenderer *renderer;
    if (!renderer) renderer = made(rt_renderer_new(0, &error));
    RtFrame frame = rt_frame_default();
    frame.world = world;
    frame.width = frame.height = (int)sqrt(pixels);
    frame.samples = samples;
    check(rt_renderer_start(renderer, &frame, &error));
    return renderer;
}

static RtRenderer *draw(RtShape *world, int pixels, int samples) {
    RtRenderer *renderer = started(world, pixels, samples);
    rt_renderer_run(renderer, INFINITY);
    return renderer;
}

static void save(const RtRenderer *renderer, const char *path, int bits) {
    check(rt_image_save(rt_renderer_image(renderer), path, &(RtDisplay){.bits = bits}, &error));
}

static void build_spheres(int n) {
    prepared();
    draw(balls(n, grey), 64, 1);
}

static void build_mesh(int n) {
    prepared();
    draw(terrain(n), 64, 1);
}

static void build_instances(int n) {
    RtShape *sheet = terrain(10000), **copies = made(calloc((size_t)n, sizeof *copies));
    prepared();
    for (int i = 0; i < n; i++)
        copies[i] = made(rt_shape_translate(sheet, rt_scale(somewhere(), cbrt(n)), &error));
    draw(made(rt_group(copies, (size_t)n, &error)), 64, 1);
}

static void trace_mesh(int n) {
    RtRenderer *renderer = started(terrain(n), 40000, 16);
    prepared();
    rt_renderer_run(renderer, INFINITY);
}

/* The same frame, in slices of 1/n seconds. */
static void render_slices(int n) {
    RtRenderer *renderer = started(balls(100, grey), 40000, 64);
    prepared();
    while (!rt_renderer_run(renderer, 1.0 / n)) continue;
}

static void render_checkpoint(int n) {
    RtShape *world = balls(100, grey);
    RtRenderer *renderer = draw(world, n, 1);
    prepared();
    check(rt_renderer_save(renderer, "checkpoint", &error));
    check(rt_renderer_restore(started(world, n, 1), "checkpoint", &error));
}

static void render_passes(int n) {
    RtRenderer *renderer = started(balls(100, grey), n, 4);
    prepared();
    for (RtPass pass = 0; pass < RT_PASSES; pass++) made(rt_renderer_pass(renderer, pass, &error));
}

static void hit_mesh(int n) {
    RtShape *sheet = terrain(n);
    RtProbe *probe = made(rt_probe_new(&error));
    for (int i = 0; i <= 100000; i++) {
        check(rt_probe_hit(probe, sheet, rt_splat(0), somewhere(), &(RtHit){0}, &error));
        if (i == 0) prepared();
    }
}

static void bounds_mesh(int n) {
    RtShape *sheet = terrain(n);
    prepared();
    for (int i = 0; i < 500; i++)
        rt_shape_bounds(made(rt_shape_rotate(sheet, somewhere(), i, &error)));
}

static void save_and_load(int n) {
    RtRenderer *renderer = draw(balls(100, grey), n, 2);
    prepared();
    save(renderer, "a.png", 16);
    save(renderer, "a.exr", 0);
    made(rt_image_load("a.png", false, &error));
    made(rt_image_load("a.exr", false, &error));
}

static void texture_named_again(int n) {
    save(draw(balls(100, grey), 1000000, 1), "a.jpg", 8);
    prepared();
    draw(balls(n, from_file), 64, 1);
}

static const struct {
    const char *name, *growth;
    int size;
    void (*run)(int size);
} ROWS[] = {
    {"build-spheres", "linear", 100000, build_spheres},
    {"build-mesh", "linear", 50000, build_mesh},
    {"build-large-instances", "linear", 20000, build_instances},
    {"trace-mesh", "flat", 50000, trace_mesh},
    {"render-slices", "flat", 100, render_slices},
    {"render-checkpoint", "linear", 207360, render_checkpoint},
    {"render-passes", "linear", 100000, render_passes},
    {"hit-mesh", "flat", 10000, hit_mesh},
    {"bounds-mesh", "linear", 50000, bounds_mesh},
    {"save-and-load", "linear", 207360, save_and_load},
    {"texture-named-again", "flat", 10, texture_named_again},
};

int main(int argc, char **argv) {
    for (size_t i = 0; i < sizeof ROWS / sizeof *ROWS; i++) {
        if (argc < 4) printf("%s %s %d\n", ROWS[i].name, ROWS[i].growth, ROWS[i].size);
        if (argc < 4 || strcmp(argv[1], ROWS[i].name) != 0) continue;
        srand48(atol(argv[3]));
        ROWS[i].run(atoi(argv[2]));
    }
    return EXIT_SUCCESS;
}
