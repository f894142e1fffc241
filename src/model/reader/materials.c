/* From Assimp's materials to MaterialRecords. */
#include "model/reader/properties.h"

uint32_t send_material(Reader *reader, const MaterialRecord *record) {
    MaterialRecord plain = plain_material(), packed = *record;
    size_t count = 0;
    for (int slot = 0; slot < SLOTS; slot++) {
        const void *input = &record->inputs[slot], *usual = &plain.inputs[slot];
        if (!memcmp(input, usual, sizeof(MaterialInput))) continue;
        packed.sent_slots |= UINT64_C(1) << slot;
        packed.inputs[count++] = record->inputs[slot];
    }
    return send_record(reader, RECORD_MATERIAL, &packed,
                       offsetof(MaterialRecord, inputs) + count * sizeof(MaterialInput));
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

static bool set_map(Conversion *conversion, Slot slot, enum aiTextureType type) {
    MaterialInput *input = &conversion->record.inputs[slot];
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
    set_factor(conversion, SLOT_COAT_ROUGHNESS, AI_MATKEY_CLEARCOAT_ROUGHNESS_FACTOR);
}

/* A map stands in for the value beside it. */
static void read_maps(Conversion *conversion) {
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
        if (!inputs[maps[i].slot].image && set_map(conversion, maps[i].slot, maps[i].type))
            inputs[maps[i].slot].view.factor = rt_splat(1);
}

/* Assimp makes one up where the file has none. */
static bool is_from_file(const Reader *reader, const AiScene *scene, const AiMaterial *material) {
    const char *name = text_property(material, AI_MATKEY_NAME);
    if (find_property(material, AI_MATKEY_TEXTURE_DIFFUSE(0))) return true;
    return reader->format == FORMAT_OTHER && strcmp(name, AI_DEFAULT_MATERIAL_NAME) != 0 &&
           (*name || scene->mNumMaterials > 1);
}

MaterialUse use_assimp_material(Reader *reader, const AiScene *scene, const AiMaterial *material) {
    Conversion conversion = {reader, scene, material, {.is_known = true}, plain_material()};
    if (!is_from_file(reader, scene, material)) return conversion.use;
    conversion.use.material_name = send_name(reader, text_property(material, AI_MATKEY_NAME));
    if (!reader->wants_materials) return conversion.use;
    read_factors(&conversion);
    read_maps(&conversion);
    conversion.use.material = send_material(reader, &conversion.record);
    return conversion.use;
}
