#include "compile/world.h"
#include "base/memory.h"
#include "base/numbering.h"
#include "compile/spheres.h"
#include "scene/material.h"
#include <stdlib.h>

/* Roughly what one core's own caches hold. */
enum { CACHE_BYTES = 1 << 20 };

typedef struct {
    World *world;
    Numbering materials;
    uint32_t sphere_count;
    bool crowded;
    RtError *error;
} Flattening;

static bool add_sphere(void *context, const PlacedSphere *sphere) {
    Flattening *flattening = context;
    World *world = flattening->world;
    RtVec3 center = space_point(&world->space, sphere->center);
    double radius = sphere->radius * world->space.scale;
    if (!space_holds(center) || !space_holds(rt_splat(radius)))
        return FAIL(flattening->error,
                    "'world' spans too much: the sphere at (%g, %g, %g) with radius %g is out of "
                    "all scale with the rest",
                    sphere->center.x, sphere->center.y, sphere->center.z, sphere->radius);
    uint32_t number = 0;
    if (!numbering_get(&flattening->materials, sphere->material, &number, flattening->error))
        return false;
    Ref material = ref_make(sphere->material->kind, number);
    if (add_if_vast(&world->flat, center, radius, material, flattening->crowded)) return true;
    uint32_t index = flattening->sphere_count++;
    world->flat.spheres[index] =
        (Float4){(float)center.x, (float)center.y, (float)center.z, (float)radius};
    world->flat.sphere_materials[index] = material;
    return true;
}

static bool write_materials(FlatWorld *flat, const Numbering *materials, RtError *error) {
    flat->materials = allocate_aligned(materials->count, sizeof *flat->materials, error);
    if (!flat->materials) return false;
    for (size_t i = 0; i < materials->count; i++) {
        const RtMaterial *material = materials->items[i];
        RtVec3 color = material->color;
        flat->materials[i] =
            (Float4){(float)color.x, (float)color.y, (float)color.z, (float)material->amount};
    }
    return true;
}

static bool flatten(World *world, const RtShape *shape, uint32_t *sphere_count, RtError *error) {
    FlatWorld *flat = &world->flat;
    size_t most = shape ? shape->primitives : 0;
    flat->spheres = allocate_aligned(most, sizeof *flat->spheres, error);
    flat->sphere_materials = allocate_aligned(most, sizeof *flat->sphere_materials, error);
    Flattening flattening = {.world = world, .crowded = most > MAX_VAST_SPHERES, .error = error};
    bool ok = flat->spheres && flat->sphere_materials &&
              (!shape || shape_visit(shape, add_sphere, &flattening)) &&
              write_materials(flat, &flattening.materials, error);
    numbering_free(&flattening.materials);
    *sphere_count = flattening.sphere_count;
    return ok;
}

static bool write_leaves(FlatWorld *flat, const Bvh *bvh, const BvhItem *items, uint32_t lanes,
                         RtError *error) {
    size_t leaf_cells = (size_t)SPHERES_ROWS * lanes;
    flat->sphere_leaves = allocate_aligned(bvh->leaf_count * leaf_cells, sizeof(Cell), error);
    if (!flat->sphere_leaves) return false;
    for (size_t i = 0; i < bvh->leaf_count; i++)
        write_sphere_leaf(flat->sphere_leaves + i * leaf_cells, lanes, flat,
                          items + bvh->leaves[i].first, bvh->leaves[i].count);
    size_t cells = bvh->leaf_count * leaf_cells + bvh->node_count * NODE_ROWS * lanes;
    flat->outgrows_cache = cells * sizeof(Cell) > CACHE_BYTES;
    return true;
}

static bool build_tree(FlatWorld *flat, uint32_t count, uint32_t lanes, int threads,
                       RtError *error) {
    BvhItem *items = allocate_aligned(count, sizeof *items, error);
    if (!items) return false;
    for (uint32_t i = 0; i < count; i++) items[i] = sphere_item(flat, i);
    Bvh bvh;
    bool ok = bvh_build(&bvh, items, count, lanes, threads, error) &&
              write_leaves(flat, &bvh, items, lanes, error);
    flat->nodes = bvh.nodes;
    flat->root = bvh.root;
    flat->stack_size = bvh.stack_size;
    free(bvh.leaves);
    free(items);
    return ok;
}

bool world_compile(World *world, const RtShape *shape, uint32_t lanes, int threads,
                   RtError *error) {
    *world = (World){.space = space_for(shape)};
    uint32_t count = 0;
    if (flatten(world, shape, &count, error) &&
        build_tree(&world->flat, count, lanes, threads, error))
        return true;
    world_free(world);
    return false;
}

void world_free(World *world) {
    free(world->flat.nodes);
    free(world->flat.sphere_leaves);
    free(world->flat.spheres);
    free(world->flat.sphere_materials);
    free(world->flat.materials);
    *world = (World){0};
}
