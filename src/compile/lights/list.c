#include "compile/lights/list.h"
#include "math/floats.h"
#include <string.h>

/* The light tree takes a sun for a lamp this far away, and bright in proportion. */
#define SUN_DISTANCE 0x1p30

static double across(RtVec3 a, RtVec3 b) { return rt_length(rt_cross(a, b)); }
static double cap_area(const Transform *t) { return M_PI * across(t->x, t->z); }

/* Exact for a round cylinder, and near enough for the rest. */
static double side_area(LightKind kind, const Transform *t) {
    double upright = M_PI * (across(t->x, t->y) + across(t->z, t->y));
    return kind == LIGHT_CONE ? hypot(upright / 2, cap_area(t)) : upright;
}

double light_shown_area(LightKind kind, const Transform *t) {
    double sides = across(t->x, t->y) + across(t->y, t->z);
    switch (kind) {
    case LIGHT_QUAD: return across(t->x, t->y) / 2;
    case LIGHT_PAIR:
        return (across(t->x, t->y) + across(rt_sub(t->x, t->z), rt_sub(t->y, t->z))) / 4;
    case LIGHT_SPHERE:
    case LIGHT_ELLIPSOID: return M_PI * (sides + across(t->z, t->x)) / 3;
    case LIGHT_CYLINDER:
    case LIGHT_CONE: return (side_area(kind, t) + cap_area(t)) / 4;
    case LIGHT_DISK: return cap_area(t) / 2;
    case LIGHT_BOX: return sides + 2 * across(t->z, t->x);
    case LIGHT_GRID: return 2 * (sides + across(t->z, t->x));
    case LIGHT_SPOT:
    case LIGHT_SUN: break;
    }
    return 1;
}

static Extent extent_of(LightKind kind, const Transform *t) {
    Extent extent = {t->offset, t->offset};
    if (kind <= LIGHT_PAIR) {
        const RtVec3 corners[] = {rt_add(t->offset, t->x), rt_add(t->offset, t->y),
                                  rt_add(t->offset, t->z)};
        for (int i = 0; i < 3; i++) extent = extent_union(extent, (Extent){corners[i], corners[i]});
    }
    if (kind <= LIGHT_PAIR || kind >= LIGHT_SPOT) return extent;
    if (kind <= LIGHT_ELLIPSOID) return extent_of_blob(t);
    if (kind == LIGHT_GRID) return extent_transformed(t, extent_around(rt_splat(0), rt_splat(1)));
    return extent_transformed(
        t, extent_around(rt_splat(0), rt_vec3(1, kind == LIGHT_DISK ? 0 : 0.5, 1)));
}

/* Settles what depends on the light's shape in the world. */
static void settle(LightSource *source, const Transform *placed) {
    if (source->kind == LIGHT_ELLIPSOID && transform_is_even(placed)) source->kind = LIGHT_SPHERE;
    if (source->kind == LIGHT_DISK) source->spread = 1;
    if (source->kind == LIGHT_CYLINDER || source->kind == LIGHT_CONE)
        source->spread =
            fmax(0.01, fmin(cap_area(placed) / (cap_area(placed) + side_area(source->kind, placed)),
                            0.99));
}

/* Makes the front of a one-sided light what the kernel takes it for. A mirror image's corners run
 * the other way round. A closed light that shines inward is left to the paths' own rays. */
static void turn_to_front(LightSource *source, const Transform *outward) {
    Transform *axes = &source->axes;
    if (source->kind > LIGHT_PAIR && source->is_inside_out) source->color = rt_splat(0);
    if (source->kind <= LIGHT_PAIR && source->is_inside_out != (transform_stretch(outward) < 0))
        *axes = (Transform){axes->y, axes->x, axes->z, axes->offset};
}

/* The tree allows for the cosine of a flat light with one side, and so needs all of its area. */
static double area_in_tree(const LightSource *source, const Transform *placed) {
    bool is_flat = source->kind <= LIGHT_PAIR || source->kind == LIGHT_DISK;
    return (is_flat && source->flags & LIGHT_ONE_SIDED ? 2 : 1) *
           light_shown_area(source->kind, placed);
}

static bool add_to_tree(LightList *list, const LightSource *source, const Transform *placed) {
    double power = (source->color.x + source->color.y + source->color.z) *
                   area_in_tree(source, placed) * (1 - source->clearness);
    Extent extent =
        stack_sweep(list->stack.items, list->stack.count, extent_of(source->kind, &source->axes));
    if (source->kind == LIGHT_SUN) {
        extent = extent_around(rt_scale(rt_unit(placed->y), SUN_DISTANCE),
                               rt_splat(SUN_DISTANCE * sqrt(2 * source->spread)));
        power *= SUN_DISTANCE * SUN_DISTANCE * (source->spread > 0 ? 2 * M_PI * source->spread : 1);
    }
    BvhItem item = {.box = box_of_extent(extent)};
    item.shape = (Ref)list->items.count;
    return list_add(&list->items, &item, sizeof item, list->error) &&
           list_add(&list->powers, &power, sizeof power, list->error);
}

static bool keep_stack(LightList *list, FlatLight *light) {
    light->first_transform = (uint32_t)list->transforms.count;
    light->transform_count = (uint32_t)list->stack.count;
    FlatTransform *transforms =
        list_extend(&list->transforms, list->stack.count, sizeof *transforms, list->error);
    if (transforms) memcpy(transforms, list->stack.items, list->stack.count * sizeof *transforms);
    return transforms != NULL;
}

bool light_list_add(LightList *list, LightSource source) {
    Transform outward = stack_at_start(list->stack.items, list->stack.count);
    if (source.flags & LIGHT_ONE_SIDED) turn_to_front(&source, &outward);
    Transform placed = transform_compose(&outward, &source.axes);
    settle(&source, &placed);
    bool moves = stack_moves(list->stack.items, list->stack.count);
    const Transform *axes = moves ? &source.axes : &placed;
    FlatLight light = {.kind = source.kind,
                       .spread = (float)source.spread,
                       .core = (float)source.core,
                       .flags = source.flags};
    if (source.grid) {
        light.flags |= LIGHT_GRIDDED;
        light.core = (float)list->grids.count;
        if (!list_add(&list->grids, source.grid, sizeof *source.grid, list->error)) return false;
    }
    write_floats(light.origin, axes->offset);
    write_floats(light.x, axes->x);
    write_floats(light.y, axes->y);
    write_floats(light.z, axes->z);
    write_floats(light.color, rt_min(source.color, rt_splat(1e36)));
    uint32_t number = (uint32_t)list->lights.count;
    return (!moves || keep_stack(list, &light)) && add_to_tree(list, &source, &placed) &&
           (source.kind != LIGHT_SUN || source.spread == 0 ||
            list_add(&list->suns, &number, sizeof number, list->error)) &&
           list_add(&list->lights, &light, sizeof light, list->error);
}
