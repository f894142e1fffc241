#include "compile/world.h"
#include "compile/flatten.h"
#include "compile/fog.h"
#include "compile/lights/lights.h"
#include "scene/shape.h"

/* Roughly what one core's own caches hold. */
enum { CACHE_BYTES = 1 << 20 };

static bool compile_parts(World *world, Cache *cache, const RtShape *shape, Anchor anchor,
                          RtError *error) {
    world->top = flatten_world(cache, shape, anchor, error);
    if (!world->top) return false;
    Needs needs = world->top->needs;
    if (shape->contents & HAS_VOLUME) {
        world->fog = fog_compile(cache, shape, world->top->space, error);
        if (!world->fog) return false;
        needs = needs_union(needs, world->fog->needs);
        needs.levels = world->top->needs.levels; /* a hit in fog has no instance path */
    }
    world->flat = flat_world_of(world->top, needs);
    world->flat.fog = world->fog ? &world->fog->flat : NULL;
    if (world->fog) world->flat.volumes = fog_volumes(world->fog);
    world->flat.blockers =
        flat_box_of(box_union(world->top->blockers, world->fog ? world->fog->box : box_empty()));
    if (!lights_compile(&world->flat.lights, shape, world->top, world->fog, cache->threads, error))
        return false;
    world->flat.traits |= world->flat.lights.flags & HIDDEN_FROM_VIEW;
    world->flat.moves |= world->flat.lights.transforms != NULL;
    world->flat.outgrows_cache = cache_spare(world->top) + cache_spare(world->fog) > CACHE_BYTES;
    return true;
}

bool world_compile(World *world, Cache *cache, const RtShape *shape, Anchor anchor,
                   RtError *error) {
    static const Group nothing = {.compound.base.form = FORM_GROUP};
    *world = (World){0};
    bool ok = compile_parts(world, cache, shape ? shape : &nothing.compound.base, anchor, error);
    if (!ok) world_free(world);
    cache_sweep(cache);
    return ok;
}

void world_free(World *world) {
    lights_free(&world->flat.lights);
    geometry_free(world->fog);
    *world = (World){0};
}
