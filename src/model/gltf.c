/* A glTF's JSON, put in terms that Assimp follows. */
#include "image/bytes.h"
#include "model/text.h"
#include "rtlua/model.h"
#include <cJSON.h>
#include <stdlib.h>

#define FIELD cJSON_GetObjectItemCaseSensitive

static double number_in(const cJSON *object, const char *name, double fallback) {
    const cJSON *number = FIELD(object, name);
    return cJSON_IsNumber(number) ? number->valuedouble : fallback;
}

static void set_field(cJSON *object, const char *name, cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, name);
    cJSON_AddItemToObject(object, name, value);
}

/* Without one of these, the picture would be wrong and not just plainer. */
static void check_extensions(Reader *reader, const cJSON *root) {
    const cJSON *required = NULL;
    cJSON_ArrayForEach(required, FIELD(root, "extensionsRequired")) {
        const char *name = cJSON_GetStringValue(required);
        if (name && !starts_with(name, "KHR_materials_") && !starts_with(name, "KHR_lights_") &&
            strcmp(name, "KHR_texture_transform") != 0 &&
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

/* Only the material that Assimp adds, for meshes without one, is left without a name. */
static void mend_material(cJSON *material) {
    cJSON *extension = cJSON_DetachItemFromObjectCaseSensitive(FIELD(material, "extensions"),
                                                               "KHR_materials_emissive_strength");
    cJSON *channel = NULL;
    cJSON_ArrayForEach(channel, FIELD(material, "emissiveFactor")) cJSON_SetNumberHelper(
        channel, channel->valuedouble * number_in(extension, "emissiveStrength", 1));
    set_field(material, "name", cJSON_CreateString("own"));
    hoist_uv_sets(material);
}

static void check_buffer(Reader *reader, const cJSON *buffer) {
    double size = number_in(buffer, "byteLength", 0);
    check_count(reader, size, "bytes in one buffer", RT_MAX_MODEL_BYTES);
    const char *name = cJSON_GetStringValue(FIELD(buffer, "uri"));
    if (name && !starts_with(name, "data:") && !find_file(reader, reader->path, name))
        give_up(reader, "its buffer '%s' is missing", name);
}

/* Assimp would take their bytes for floats. */
static void check_uvs(Reader *reader, const cJSON *mesh, const bool *is_whole, size_t count) {
    const cJSON *primitive = NULL;
    cJSON_ArrayForEach(primitive, FIELD(mesh, "primitives")) {
        double index = number_in(FIELD(primitive, "attributes"), "TEXCOORD_0", -1);
        if (index >= 0 && index < (double)count && is_whole[(size_t)index])
            give_up(reader, "its texture coordinates are whole numbers, which is not supported");
    }
}

static void check_accessors(Reader *reader, const cJSON *root) {
    enum { GL_FLOAT = 5126 };
    List is_whole = {0};
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, FIELD(root, "accessors")) {
        check_count(reader, number_in(item, "count", 0), "vertices or corners", RT_MAX_MESH_SIZE);
        *(bool *)extend(reader, &is_whole, 1, sizeof(bool)) =
            number_in(item, "componentType", 0) != GL_FLOAT;
    }
    cJSON_ArrayForEach(item, FIELD(root, "meshes"))
        check_uvs(reader, item, is_whole.items, is_whole.count);
    free(is_whole.items);
}

/* Bones are found by the names of their nodes, and Assimp makes up names that differ. */
static void mend_node(Reader *reader, cJSON *node) {
    cJSON_DeleteItemFromObjectCaseSensitive(node, "name");
    if (FIELD(FIELD(node, "extensions"), "EXT_mesh_gpu_instancing"))
        give_up(reader, "it needs the extension EXT_mesh_gpu_instancing, which is not supported");
}

static char *mend_json(Reader *reader, Content text) {
    cJSON *root = cJSON_ParseWithLength(text.bytes, text.size), *item = NULL;
    if (!cJSON_IsObject(root)) give_up(reader, "it is damaged or cut short: its JSON is not valid");
    check_extensions(reader, root);
    if (cJSON_GetArraySize(FIELD(root, "meshes")) == 0) give_up(reader, "it has no faces");
    check_accessors(reader, root);
    cJSON_ArrayForEach(item, FIELD(root, "buffers")) check_buffer(reader, item);
    cJSON_ArrayForEach(item, FIELD(root, "materials")) mend_material(item);

    cJSON_ArrayForEach(item, FIELD(root, "nodes")) mend_node(reader, item);
    cJSON_DeleteItemFromObjectCaseSensitive(root, "animations");
    return must(reader, cJSON_PrintUnformatted(root));
}

static void add_word(Reader *reader, List *out, size_t word) {
    for (int i = 0; i < 4; i++) add_bytes(reader, out, &(uint8_t){(uint8_t)(word >> 8 * i)}, 1);
}

/* "glTF", a version and the size of the whole; then the size of the JSON, and "JSON". */
enum { GLB_HEADER = 20 };

static Content mend_glb(Reader *reader, Content file) {
    const uint8_t *header = (uint8_t *)file.bytes;
    if (file.size < GLB_HEADER) give_up(reader, "it is cut short");
    if (unsigned_at(header + 4, 4, false) != 2) return file;
    size_t size = unsigned_at(header + 8, 4, false), json_size = unsigned_at(header + 12, 4, false);
    if (size > file.size)
        give_up(reader, "it is cut short: it has %zu of its %zu bytes", file.size, size);
    if (GLB_HEADER + json_size > size) give_up(reader, "it is damaged: its JSON is longer than it");
    const char *json = mend_json(reader, (Content){file.bytes + GLB_HEADER, json_size});
    size_t length = strlen(json), padding = -length % 4, rest = size - GLB_HEADER - json_size;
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
    char *json = mend_json(reader, as_text(reader, file));
    return (Content){json, strlen(json)};
}
