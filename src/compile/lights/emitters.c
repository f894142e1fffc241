#include "compile/lights/emitters.h"
#include "compile/lights/glow.h"
#include "compile/loose.h"
#include "math/floats.h"

/* Those past this number are not aimed at. They still shine on the rays that meet them. */
enum { MAX_SAMPLED_SHAPES = 1 << 20 };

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
    source.is_glow = material->principled != NULL;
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

bool emitters_add(LightList *list, const Model *top) {
    return top->light_count == 0 || add_emitters(list, top, NULL);
}
