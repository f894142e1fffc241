/* Renders two balls to balls.png through the C API. Ctrl-C cancels, and keeps the picture so far.
 *
 *     cc balls.c $(pkg-config --cflags --libs rtlua) -o balls && ./balls [SAMPLES] */
#include <rtlua/rtlua.h>
#include <signal.h>
#include <stdlib.h>

static volatile sig_atomic_t cancelled;

static void cancel(int number) { cancelled = number; }

/* Takes over the material, which is NULL if it could not be made. */
static RtShape *ball(RtVec3 center, double radius, RtMaterial *material, RtError *error) {
    RtShape *shape = material ? rt_sphere(center, radius, material, error) : NULL;
    rt_material_release(material);
    return shape;
}

static RtShape *make_world(RtError *error) {
    RtPaint grey = rt_amount(0.5), red = rt_color(rt_vec3(0.7, 0.1, 0.1));
    RtShape *balls[] = {
        ball(rt_vec3(0, -1000, 0), 1000, rt_lambertian(grey, error), error),
        ball(rt_vec3(-1.1, 1, 0), 1, rt_lambertian(red, error), error),
        ball(rt_vec3(1.1, 1, 0), 1, rt_metal(rt_amount(0.8), rt_amount(0.05), error), error),
    };
    RtShape *world = balls[0] && balls[1] && balls[2] ? rt_group(balls, 3, error) : NULL;
    for (int i = 0; i < 3; i++) rt_shape_release(balls[i]); /* the group has its own references */
    return world;
}

static bool render(RtRenderer *renderer, const RtFrame *frame, RtError *error) {
    if (!rt_renderer_start(renderer, frame, error)) return false;
    /* Nothing runs between two slices, so to cancel is to ask for no more. */
    while (!rt_renderer_run(renderer, 0.1) && !cancelled)
        fprintf(stderr, "\r%3.0f%%", 100 * rt_renderer_progress(renderer));
    RtImage *picture = rt_renderer_picture(renderer, error);
    bool ok = picture && rt_image_save(picture, "balls.png", &frame->display, error);
    rt_image_release(picture);
    if (ok) fprintf(stderr, "\rwrote balls.png with %.0f samples\n", rt_renderer_samples(renderer));
    return ok;
}

int main(int argc, char **argv) {
    signal(SIGINT, cancel);
    RtError error;
    RtFrame frame = rt_frame_default();
    if (argc > 1) frame.samples = (int)strtol(argv[1], NULL, 10);
    frame.camera.lookfrom = rt_vec3(0, 2, 8);
    frame.camera.lookat = rt_vec3(0, 0.9, 0);
    frame.camera.span = 25;
    frame.world = make_world(&error);

    RtRenderer *renderer = frame.world ? rt_renderer_new(0, &error) : NULL;
    bool ok = renderer && render(renderer, &frame, &error);
    if (!ok) fprintf(stderr, "balls: %s\n", error.message);
    rt_renderer_free(renderer);
    rt_shape_release(frame.world);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
