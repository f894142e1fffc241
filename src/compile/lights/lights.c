#include "compile/lights/lights.h"
#include "compile/lights/emitters.h"
#include "compile/lights/facings.h"
#include "compile/lights/glows.h"
#include "compile/lights/lamps.h"
#include "compile/lights/tree.h"
#include <stdlib.h>

bool lights_compile(FlatLights *lights, const RtShape *world, const Geometry *top,
                    const Geometry *fog, int threads, RtError *error) {
    LightList list = {.error = error};
    bool ok = emitters_add(&list, top);
    *lights = (FlatLights){.shape_count = (uint32_t)list.lights.count};
    ok = ok && lamps_add(&list, world, &top->space);
    lights->first_glow = (uint32_t)list.lights.count;
    ok = ok && (!fog || glows_add(&list, fog));
    lights->grids = list.grids.items;
    lights->lights = list.lights.items;
    lights->count = (uint32_t)list.lights.count;
    lights->suns = list.suns.items;
    lights->sun_count = (uint32_t)list.suns.count;
    lights->transforms = list.transforms.items;
    for (uint32_t i = 0; i < lights->count; i++) lights->flags |= lights->lights[i].flags;
    ok = ok && (lights->count == 0 || light_tree_build(lights, &list, threads)) &&
         light_facings_add(lights, error);
    free(list.items.items);
    free(list.powers.items);
    free(list.stack.items);
    return ok;
}

void lights_free(FlatLights *lights) {
    void *blocks[] = {lights->lights,  lights->suns,       lights->nodes, lights->facings,
                      lights->parents, lights->transforms, lights->grids};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) free(blocks[i]);
}
