#include "compile/lights/glows.h"
#include "math/floats.h"

/* Roughly the share of its light that dense fog lets out. Fog that varies is mostly far thinner
 * than its greatest density. */
static double escaping_share(const FlatFog *fog, const Transform *placed) {
    double radius = fmin(rt_length(placed->x), fmin(rt_length(placed->y), rt_length(placed->z)));
    return 1 / (1 + (double)fog->density * (fog->tape ? 0.25 : 1) * radius);
}

static bool add_glow(LightList *list, const FlatGeometry *all, Ref volume) {
    const FlatFog *fog = shape_record(all, volume);
    const FlatInstance *boundary = instance_at(all, shape_index(volume));
    const LightGrid *grid = (const LightGrid *)fog->grid;
    list->stack.count = 0;
    for (uint32_t i = 0; i < boundary->transform_count; i++)
        if (!list_add(&list->stack, &all->transforms[boundary->first_transform + i],
                      sizeof(FlatTransform), list->error))
            return false;
    Transform axes = grid->axes, outward = stack_at_start(list->stack.items, list->stack.count),
              placed = transform_compose(&outward, &axes);
    double chord = 8 * fabs(rt_dot(placed.x, rt_cross(placed.y, placed.z))) /
                   light_shown_area(LIGHT_GRID, &placed);
    RtVec3 emit = rt_mul(grid->mean, read_floats(fog->emit));
    return light_list_add(
        list,
        (LightSource){.kind = LIGHT_GRID,
                      .axes = axes,
                      .color = rt_scale(emit, chord * escaping_share(fog, &placed)),
                      .flags = LIGHT_GLOWING |
                               (material_at(all, fog->header.material)->traits & HIDDEN_FROM_VIEW),
                      .grid = fog->grid});
}

bool glows_add(LightList *list, const Geometry *fog) {
    for (size_t i = 0; i < fog->emitters.count; i++)
        if (!add_glow(list, &fog->flat, ((const Ref *)fog->emitters.items)[i])) return false;
    return true;
}
