/* A glTF's JSON, put in terms that Assimp follows. */
#include "image/bytes.h"
#include "model/reader/json.h"
#include "model/reader/text.h"
#include "rtlua/model.h"

/* Without one of these, the picture would be wrong and not just plainer. */
static void check_extensions(Reader *reader, const cJSON *root) {
    const cJSON *required = NULL;
    cJSON_ArrayForEach(required, FIELD(root, "extensionsRequired")) {
        const char *name = cJSON_GetStringValue(required);
        if (name && !starts_with(name, "KHR_materials_") && !starts_with(name, "KHR_lights_") &&
            strcmp(name, "KHR_texture_transform") != 0 &&
            strcmp(name, "KHR_mesh_quantization") != 0 &&
            strcmp(name, "KHR_draco_mesh_compression") != 0)
            give_up(reader, "it needs the extension %s, which is not supported", name);
    }
}

/* A transform may name another set of texture coordinates than its texture does. */
static void hoist_uv_sets(cJSON *object) {
    double set =
        number_in(FIELD(FIELD(object, "extensions"), "KHR_texture_transform"), "texCoord", -1);
    if (set >= 0) set_field(object, "texCoord", cJSON_CreateNumber(set));
    for (cJSON *inner = object->child; inner; inner = inner->next) hoist_uv_sets(inner);
}

/* Glass without a volume is a thin wall. But Blender gives none to glass that it shows as solid. */
static const char *wall_of(const cJSON *root, const cJSON *material) {
    const cJSON *volume = FIELD(FIELD(material, "extensions"), "KHR_materials_volume");
    if (number_in(volume, "thicknessFactor", 0) > 0) return WALL_SOLID;
    const char *maker = cJSON_GetStringValue(FIELD(FIELD(root, "asset"), "generator"));
    return maker && strstr(maker, "Blender") ? WALL_THIN_IF_OPEN : WALL_THIN;
}

/* Only the material that Assimp adds, for meshes without one, is left without a name. */
static void mend_material(const cJSON *root, cJSON *material) {
    cJSON *extension = cJSON_DetachItemFromObjectCaseSensitive(FIELD(material, "extensions"),
                                                               "KHR_materials_emissive_strength");
    cJSON *channel = NULL;
    cJSON_ArrayForEach(channel, FIELD(material, "emissiveFactor")) cJSON_SetNumberHelper(
        channel, channel->valuedouble * number_in(extension, "emissiveStrength", 1));
    set_field(material, "name", cJSON_CreateString(wall_of(root, material)));
    hoist_uv_sets(material);
}

static void check_buffer(Reader *reader, const cJSON *buffer) {
    double size = number_in(buffer, "byteLength", 0);
    check_count(reader, size, "bytes in one buffer", RT_MAX_MODEL_BYTES);
    const char *name = cJSON_GetStringValue(FIELD(buffer, "uri"));
    if (name && !starts_with(name, "data:") && !find_file(reader, reader->path, name))
        give_up(reader, "its buffer '%s' is missing", name);
}

/* Assimp copies the whole mesh for each morph target, and most have no weight at rest. */
static void drop_idle_targets(const cJSON *mesh) {
    cJSON *item = NULL;
    cJSON_ArrayForEach(item, FIELD(mesh, "weights")) {
        if (item->valuedouble != 0) return;
    }
    cJSON_ArrayForEach(item, FIELD(mesh, "primitives"))
        cJSON_DeleteItemFromObjectCaseSensitive(item, "targets");
}

/* Bones are found by the names of their nodes, and Assimp makes up names that differ. */
static void mend_node(Reader *reader, cJSON *node) {
    cJSON_DeleteItemFromObjectCaseSensitive(node, "name");
    if (FIELD(FIELD(node, "extensions"), "EXT_mesh_gpu_instancing"))
        give_up(reader, "it needs the extension EXT_mesh_gpu_instancing, which is not supported");
}

static char *mend_json(Reader *reader, Content text, Content chunk) {
    cJSON *root = cJSON_ParseWithLength(text.bytes, text.size), *item = NULL;
    if (!cJSON_IsObject(root)) give_up(reader, "it is damaged or cut short: its JSON is not valid");
    check_extensions(reader, root);
    if (cJSON_GetArraySize(FIELD(root, "meshes")) == 0) give_up(reader, "it has no faces");
    cJSON_ArrayForEach(item, FIELD(root, "accessors"))
        check_count(reader, number_in(item, "count", 0), "vertices or corners", RT_MAX_MESH_SIZE);
    cJSON_ArrayForEach(item, FIELD(root, "buffers")) check_buffer(reader, item);
    cJSON_ArrayForEach(item, FIELD(root, "meshes")) drop_idle_targets(item);
    unquantize(reader, root, chunk);
    cJSON_ArrayForEach(item, FIELD(root, "materials")) mend_material(root, item);

    cJSON_ArrayForEach(item, FIELD(root, "nodes")) mend_node(reader, item);
    cJSON_DeleteItemFromObjectCaseSensitive(root, "animations");
    return must(reader, cJSON_PrintUnformatted(root));
}

static void add_word(Reader *reader, List *out, size_t word) {
    for (int i = 0; i < 4; i++) add_bytes(reader, out, &(uint8_t){(uint8_t)(word >> 8 * i)}, 1);
}

/* "glTF", a version and the size of the whole; then the size of the JSON, and "JSON". */
enum { GLB_HEADER = 20, CHUNK_HEADER = 8 };

static Content mend_glb(Reader *reader, Content file) {
    const uint8_t *header = (uint8_t *)file.bytes;
    if (file.size < GLB_HEADER) give_up(reader, "it is cut short");
    if (unsigned_at(header + 4, 4, false) != 2) return file;
    size_t size = unsigned_at(header + 8, 4, false), json_size = unsigned_at(header + 12, 4, false);
    if (size > file.size)
        give_up(reader, "it is cut short: it has %zu of its %zu bytes", file.size, size);
    if (GLB_HEADER + json_size > size) give_up(reader, "it is damaged: its JSON is longer than it");
    size_t rest = size - GLB_HEADER - json_size;
    Content chunk = {0};
    if (rest > CHUNK_HEADER)
        chunk = (Content){file.bytes + size - rest + CHUNK_HEADER, rest - CHUNK_HEADER};
    const char *json = mend_json(reader, (Content){file.bytes + GLB_HEADER, json_size}, chunk);
    size_t length = strlen(json), padding = -length % 4;
    List out = {0};
    add_bytes(reader, &out, header, 8);
    add_word(reader, &out, GLB_HEADER + length + padding + rest);
    add_word(reader, &out, length + padding);
    add_bytes(reader, &out, "JSON", 4);
    add_bytes(reader, &out, json, length);
    add_bytes(reader, &out, "   ", padding);
    add_bytes(reader, &out, file.bytes + size - rest, rest);
    return content_of(out);
}

Content mend_gltf(Reader *reader, Content file) {
    if (starts_with(file.bytes, "glTF")) return mend_glb(reader, file);
    char *json = mend_json(reader, as_text(reader, file), (Content){0});
    return (Content){json, strlen(json)};
}
