/* From Assimp's materials to MaterialRecords. */
#include "model/reader/properties.h"
#include <assimp/GltfMaterial.h>

MaterialRecord plain_material(void) {
    MaterialRecord record = {.ior = 1.5};
    for (int slot = 0; slot < SLOTS; slot++) {
        RtImageView *view = &record.inputs[slot].view;
        *view = rt_plain_view();
        view->wrap[0] = view->wrap[1] = RT_WRAP_REPEAT;
        view->factor = rt_splat(slot == SLOT_COLOR || slot == SLOT_ROUGHNESS || slot >= SLOT_ALPHA);
    }
    return record;
}

uint32_t send_material(Reader *reader, const MaterialRecord *record) {
    send_record(reader, RECORD_MATERIAL, record, sizeof *record);
    return ++reader->material_count;
}

typedef struct {
    Reader *reader;
    const AiScene *scene;
    const AiMaterial *material;
    MaterialUse use;
    MaterialRecord record;
} Conversion;

static void set_factor(Conversion *conversion, Slot slot, const char *key, unsigned type,
                       unsigned index) {
    RtVec3 *factor = &conversion->record.inputs[slot].view.factor;
    *factor = slot == SLOT_COLOR || slot == SLOT_EMIT
                  ? color_property(conversion->material, key, type, index, *factor)
                  : rt_splat(number_property(conversion->material, key, type, index, factor->x));
}

static bool set_map(Conversion *conversion, Slot slot, enum aiTextureType type, RtChannel channel) {
    MaterialInput *input = &conversion->record.inputs[slot];
    input->view.channel = channel;
    return read_texture(conversion->reader, conversion->scene, conversion->material, type,
                        &conversion->use, input);
}

static void read_factors(Conversion *conversion) {
    set_factor(conversion, SLOT_COLOR, AI_MATKEY_COLOR_DIFFUSE);
    set_factor(conversion, SLOT_METALLIC, AI_MATKEY_METALLIC_FACTOR);
    set_factor(conversion, SLOT_ROUGHNESS, AI_MATKEY_ROUGHNESS_FACTOR);
    set_factor(conversion, SLOT_TRANSMISSION, AI_MATKEY_TRANSMISSION_FACTOR);
    set_factor(conversion, SLOT_COAT, AI_MATKEY_CLEARCOAT_FACTOR);
    set_factor(conversion, SLOT_EMIT, AI_MATKEY_COLOR_EMISSIVE);
    set_factor(conversion, SLOT_ALPHA, AI_MATKEY_OPACITY);
    conversion->record.coat_roughness =
        number_property(conversion->material, AI_MATKEY_CLEARCOAT_ROUGHNESS_FACTOR, 0);
}

static void read_gltf_alpha(Conversion *conversion) {
    MaterialInput *inputs = conversion->record.inputs, *alpha = &inputs[SLOT_ALPHA];
    const char *mode = text_property(conversion->material, AI_MATKEY_GLTF_ALPHAMODE);
    bool is_mask = strcmp(mode, "MASK") == 0;
    double cutoff =
        is_mask ? number_property(conversion->material, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5) : 0;
    struct aiColor4D color = {1, 1, 1, 1};
    copy_property(conversion->material, AI_MATKEY_COLOR_DIFFUSE, &color, sizeof color);
    alpha->view.factor = rt_splat(1);
    if (is_mask ? cutoff <= 0 : strcmp(mode, "BLEND") != 0) return;
    *alpha = inputs[SLOT_COLOR];
    alpha->view.channel = RT_ALPHA;
    alpha->view.factor = rt_splat((double)color.a);
    alpha->view.cutoff = cutoff;
}

/* The older specular-glossiness materials, and the unlit ones of scans, are taken as not metal. */
static void read_gltf(Conversion *conversion) {
    const AiMaterial *material = conversion->material;
    MaterialInput *inputs = conversion->record.inputs;
    bool is_unlit = number_property(material, AI_MATKEY_SHADING_MODEL, 0) == aiShadingMode_Unlit;
    set_map(conversion, SLOT_COLOR, aiTextureType_DIFFUSE, RT_ALL_COLORS);
    if (is_unlit || find_property(material, AI_MATKEY_GLOSSINESS_FACTOR)) {
        inputs[SLOT_METALLIC].view.factor = rt_splat(0);
        inputs[SLOT_ROUGHNESS].view.factor =
            rt_splat(1 - number_property(material, AI_MATKEY_GLOSSINESS_FACTOR, 0));
    } else if (set_map(conversion, SLOT_METALLIC, aiTextureType_METALNESS, RT_BLUE)) {
        set_map(conversion, SLOT_ROUGHNESS, aiTextureType_DIFFUSE_ROUGHNESS, RT_GREEN);
    }
    set_map(conversion, SLOT_NORMAL, aiTextureType_NORMALS, RT_ALL_COLORS);
    set_factor(conversion, SLOT_NORMAL, AI_MATKEY_GLTF_TEXTURE_SCALE(aiTextureType_NORMALS, 0));
    set_map(conversion, SLOT_EMIT, aiTextureType_EMISSIVE, RT_ALL_COLORS);
    set_map(conversion, SLOT_TRANSMISSION, aiTextureType_TRANSMISSION, RT_RED);
    set_map(conversion, SLOT_COAT, aiTextureType_CLEARCOAT, RT_RED);
    conversion->record.ior = number_property(material, AI_MATKEY_REFRACTI, 1.5);
    read_gltf_alpha(conversion);
}

/* In the other formats a map stands in for the value beside it. */
static void read_classic(Conversion *conversion) {
    static const struct {
        Slot slot;
        enum aiTextureType type;
    } maps[] = {
        {SLOT_COLOR, aiTextureType_BASE_COLOR},   {SLOT_COLOR, aiTextureType_DIFFUSE},
        {SLOT_METALLIC, aiTextureType_METALNESS}, {SLOT_ROUGHNESS, aiTextureType_DIFFUSE_ROUGHNESS},
        {SLOT_EMIT, aiTextureType_EMISSIVE},      {SLOT_ALPHA, aiTextureType_OPACITY},
        {SLOT_NORMAL, aiTextureType_NORMALS},     {SLOT_BUMP, aiTextureType_HEIGHT}};
    MaterialInput *inputs = conversion->record.inputs;
    /* The roughness at which a highlight is as wide as Phong's. */
    if (!find_property(conversion->material, AI_MATKEY_ROUGHNESS_FACTOR))
        inputs[SLOT_ROUGHNESS].view.factor = rt_splat(
            pow(2 / (2 + number_property(conversion->material, AI_MATKEY_SHININESS, 0)), 0.25));
    /* Exporters disagree on which end is opaque, and none means a model to be invisible. */
    if (inputs[SLOT_ALPHA].view.factor.x == 0) inputs[SLOT_ALPHA].view.factor = rt_splat(1);
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        if (!inputs[maps[i].slot].image &&
            set_map(conversion, maps[i].slot, maps[i].type, RT_ALL_COLORS))
            inputs[maps[i].slot].view.factor = rt_splat(1);
}

/* Assimp makes one up where the file has none. */
static bool is_from_file(const Reader *reader, const AiScene *scene, const AiMaterial *material) {
    const char *name = text_property(material, AI_MATKEY_NAME);
    if (reader->format == FORMAT_GLTF) return *name;
    if (find_property(material, AI_MATKEY_TEXTURE_DIFFUSE(0))) return true;
    return reader->format == FORMAT_OTHER && strcmp(name, AI_DEFAULT_MATERIAL_NAME) != 0 &&
           (*name || scene->mNumMaterials > 1);
}

static void send_variants(Conversion *conversion) {
    MaterialRecord *record = &conversion->record;
    bool is_glass = conversion->reader->format == FORMAT_GLTF &&
                    record->inputs[SLOT_TRANSMISSION].view.factor.x > 0;
    const char *wall = is_glass ? text_property(conversion->material, AI_MATKEY_NAME) : WALL_SOLID;
    record->is_thin = strcmp(wall, WALL_THIN) == 0;
    conversion->use.material = send_material(conversion->reader, record);
    if (strcmp(wall, WALL_THIN_IF_OPEN) != 0) return;
    record->is_thin = true;
    conversion->use.open_material = send_material(conversion->reader, record);
}

MaterialUse use_assimp_material(Reader *reader, const AiScene *scene, const AiMaterial *material) {
    Conversion conversion = {reader, scene, material, {.is_known = true}, plain_material()};
    if (!reader->wants_materials || !is_from_file(reader, scene, material)) return conversion.use;
    read_factors(&conversion);
    if (reader->format == FORMAT_GLTF)
        read_gltf(&conversion);
    else
        read_classic(&conversion);
    send_variants(&conversion);
    return conversion.use;
}
