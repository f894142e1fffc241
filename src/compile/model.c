#include "compile/model.h"
#include "compile/links.h"
#include "scene/formula/formula.h"
#include <stdlib.h>
#include <string.h>

/* The first item of each of these arrays is for shapes that have none of their own. */
Model *model_new(Space space, RtError *error) {
    Model *model = allocate(1, sizeof *model, error);
    if (!model) return NULL;
    model->space = space;
    model->box = box_empty();
    Frame frame;
    Transform exit = space_exit(&space);
    write_rows(frame.rows, &exit, exit.offset);
    if (list_add(&model->materials, &DEFAULT_MATERIAL.flat, sizeof(FlatMaterial), error) &&
        list_add(&model->frames, &frame, sizeof frame, error) &&
        list_add(&model->faces, &(Face){{0}}, sizeof(Face), error) &&
        list_add(&model->vertices, &(Vertex){.color = {1, 1, 1}}, sizeof(Vertex), error))
        return model;
    model_free(model);
    return NULL;
}

void model_free(Model *model) {
    if (!model) return;
    for (size_t i = 0; i < model->kept.count; i++)
        rt_material_release(((RtMaterial **)model->kept.items)[i]);
    for (size_t i = 0; i < model->formulas.count; i++)
        rt_formula_release(((RtFormula **)model->formulas.items)[i]);
    for (int kind = 0; kind < KIND_NODE; kind++) {
        free(model->records[kind].items);
        free(model->tags[kind].items);
    }
    const List *lists[] = {&model->materials, &model->frames, &model->faces,    &model->vertices,
                           &model->links,     &model->loose,  &model->emitters, &model->kept,
                           &model->formulas,  &model->fields, &model->tangents};
    for (size_t i = 0; i < COUNT_OF(lists); i++) free(lists[i]->items);
    free(model->flat.nodes);
    free(model->flat.leaves);
    free((void *)model->field.gauges);
    free(model);
}

const FlatTape *model_keep_tape(Model *model, RtFormula *formula, RtError *error) {
    if (!list_add(&model->formulas, &formula, sizeof(RtFormula *), error)) return NULL;
    return &formula_retain(formula)->tape;
}

/* Gives the records that have no tag yet one of 0. */
static bool fill_tags(Model *model, Kind kind, RtError *error) {
    size_t count = model->records[kind].count - model->tags[kind].count;
    Tag *tags = list_extend(&model->tags[kind], count, sizeof *tags, error);
    if (tags) memset(tags, 0, count * sizeof *tags);
    return tags != NULL;
}

bool model_tag(Model *model, Kind kind, Tag tag, RtError *error) {
    if (!fill_tags(model, kind, error)) return false;
    ((Tag *)model->tags[kind].items)[model->tags[kind].count - 1] = tag;
    return true;
}

static uint32_t up_to_unsampled(size_t count) {
    return count < UNSAMPLED ? (uint32_t)count : UNSAMPLED;
}

static void number_lights(Model *model) {
    FlatInstance *instances = model->records[KIND_INSTANCE].items;
    model->light_count = up_to_unsampled(model->emitters.count);
    for (size_t i = 0; i < model->records[KIND_INSTANCE].count; i++) {
        instances[i].first_light = model->light_count;
        model->light_count =
            up_to_unsampled(model->light_count + lights_of_instance(&instances[i]));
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

bool model_seal(Model *model, RtError *error) {
    static const FlatSolid nothing;
    FlatModel *flat = &model->flat;
    for (int kind = 0; kind < KIND_NODE; kind++) {
        if (model->records[kind].count && !pad(&model->records[kind], RECORD_SIZES[kind], error))
            return false;
        if (model->tags[kind].count && !fill_tags(model, (Kind)kind, error)) return false;
        flat->records[kind] = model->records[kind].items;
        flat->tags[kind] = model->tags[kind].items;
    }
    flat->records[KIND_NONE] = &nothing;
    flat->materials = model->materials.items;
    flat->frames = model->frames.items;
    flat->faces = model->faces.items;
    flat->vertices = model->vertices.items;
    flat->tangents = model->tangents.items;
    flat->tangent_count = (uint32_t)model->tangents.count;
    flat->links = model->links.items;
    number_lights(model);
    return true;
}
