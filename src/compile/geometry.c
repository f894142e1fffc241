#include "compile/geometry.h"
#include "compile/sdf/chain_grid.h"
#include "compile/transform_stack.h"
#include "scene/formula/formula.h"
#include <stdlib.h>
#include <string.h>

/* The first item of each of these arrays is for shapes that have none of their own. */
Geometry *geometry_new(Space space, RtError *error) {
    Geometry *geometry = allocate(1, sizeof *geometry, error);
    if (!geometry) return NULL;
    geometry->space = space;
    geometry->box = box_empty();
    ObjectSpace object_space;
    Transform exit = space_exit(&space);
    write_rows(object_space.rows, &exit, exit.offset);
    if (list_add(&geometry->materials, &DEFAULT_MATERIAL.flat, sizeof(FlatMaterial), error) &&
        list_add(&geometry->object_spaces, &object_space, sizeof object_space, error) &&
        list_add(&geometry->faces, &(Face){{0}}, sizeof(Face), error) &&
        list_add(&geometry->vertices, &(Vertex){.color = {1, 1, 1}}, sizeof(Vertex), error))
        return geometry;
    geometry_free(geometry);
    return NULL;
}

void geometry_free(Geometry *geometry) {
    if (!geometry) return;
    for (size_t i = 0; i < geometry->kept.count; i++)
        rt_material_release(((RtMaterial **)geometry->kept.items)[i]);
    for (size_t i = 0; i < geometry->formulas.count; i++)
        rt_formula_release(((RtFormula **)geometry->formulas.items)[i]);
    for (int kind = 0; kind < KIND_NODE; kind++) {
        free(geometry->records[kind].items);
        free(geometry->tags[kind].items);
        free(geometry->piece_numbers[kind].items);
    }
    const List *lists[] = {&geometry->materials, &geometry->object_spaces, &geometry->faces,
                           &geometry->vertices,  &geometry->transforms,    &geometry->loose,
                           &geometry->emitters,  &geometry->kept,          &geometry->formulas,
                           &geometry->fields,    &geometry->tangents,      &geometry->meshes,
                           &geometry->extras,    &geometry->curves};
    for (size_t i = 0; i < COUNT_OF(lists); i++) free(lists[i]->items);
    free(geometry->csg_nodes.items);
    free(geometry->csg_pieces.items);
    free(geometry->flat.nodes);
    free(geometry->flat.leaves);
    free((void *)geometry->field.inverse_bounds);
    for (uint32_t i = 0; i < geometry->field.chain_count; i++)
        chain_free(&geometry->field.chains[i]);
    free(geometry->majorants.shares);
    free((void *)geometry->light_grid.flat.sums);
    free(geometry);
}

const FlatTape *geometry_keep_tape(Geometry *geometry, RtFormula *formula, RtError *error) {
    if (!list_add(&geometry->formulas, &formula, sizeof(RtFormula *), error)) return NULL;
    return &formula_retain(formula)->tape;
}

/* Gives the records that have no tag yet one of 0. */
static bool fill_tags(Geometry *geometry, Kind kind, RtError *error) {
    size_t count = geometry->records[kind].count - geometry->tags[kind].count;
    Tag *tags = list_extend(&geometry->tags[kind], count, sizeof *tags, error);
    if (tags) memset(tags, 0, count * sizeof *tags);
    return tags != NULL;
}

bool geometry_tag(Geometry *geometry, Kind kind, Tag tag, RtError *error) {
    if (!fill_tags(geometry, kind, error)) return false;
    ((Tag *)geometry->tags[kind].items)[geometry->tags[kind].count - 1] = tag;
    return true;
}

static uint32_t up_to_unsampled(size_t count) {
    return count < UNSAMPLED ? (uint32_t)count : UNSAMPLED;
}

static void number_lights(Geometry *geometry) {
    FlatInstance *instances = geometry->records[KIND_INSTANCE].items;
    geometry->light_count = up_to_unsampled(geometry->emitters.count);
    for (size_t i = 0; i < geometry->records[KIND_INSTANCE].count; i++) {
        instances[i].first_light = geometry->light_count;
        geometry->light_count =
            up_to_unsampled(geometry->light_count + lights_of_instance(&instances[i]));
    }
}

static bool pad(List *records, size_t size, RtError *error) {
    size_t count = LARGEST_RECORD / size + 1;
    void *room = list_extend(records, count, size, error);
    if (!room) return false;
    memset(room, 0, count * size);
    records->count -= count;
    return true;
}

bool geometry_seal(Geometry *geometry, RtError *error) {
    static const FlatSolid nothing;
    FlatGeometry *flat = &geometry->flat;
    for (int kind = 0; kind < KIND_NODE; kind++) {
        if (geometry->records[kind].count &&
            !pad(&geometry->records[kind], RECORD_SIZES[kind], error))
            return false;
        if (geometry->tags[kind].count && !fill_tags(geometry, (Kind)kind, error)) return false;
        flat->records[kind] = geometry->records[kind].items;
        flat->tags[kind] = geometry->tags[kind].items;
    }
    flat->records[KIND_CSG] = flat->records[KIND_NONE] = &nothing;
    flat->materials = geometry->materials.items;
    flat->object_spaces = geometry->object_spaces.items;
    flat->meshes = geometry->meshes.items;
    flat->mesh_count = (uint32_t)geometry->meshes.count;
    flat->motion_count = (uint32_t)geometry->records[KIND_MOVING_PAIR].count;
    flat->curves = geometry->curves.items;
    flat->faces = geometry->faces.items;
    flat->vertices = geometry->vertices.items;
    flat->tangents = geometry->tangents.items;
    flat->tangent_count = (uint32_t)geometry->tangents.count;
    flat->extras = geometry->extras.items;
    flat->extra_count = (uint32_t)geometry->extras.count;
    flat->transforms = geometry->transforms.items;
    number_lights(geometry);
    return true;
}
