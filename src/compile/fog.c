#include "compile/fog.h"
#include "compile/builder.h"
#include "compile/flatten.h"

/* Where the boundary's faces all know which side is out, its parts can overlap, and the fog fills
 * their union. Otherwise only the number of crossings can be trusted. */
static uint32_t inside_bits(const RtShape *boundary) {
    return boundary->contents & HAS_STRAY_FACES ? 1 : UINT32_MAX;
}

static Step add_volume(void *context, const RtShape *shape, const Placement *placement) {
    if (shape->form != FORM_VOLUME) return shape->contents & HAS_VOLUME ? WALK_INTO : WALK_ON;
    Builder *builder = context;
    const Volume *volume = (const Volume *)shape;
    const Model *boundary = flatten_part(builder->cache, volume->wrapper.inner, builder->error);
    FlatFog fog = {.density = (float)fmin(volume->density / builder->model->space.scale, 1e20),
                   .inside = inside_bits(volume->wrapper.inner)};
    Placement bare = *placement;
    bare.material = NULL;
    return step_unless_failed(
        boundary && builder_skin(builder, shape->material, &bare, &fog.skin) &&
        builder_add_instance(builder, boundary, placement, NULL) &&
        list_add(&builder->model->records[KIND_FOG], &fog, sizeof fog, builder->error));
}

Model *fog_compile(Cache *cache, const RtShape *world, Space space, RtError *error) {
    Builder builder;
    Placement placement = placement_none();
    bool ok = builder_open(&builder, space, cache, error) &&
              shape_walk(world, &placement, add_volume, &builder);
    return builder_close(&builder, ok);
}
