/* From a glTF's materials, with their extensions, to MaterialRecords. */
#include "math/angle.h"
#include "model/reader/gltf/gltf.h"
#include "model/reader/text.h"
#include <stdlib.h>

typedef struct {
    Gltf *gltf;
    const cJSON *json;
    MaterialRecord record;
    MaterialNeeds needs;
    uint32_t sent[2][2]; /* by whether the mesh has an alpha, and is open */
} Material;

static uint32_t send_bytes(Gltf *gltf, Bytes bytes) {
    if (bytes.size) return send_image_bytes(gltf->reader, bytes.at, bytes.size);
    leave_out(gltf->reader, "empty or damaged images");
    return MISSING_IMAGE;
}

static uint32_t send_image(Gltf *gltf, Item *image) {
    if (image->made) return *(uint32_t *)image->made;
    uint32_t *number = image->made = zeros(gltf->reader, 1, sizeof *number);
    const char *uri = text_in(image->json, "uri");
    if (starts_with(uri, "data:")) return *number = send_bytes(gltf, decode_data_uri(gltf, uri));
    if (*uri) return *number = send_image_file(gltf->reader, gltf->reader->path, uri);
    Item *view = item_if_there(gltf, VIEWS, FIELD(image->json, "bufferView"));
    return *number = send_bytes(gltf, view ? view_bytes(gltf, view) : (Bytes){0});
}

static RtWrap wrap_in(const cJSON *sampler, const char *name) {
    enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
    double mode = number_in(sampler, name, 0);
    if (mode == MIRRORED_REPEAT) return RT_WRAP_MIRROR;
    return mode == CLAMP_TO_EDGE ? RT_WRAP_CLAMP : RT_WRAP_REPEAT;
}

static void read_sampler(const Item *sampler, RtImageView *view) {
    enum { NEAREST = 9728 };
    if (!sampler) return;
    view->wrap[0] = wrap_in(sampler->json, "wrapS");
    view->wrap[1] = wrap_in(sampler->json, "wrapT");
    view->nearest = number_in(sampler->json, "magFilter", 0) == NEAREST;
}

/* The file's v runs downward, and ours upward, both before the transform and after it. */
static void read_transform(const cJSON *transform, RtImageView *view) {
    double offset[] = {0, 0}, scale[] = {1, 1}, angle = number_in(transform, "rotation", 0);
    numbers_in(transform, "offset", offset, 2);
    numbers_in(transform, "scale", scale, 2);
    double c = cos(angle), s = sin(angle);
    const double rows[2][3] = {{c * scale[0], -s * scale[1], offset[0] + s * scale[1]},
                               {s * scale[0], c * scale[1], 1 - offset[1] - c * scale[1]}};
    if (transform) memcpy(view->uv, rows, sizeof rows);
}

/* Which of the mesh's two sets of uvs this one of the file's becomes. 2 if there is no room. */
static size_t place_of_set(MaterialNeeds *needs, size_t set) {
    size_t place = 0;
    while (place < needs->uv_set_count && needs->uv_sets[place] != set) place++;
    if (place == needs->uv_set_count && place < COUNT_OF(needs->uv_sets))
        needs->uv_sets[needs->uv_set_count++] = set;
    return place;
}

static void read_map(Material *material, Slot slot, const cJSON *info, RtChannel channel) {
    Gltf *gltf = material->gltf;
    MaterialInput *input = &material->record.inputs[slot];
    const Item *texture = item_if_any(gltf, TEXTURES, FIELD(info, "index"));
    if (!texture) return;
    const cJSON *webp = extension_in(texture->json, "EXT_texture_webp"),
                *transform = extension_in(info, "KHR_texture_transform");
    Item *image = item_if_any(gltf, IMAGES, FIELD(webp ? webp : texture->json, "source"));
    size_t set = size_in(gltf, FIELD(transform, "texCoord") ? transform : info, "texCoord"),
           place = place_of_set(&material->needs, set);
    input->image = MISSING_IMAGE;
    if (!image)
        leave_out(gltf->reader, "textures that are not PNG, JPEG or WebP");
    else if (place == COUNT_OF(material->needs.uv_sets))
        leave_out(gltf->reader, "maps on a third set of uvs in one material");
    else
        input->image = send_image(gltf, image);
    input->on_second_uvs = place == 1;
    input->view.channel = channel;
    read_sampler(item_if_any(gltf, SAMPLERS, FIELD(texture->json, "sampler")), &input->view);
    read_transform(transform, &input->view);
}

static RtImageView *view_of(Material *material, Slot slot) {
    return &material->record.inputs[slot].view;
}

/* An input that is a factor times a map. Without its object, it stays as in a plain material. */
typedef struct {
    Slot slot;
    RtChannel channel;
    const char *factor, *map;
    double fallback;
} Input;

static void read_input(Material *material, const cJSON *object, Input input) {
    if (!object) return;
    view_of(material, input.slot)->factor =
        input.channel == RT_ALL_COLORS ? vec3_in(object, input.factor, rt_splat(input.fallback))
                                       : rt_splat(number_in(object, input.factor, input.fallback));
    read_map(material, input.slot, FIELD(object, input.map), input.channel);
}

static const cJSON *extension_of(const Material *material, const char *name) {
    char whole[64];
    snprintf(whole, sizeof whole, "KHR_materials_%s", name);
    return extension_in(material->json, whole);
}

static const struct {
    const char *extension;
    Input input;
} LAYERS[] = {
    {"transmission", {SLOT_TRANSMISSION, RT_RED, "transmissionFactor", "transmissionTexture", 0}},
    {"clearcoat", {SLOT_COAT, RT_RED, "clearcoatFactor", "clearcoatTexture", 0}},
    {"clearcoat",
     {SLOT_COAT_ROUGHNESS, RT_GREEN, "clearcoatRoughnessFactor", "clearcoatRoughnessTexture", 0}},
    {"specular", {SLOT_SPECULAR, RT_ALPHA, "specularFactor", "specularTexture", 1}},
    {"specular",
     {SLOT_SPECULAR_COLOR, RT_ALL_COLORS, "specularColorFactor", "specularColorTexture", 1}},
    {"sheen", {SLOT_SHEEN, RT_ALL_COLORS, "sheenColorFactor", "sheenColorTexture", 0}},
    {"sheen", {SLOT_SHEEN_ROUGHNESS, RT_ALPHA, "sheenRoughnessFactor", "sheenRoughnessTexture", 0}},
    {"iridescence", {SLOT_IRIDESCENCE, RT_RED, "iridescenceFactor", "iridescenceTexture", 0}},
    {"iridescence",
     {SLOT_IRIDESCENCE_THICKNESS, RT_GREEN, "iridescenceThicknessMaximum",
      "iridescenceThicknessTexture", 400}},
    {"diffuse_transmission",
     {SLOT_TRANSLUCENCY, RT_ALPHA, "diffuseTransmissionFactor", "diffuseTransmissionTexture", 0}},
    {"diffuse_transmission",
     {SLOT_TRANSLUCENT_COLOR, RT_ALL_COLORS, "diffuseTransmissionColorFactor",
      "diffuseTransmissionColorTexture", 1}},
};

static void read_normal_map(Material *material, Slot slot, const cJSON *info) {
    read_map(material, slot, info, RT_ALL_COLORS);
    view_of(material, slot)->factor = rt_splat(number_in(info, "scale", 1));
    material->needs.needs_tangents |= info != NULL;
}

/* Tangents follow the first set of uvs, so these maps get the first pick. */
static void read_tangent_maps(Material *material) {
    const cJSON *anisotropy = extension_of(material, "anisotropy");
    MaterialInput *inputs = material->record.inputs, *angle = &inputs[SLOT_ANISOTROPY_ANGLE];
    read_normal_map(material, SLOT_NORMAL, FIELD(material->json, "normalTexture"));
    read_input(material, anisotropy,
               (Input){SLOT_ANISOTROPY, RT_BLUE, "anisotropyStrength", "anisotropyTexture", 0});
    *angle = inputs[SLOT_ANISOTROPY];
    angle->view.factor = rt_splat(number_in(anisotropy, "anisotropyRotation", 0) / radians(1));
    if (angle->on_second_uvs) {
        leave_out(material->gltf->reader, "directions of anisotropy on a second set of uvs");
        angle->image = 0;
    }
    material->needs.needs_tangents |= anisotropy != NULL;
    read_normal_map(material, SLOT_COAT_NORMAL,
                    FIELD(extension_of(material, "clearcoat"), "clearcoatNormalTexture"));
}

/* It is the fourth number of the colour's factor, and of its map. */
static void read_color(Material *material, const cJSON *object, const char *factor,
                       const char *map) {
    read_input(material, object, (Input){SLOT_COLOR, RT_ALL_COLORS, factor, map, 1});
    bool is_mask = says(material->json, "alphaMode", "MASK");
    double cutoff = is_mask ? number_in(material->json, "alphaCutoff", 0.5) : 0,
           color[] = {1, 1, 1, 1};
    material->needs.heeds_alpha = is_mask ? cutoff > 0 : says(material->json, "alphaMode", "BLEND");
    if (!material->needs.heeds_alpha) return;
    numbers_in(object, factor, color, 4);
    MaterialInput *alpha = &material->record.inputs[SLOT_ALPHA];
    *alpha = material->record.inputs[SLOT_COLOR];
    alpha->view.channel = RT_ALPHA;
    alpha->view.factor = rt_splat(color[3]);
    alpha->view.cutoff = cutoff;
}

static void read_metallic_roughness(Material *material, const cJSON *pbr) {
    const char *map = "metallicRoughnessTexture";
    view_of(material, SLOT_METALLIC)->factor = rt_splat(1);
    read_input(material, pbr, (Input){SLOT_METALLIC, RT_BLUE, "metallicFactor", map, 1});
    read_input(material, pbr, (Input){SLOT_ROUGHNESS, RT_GREEN, "roughnessFactor", map, 1});
}

/* Makes its `specular_color` one for this index, which reflects so much head on. */
static void scale_reflectance(Material *material, double reflectance, double ior) {
    RtVec3 *color = &view_of(material, SLOT_SPECULAR_COLOR)->factor;
    *color = rt_scale(*color, reflectance / pow((ior - 1) / (ior + 1), 2));
    material->record.ior = ior;
}

/* It is exactly a non-metal whose reflection head on is the specular colour. */
static void read_specular_glossiness(Material *material, const cJSON *pbr) {
    const char *map = "specularGlossinessTexture";
    read_input(material, pbr,
               (Input){SLOT_SPECULAR_COLOR, RT_ALL_COLORS, "specularFactor", map, 1});
    read_input(material, pbr, (Input){SLOT_ROUGHNESS, RT_ALPHA, "glossinessFactor", map, 1});
    RtImageView *roughness = view_of(material, SLOT_ROUGHNESS);
    roughness->factor = rt_scale(roughness->factor, -1);
    roughness->offset = rt_splat(1);
    scale_reflectance(material, 1, 1.5);
}

/* Converters from specular-glossiness write an endless index, as 0, or a huge one. */
static void read_ior(Material *material) {
    enum { MOST = 4 };
    double ior = material->record.ior = number_in(extension_of(material, "ior"), "ior", 1.5);
    bool is_glass = view_of(material, SLOT_TRANSMISSION)->factor.x > 0;
    if (ior == 0 || ior > MOST)
        scale_reflectance(material, pow((ior - 1) / (ior + 1), 2),
                          is_glass && ior > 0 ? MOST : 1.5);
}

static void read_film(Material *material) {
    const cJSON *film = extension_of(material, "iridescence");
    MaterialInput *thickness = &material->record.inputs[SLOT_IRIDESCENCE_THICKNESS];
    view_of(material, SLOT_IRIDESCENCE_IOR)->factor =
        rt_splat(number_in(film, "iridescenceIor", 1.3));
    thickness->view.offset =
        rt_splat(film ? number_in(film, "iridescenceThicknessMinimum", 100) : 0);
    thickness->view.factor = rt_sub(thickness->view.factor, thickness->view.offset);
}

/* Glass without a volume is a thin wall. But Blender gives none to glass that it shows as solid. */
static void read_volume(Material *material) {
    const cJSON *volume = extension_of(material, "volume");
    MaterialRecord *record = &material->record;
    if (!(view_of(material, SLOT_TRANSMISSION)->factor.x > 0)) return;
    bool is_solid = number_in(volume, "thicknessFactor", 0) > 0;
    material->needs.is_thin_if_open = !is_solid && material->gltf->is_from_blender;
    record->is_thin = !is_solid && !material->needs.is_thin_if_open;
    view_of(material, SLOT_DISPERSION)->factor =
        rt_splat(number_in(extension_of(material, "dispersion"), "dispersion", 0));
    double distance = number_in(volume, "attenuationDistance", INFINITY);
    if (!is_solid || !(distance > 0 && isfinite(distance))) return;
    record->absorb = vec3_in(volume, "attenuationColor", rt_splat(1));
    record->absorb_distance = distance;
}

static void read_emission(Material *material) {
    read_input(material, material->json,
               (Input){SLOT_EMIT, RT_ALL_COLORS, "emissiveFactor", "emissiveTexture", 0});
    RtVec3 *emit = &view_of(material, SLOT_EMIT)->factor;
    *emit = rt_scale(*emit,
                     number_in(extension_of(material, "emissive_strength"), "emissiveStrength", 1));
}

/* Occlusion maps are not read: the paths find the same. */
static void read_material(Material *material) {
    const cJSON *pbr = FIELD(material->json, "pbrMetallicRoughness"),
                *older = extension_of(material, "pbrSpecularGlossiness");
    MaterialRecord *record = &material->record;
    record->is_single_sided = !cJSON_IsTrue(FIELD(material->json, "doubleSided"));
    record->is_unlit = extension_of(material, "unlit") != NULL;
    if (!record->is_unlit) read_tangent_maps(material);
    if (older)
        read_color(material, older, "diffuseFactor", "diffuseTexture");
    else
        read_color(material, pbr, "baseColorFactor", "baseColorTexture");
    if (record->is_unlit) return;
    read_emission(material);
    if (!older) read_metallic_roughness(material, pbr);
    for (size_t i = 0; i < COUNT_OF(LAYERS); i++)
        read_input(material, extension_of(material, LAYERS[i].extension), LAYERS[i].input);
    if (older)
        read_specular_glossiness(material, older);
    else
        read_ior(material);
    read_film(material);
    read_volume(material);
}

static Material *material_of(Gltf *gltf, Item *item) {
    if (item->made) return item->made;
    Material *material = item->made = zeros(gltf->reader, 1, sizeof *material);
    *material = (Material){.gltf = gltf, .json = item->json, .record = plain_material()};
    read_material(material);
    return material;
}

MaterialNeeds material_needs(Gltf *gltf, Item *material) {
    return material_of(gltf, material)->needs;
}

uint32_t send_gltf_material(Gltf *gltf, Item *material, bool has_vertex_alpha, bool is_open) {
    Material *made = material_of(gltf, material);
    uint32_t *sent = &made->sent[has_vertex_alpha][is_open];
    if (*sent) return *sent;
    MaterialRecord record = made->record;
    record.has_vertex_alpha = has_vertex_alpha;
    record.is_thin |= is_open;
    return *sent = send_material(gltf->reader, &record);
}
