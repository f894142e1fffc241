/* A glTF as a whole: its container, its extensions, and the order of its message. */
#include "model/reader/gltf/gltf.h"
#include "model/reader/text.h"
#include <errno.h>

/* The last few change nothing that is drawn, or are other forms of an image that is there too. */
static const char *const KNOWN[] = {"EXT_mesh_gpu_instancing",
                                    "EXT_meshopt_compression",
                                    "EXT_texture_webp",
                                    "KHR_draco_mesh_compression",
                                    "KHR_lights_punctual",
                                    "KHR_materials_anisotropy",
                                    "KHR_materials_clearcoat",
                                    "KHR_materials_diffuse_transmission",
                                    "KHR_materials_dispersion",
                                    "KHR_materials_emissive_strength",
                                    "KHR_materials_ior",
                                    "KHR_materials_iridescence",
                                    "KHR_materials_pbrSpecularGlossiness",
                                    "KHR_materials_sheen",
                                    "KHR_materials_specular",
                                    "KHR_materials_transmission",
                                    "KHR_materials_unlit",
                                    "KHR_materials_variants",
                                    "KHR_materials_volume",
                                    "KHR_mesh_quantization",
                                    "KHR_node_visibility",
                                    "KHR_texture_transform",
                                    "KHR_xmp",
                                    "KHR_xmp_json_ld"};

/* Where one of these is not required, the file holds the same in a plain form too. */
static const char *const PACKED[] = {"KHR_texture_basisu", "EXT_texture_avif", "MSFT_texture_dds",
                                     "KHR_meshopt_compression"};

static bool is_among(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0) return true;
    return false;
}

static void check_extension(Reader *reader, const char *name, bool is_required) {
    if (!name || is_among(name, KNOWN, COUNT_OF(KNOWN))) return;
    if (is_required && strcmp(name, "KHR_texture_basisu") == 0)
        give_up(reader,
                "its textures are KTX2 (%s), which is not supported: convert them to PNG, "
                "as `gltf-transform ktxdecompress` does",
                name);
    /* Without a material's or a lamp's, the picture is plainer but not wrong. */
    if (is_required && !starts_with(name, "KHR_materials_") && !strstr(name, "_lights_"))
        give_up(reader, "it needs the extension %s, which is not supported: export it without that",
                name);
    if (!is_among(name, PACKED, COUNT_OF(PACKED))) leave_out(reader, "the extension %s", name);
}

/* The JSON of a GLB, or nothing if it is of the first version. */
static Content open_container(Gltf *gltf, Content file) {
    enum { HEADER = 12, CHUNK_HEADER = 8 };
    const uint8_t *bytes = (uint8_t *)file.bytes;
    if (file.size < HEADER + CHUNK_HEADER) give_up(gltf->reader, "it is cut short");
    size_t version = unsigned_at(bytes + 4, 4, false), size = unsigned_at(bytes + 8, 4, false);
    if (version == 1) return (Content){0};
    if (version != 2) damaged(gltf, "it says that it is a GLB of version %zu", version);
    if (size > file.size)
        give_up(gltf->reader, "it is cut short: it has %zu of its %zu bytes", file.size, size);
    Content json = {0};
    Bytes rest = {bytes, size};
    if (!bytes_take(&rest, HEADER)) damaged(gltf, "it says that it has %zu bytes", size);
    for (const uint8_t *head; (head = bytes_take(&rest, CHUNK_HEADER));) {
        Bytes chunk = {.size = unsigned_at(head, 4, false)};
        chunk.at = bytes_take(&rest, chunk.size);
        if (!chunk.at) damaged(gltf, "one of its chunks is longer than it");
        if (!json.bytes && memcmp(head + 4, "JSON", 4) == 0)
            json = (Content){file.bytes + (chunk.at - bytes), chunk.size};
        if (!gltf->chunk.at && memcmp(head + 4, "BIN", 4) == 0) gltf->chunk = chunk;
    }
    if (!json.bytes) damaged(gltf, "it has no JSON");
    return json;
}

static const cJSON *parse(Reader *reader, Content text) {
    errno = 0;
    const cJSON *root = cJSON_ParseWithLength(text.bytes, text.size);
    if (!root && errno == ENOMEM) give_up(reader, "out of memory");
    if (!cJSON_IsObject(root)) give_up(reader, "it is damaged or cut short: its JSON is not valid");
    return root;
}

static void send_document(Gltf *gltf) {
    send_record(gltf->reader, RECORD_NO_PROFILES, NULL, 0); /* as the specification requires */
    send_record(gltf->reader, RECORD_REVISED, NULL, 0);
    for (size_t i = 0; i < gltf->counts[VARIANTS]; i++)
        send_string(gltf->reader, RECORD_VARIANT, text_in(gltf->items[VARIANTS][i].json, "name"));
    send_nodes(gltf);
    send_gltf_animations(gltf);
    const Item *nodes = gltf->items[NODES];
    for (const Item *item = nodes; item < nodes + gltf->counts[NODES]; item++) {
        const Node *node = item->made;
        if (!node->is_in_scene) continue;
        send_camera(gltf, item);
        if (node->is_invisible) continue;
        send_light(gltf, item);
        send_parts(gltf, item);
    }
}

bool read_gltf(Reader *reader, Content file) {
    Gltf gltf = {.reader = reader};
    Content text =
        starts_with(file.bytes, "glTF") ? open_container(&gltf, file) : as_text(reader, file);
    if (!text.bytes) return false;
    gltf.root = parse(reader, text);
    const cJSON *asset = FIELD(gltf.root, "asset");
    const char *version = text_in(asset, "version");
    if (starts_with(version, "1") || cJSON_IsObject(FIELD(gltf.root, "meshes"))) return false;
    if (*version && !starts_with(version, "2"))
        give_up(reader, "it is glTF %s, which is not supported: export it as 2.0", version);
    gltf.is_from_blender = strstr(text_in(asset, "generator"), "Blender") != NULL;
    EACH(name, FIELD(gltf.root, "extensionsRequired"))
        check_extension(reader, cJSON_GetStringValue(name), true);
    EACH(name, FIELD(gltf.root, "extensionsUsed"))
        check_extension(reader, cJSON_GetStringValue(name), false);
    index_collections(&gltf);
    send_document(&gltf);
    return true;
}
