#include "render/darkness.h"
#include "math/floats.h"

enum { GRID = 24 };

static bool is_black(const RtImage *image) {
    for (const RtPixel *pixel = image->pixels; pixel < image->pixels + image_area(image); pixel++)
        if (pixel->r > 0 || pixel->g > 0 || pixel->b > 0) return false;
    return true;
}

typedef struct {
    int hits, from_inside;
} Tally;

static void count_ray(const Device *device, const World *world, RtVec3 origin, RtVec3 direction,
                      Tally *tally) {
    Cast cast = {0};
    write_floats(cast.origin, origin);
    write_floats(cast.direction, rt_unit(direction));
    device_cast(device, &world->flat, &cast);
    tally->hits += cast.distance < INFINITY;
    tally->from_inside += cast.distance < INFINITY && !cast.front;
}

/* Rays evenly over all directions from the camera. */
static Tally look_around(const Device *device, const World *world, const FlatCamera *camera) {
    Tally tally = {0};
    for (int i = 0; i < GRID * GRID; i++) {
        double y = (2 * i + 1.0) / (GRID * GRID) - 1, angle = 2.39996323 * i,
               radius = sqrt(1 - y * y);
        count_ray(device, world, read_floats(camera->position),
                  rt_vec3(radius * cos(angle), y, radius * sin(angle)), &tally);
    }
    return tally;
}

static Tally look_ahead(const Device *device, const World *world, const FlatCamera *camera) {
    if (camera->projection == PROJECT_PANORAMA) return look_around(device, world, camera);
    Tally tally = {0};
    RtVec3 position = read_floats(camera->position), forward = read_floats(camera->forward);
    RtVec3 right =
        rt_scale(read_floats(camera->right), (double)(camera->corner[0] * camera->step[0]));
    RtVec3 up = rt_scale(read_floats(camera->up), (double)(camera->corner[1] * camera->step[1]));
    bool parallel = camera->projection == PROJECT_PARALLEL;
    for (int y = 1 - GRID; y < GRID; y++)
        for (int x = 1 - GRID; x < GRID; x++) {
            RtVec3 aside = rt_scale(rt_add(rt_scale(right, x), rt_scale(up, y)), 1.0 / GRID);
            count_ray(device, world, parallel ? rt_add(position, aside) : position,
                      parallel ? forward : rt_add(forward, aside), &tally);
        }
    return tally;
}

const char *darkness_cause(const Device *device, const World *world, const FlatView *view,
                           const RtImage *image) {
    if (!is_black(image)) return NULL;
    bool has_sky = rt_largest(read_floats(view->sky.middle)) > 0;
    if (!has_sky && world->flat.lights.count == 0 && !world->top->needs.shines)
        return "there is no light: the background is black, and the world has no light.sun, "
               "light.point, light.spot or material.light";
    Tally around = look_around(device, world, &view->camera);
    if (around.from_inside == GRID * GRID)
        return "the camera is inside a solid shape: move 'lookfrom' out of it";
    if (!world->fog && look_ahead(device, world, &view->camera).hits == 0)
        return "nothing is in view, and the background there is black: check 'lookfrom' and "
               "'lookat', or use camera{frame = shape}";
    if (view->max_depth == 1)
        return "with 'max_depth' of 1, only lights and the background can be seen";
    if (around.hits == GRID * GRID)
        return "the camera is shut in on all sides, and no light gets in";
    return NULL;
}
