#include "compile/lights/lights.h"
#include "compile/lights/glow.h"
#include "compile/lights/tree.h"
#include "compile/loose.h"
#include "math/floats.h"
#include <stdlib.h>

static LightSource source_of_pair(const FlatPair *pair) {
    RtVec3 a = read_floats(pair->corners[0]);
    Transform axes = {rt_sub(read_floats(pair->corners[1]), a),
                      rt_sub(read_floats(pair->corners[3]), a),
                      rt_sub(read_floats(pair->corners[2]), a), a};
    return (LightSource){.kind = is_parallelogram(pair) ? LIGHT_QUAD : LIGHT_PAIR, .axes = axes};
}

static LightSource source_of_solid(const FlatSolid *solid) {
    static const struct {
        LightKind kind;
        double center; /* its y */
    } forms[] = {[SOLID_BALL] = {LIGHT_ELLIPSOID, -1},
                 [SOLID_CYLINDER] = {LIGHT_CYLINDER, -0.5},
                 [SOLID_CONE] = {LIGHT_CONE, -0.5},
                 [SOLID_BOX] = {LIGHT_BOX, -0.5},
                 [SOLID_DISK] = {LIGHT_DISK, 0}};
    Transform axes = transform_of(&solid->affine);
    axes.offset = transform_point(&axes, rt_vec3(0, forms[solid->form].center, 0));
    return (LightSource){.kind = forms[solid->form].kind, .axes = axes};
}

static LightSource source_of(const void *record, Kind kind) {
    if (kind == KIND_PAIR) return source_of_pair(record);
    if (kind == KIND_SOLID) return source_of_solid(record);
    const FlatSphere *sphere = record;
    return (LightSource){.kind = LIGHT_ELLIPSOID,
                         .axes = blob_around(read_floats(sphere->center), (double)sphere->radius)};
}

static bool has_colored_corner(const FlatModel *model, const Skin *skin) {
    for (int i = 0; i < 4; i++)
        if (!rt_equal(read_floats(model->vertices[model->faces[skin->face].corners[i]].color),
                      rt_splat(1)))
            return true;
    return false;
}

/* A glance at an image can miss its bright spots, so no face is taken for black. */
static RtVec3 mean_radiance(const FlatModel *model, const Skin *skin,
                            const FlatMaterial *material) {
    const RtTexture *image = skin->face ? glow_image(material) : NULL;
    if (!image)
        return read_floats(material->principled ? material->principled->emit : material->color);
    return rt_splat(glow_of_face(image, model->vertices, &model->faces[skin->face], 3) +
                    0.1 * image->brightness);
}

/* `dress` is the material that an instance puts on the model, or NULL. */
static bool add_emitter(LightList *list, const FlatModel *model, Ref shape,
                        const FlatMaterial *dress) {
    const Skin *skin = shape_record(model, shape);
    const FlatMaterial *material = dress ? dress : material_at(model, skin->material);
    LightSource source = source_of(skin, (Kind)ref_kind(shape));
    source.color = mean_radiance(model, skin, material);
    source.varies = has_alpha(material) ||
                    (material->principled ? material->principled->maps[FIELD_EMIT] != NULL
                                          : material->color_map || has_colored_corner(model, skin));
    if (ref_kind(shape) != KIND_MOVING_SPHERE) return light_list_add(list, source);
    Transform still = transform_identity();
    Link travel = {.affine =
                       affine_of(&still, read_floats(((const FlatMovingSphere *)skin)->velocity))};
    if (!list_add(&list->chain, &travel, sizeof travel, list->error) ||
        !light_list_add(list, source))
        return false;
    list->chain.count--;
    return true;
}

/* In the order in which the model numbers them. */
static bool add_emitters(LightList *list, const Model *model, const FlatMaterial *dress) {
    const FlatModel *flat = &model->flat;
    for (size_t i = 0; i < model->emitters.count && list->lights.count < MAX_SAMPLED_SHAPES; i++)
        if (!add_emitter(list, flat, ((const Ref *)model->emitters.items)[i], dress)) return false;
    for (uint32_t i = 0;
         i < model->records[KIND_INSTANCE].count && list->lights.count < MAX_SAMPLED_SHAPES; i++) {
        const FlatInstance *instance = instance_at(flat, i);
        if (lights_of_instance(instance) == 0) continue;
        for (uint32_t link = 0; link < instance->link_count; link++)
            if (!list_add(&list->chain, &flat->links[instance->first_link + link], sizeof(Link),
                          list->error))
                return false;
        bool dresses = !dress && instance->material;
        if (!add_emitters(list, model_of(instance),
                          dresses ? material_at(flat, instance->material) : dress))
            return false;
        list->chain.count -= instance->link_count;
    }
    return true;
}

/* A sun narrower than this, in radians, is a single direction. */
#define NARROWEST_SUN 1e-4

/* 1 less the cosine, without the subtraction. No direction has more than 2. */
static double versine(double angle) { return 2 * pow(sin(angle / 2), 2); }

/* `unit` is the length that the lamp's own unit has in the world's space. */
static LightSource source_of_lamp(const Lamp *lamp, double unit) {
    LightSource source = {.kind = LIGHT_SUN, .axes.y = lamp->direction, .color = lamp->color};
    if (lamp->kind == LAMP_SPOT) {
        source.kind = LIGHT_SPOT;
        source.color = rt_scale(lamp->color, unit * unit);
        source.spread = lamp->core < M_PI ? versine(lamp->angle) : 4;
        source.core = lamp->core < M_PI ? versine(lamp->core) : 3;
    } else if (lamp->angle > NARROWEST_SUN) {
        source.color = rt_scale(lamp->color, 1 / (M_PI * pow(sin(lamp->angle), 2)));
        source.spread = versine(lamp->angle);
    }
    return source;
}

typedef struct {
    LightList *list;
    const Space *space;
} LampSearch;

static Step add_lamp(void *context, const RtShape *shape, const Placement *placement) {
    const LampSearch *search = context;
    const Lamp *lamp = (const Lamp *)shape;
    if (shape->form != FORM_LAMP) return shape->contents & HAS_LAMP ? WALK_INTO : WALK_ON;
    if (lamp->kind == LAMP_BULB) return WALK_ON; /* it is among the shapes */
    Transform whole = placement_at(placement, 0);
    double unit = fabs(transform_stretch(&whole)) * search->space->scale;
    LightList *list = search->list;
    list->chain.count = 0;
    return step_unless_failed(links_add(&list->chain, &(Space){lamp->position, unit}, placement,
                                        search->space, list->error) &&
                              light_list_add(list, source_of_lamp(lamp, unit)));
}

bool lights_compile(FlatLights *lights, const RtShape *world, const Model *top, int threads,
                    RtError *error) {
    LightList list = {.error = error};
    Placement placement = placement_none();
    bool ok = top->light_count == 0 || add_emitters(&list, top, NULL);
    *lights = (FlatLights){.shape_count = (uint32_t)list.lights.count};
    ok = ok && shape_walk(world, &placement, add_lamp, &(LampSearch){&list, &top->space});
    lights->lights = list.lights.items;
    lights->count = (uint32_t)list.lights.count;
    lights->suns = list.suns.items;
    lights->sun_count = (uint32_t)list.suns.count;
    lights->links = list.links.items;
    for (uint32_t i = 0; i < lights->count; i++) lights->any_varies |= lights->lights[i].varies;
    ok = ok && (lights->count == 0 || light_tree_build(lights, &list, threads));
    free(list.items.items);
    free(list.powers.items);
    free(list.chain.items);
    return ok;
}

void lights_free(FlatLights *lights) {
    void *blocks[] = {lights->lights, lights->suns, lights->nodes, lights->parents, lights->links};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) free(blocks[i]);
}
