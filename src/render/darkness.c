#include "render/darkness.h"
#include "math/angle.h"
#include "math/floats.h"

/* Limits on the rays that are spent on an explanation. */
enum { RAYS_AROUND = 576, RAYS_ACROSS = 512, LIGHTS_TO_TRY = 1024 };

static bool is_black(const RtImage *image) {
    for (const RtPixel *pixel = image->pixels; pixel < image->pixels + image_area(image); pixel++)
        if (pixel->r > 0 || pixel->g > 0 || pixel->b > 0) return false;
    return true;
}

typedef struct {
    const Device *device;
    const FlatWorld *world;
    const FlatCamera *camera;
} Viewer;

static Cast cast_from(const Viewer *viewer, RtVec3 aside, RtVec3 direction) {
    Cast cast = {.is_from_camera = true};
    write_floats(cast.origin, rt_add(read_floats(viewer->camera->position), aside));
    write_floats(cast.direction, rt_unit(direction));
    device_cast(viewer->device, viewer->world, &cast);
    return cast;
}

typedef struct {
    int hits, from_inside;
} Tally;

/* Rays evenly over all directions from the camera. */
static Tally look_around(const Viewer *viewer, int rays) {
    Tally tally = {0};
    for (int i = 0; i < rays; i++) {
        Cast cast = cast_from(viewer, rt_splat(0), spiral_direction(i, rays));
        tally.hits += cast.distance < INFINITY;
        tally.from_inside += cast.distance < INFINITY && !cast.front;
    }
    return tally;
}

/* Along `right` or `up`, of the middle of one of so many parts of the picture. */
static double offset_of(const FlatCamera *camera, int axis, int part, int parts) {
    return ((double)camera->corner[axis] + (double)camera->size[axis] * (part + 0.5) / parts) *
           (double)camera->step[axis];
}

static Cast cast_through(const Viewer *viewer, int x, int y, int columns, int rows) {
    const FlatCamera *camera = viewer->camera;
    if (camera->projection == PROJECT_PANORAMA)
        return cast_from(viewer, rt_splat(0), spiral_direction(y * columns + x, columns * rows));
    RtVec3 forward = read_floats(camera->forward),
           aside = rt_add(rt_scale(read_floats(camera->right), offset_of(camera, 0, x, columns)),
                          rt_scale(read_floats(camera->up), offset_of(camera, 1, y, rows)));
    return camera->projection == PROJECT_PARALLEL
               ? cast_from(viewer, aside, forward)
               : cast_from(viewer, rt_splat(0), rt_add(forward, aside));
}

/* Only a flat, one-sided light that stays still is known to face away. */
static bool may_face(const FlatLight *light, RtVec3 point) {
    bool is_flat = light->kind <= LIGHT_PAIR || light->kind == LIGHT_DISK;
    if (!is_flat || !(light->flags & LIGHT_ONE_SIDED) || light->transform_count) return true;
    RtVec3 y = read_floats(light->y), toward = rt_sub(point, read_floats(light->origin));
    RtVec3 front = light->kind == LIGHT_DISK ? y : rt_cross(read_floats(light->x), y);
    /* The margin is for points on its own back. */
    return rt_dot(rt_unit(front), toward) > 1e-3 * (rt_length(toward) + rt_length(y));
}

static bool may_any_face(const FlatLights *all, RtVec3 point) {
    if (all->count == 0 || all->count > LIGHTS_TO_TRY) return true;
    for (uint32_t i = 0; i < all->count; i++)
        if (may_face(&all->lights[i], point)) return true;
    return false;
}

typedef enum { NOTHING_IN_VIEW, ALL_BEHIND_LIGHTS, MAYBE_LIT } Scenery;

/* With a ray for each pixel, or a small subject would be taken for none. */
static Scenery look_ahead(const Viewer *viewer, const RtImage *image) {
    int columns = image->width < RAYS_ACROSS ? image->width : RAYS_ACROSS,
        rows = image->height < RAYS_ACROSS ? image->height : RAYS_ACROSS;
    Scenery scenery = NOTHING_IN_VIEW;
    for (int i = 0; i < columns * rows && scenery != MAYBE_LIT; i++) {
        Cast cast = cast_through(viewer, i % columns, i / columns, columns, rows);
        if (cast.distance < INFINITY)
            scenery = may_any_face(&viewer->world->lights, read_floats(cast.point))
                          ? MAYBE_LIT
                          : ALL_BEHIND_LIGHTS;
    }
    return scenery;
}

/* A light that moves is given the benefit of the doubt. */
static bool may_see_light(const Viewer *viewer, const FlatLight *light) {
    if (light->kind == LIGHT_SUN) return false;
    if (light->transform_count) return true;
    RtVec3 toward = rt_sub(read_floats(light->origin), read_floats(viewer->camera->position));
    double size =
        light->kind == LIGHT_SPOT
            ? 0
            : rt_length(rt_add(rt_add(rt_abs(read_floats(light->x)), rt_abs(read_floats(light->y))),
                               rt_abs(read_floats(light->z))));
    return rt_length(toward) <= size ||
           rt_length(toward) - size <= (double)cast_from(viewer, rt_splat(0), toward).distance;
}

/* A closed room with a lamp in it is a scene like any other. */
static bool is_with_a_light(const Viewer *viewer) {
    const FlatLights *all = &viewer->world->lights;
    for (uint32_t i = 0; i < all->count; i += all->count / LIGHTS_TO_TRY + 1)
        if (may_see_light(viewer, &all->lights[i])) return true;
    return false;
}

const char *darkness_cause(const Device *device, const World *world, const FlatView *view,
                           const RtImage *image) {
    if (!is_black(image)) return NULL;
    bool has_sky =
        view->sky.tape || view->sky.pixels || rt_largest(read_floats(view->sky.middle)) > 0;
    if (!has_sky && world->flat.lights.count == 0 && !(world->flat.traits & TRAIT_EMITTING))
        return "there is no light: the background is black, and the world has no light.sun, "
               "light.point, light.spot, light.area or material.light";
    Viewer viewer = {device, &world->flat, &view->camera};
    Tally around = look_around(&viewer, RAYS_AROUND);
    bool is_shut_in = around.hits == RAYS_AROUND && !is_with_a_light(&viewer);
    if (is_shut_in && around.from_inside == RAYS_AROUND)
        return "the camera is inside a solid shape: move 'lookfrom' out of it";
    /* These rays know neither fog nor any moment but the first. */
    bool is_plain = !world->fog && !world->top->needs.moves && !view->camera_motion.moves;
    Scenery scenery = is_plain ? look_ahead(&viewer, image) : MAYBE_LIT;
    if (scenery == NOTHING_IN_VIEW)
        return "nothing is in view, and the background there is black: check 'lookfrom' and "
               "'lookat', or use camera{frame = shape}";
    if (view->max_depth == 1)
        return "with 'max_depth' of 1, only lights and the background can be seen";
    if (is_shut_in) return "the camera is shut in on all sides, and no light gets in";
    if (!has_sky && scenery == ALL_BEHIND_LIGHTS)
        return "the light is one-sided, and faces away from all that is in view: turn it round";
    if (view->sky.pixels) return "the background's image may be black, or have a 'strength' of 0";
    return view->sky.tape ? "the background's function may give only black, negative numbers or NaN"
                          : NULL;
}
