/* Numbers and references in the JSON. */
#include "model/reader/gltf/gltf.h"

static const struct {
    const char *extension, *field, *noun;
} NAMES[COLLECTIONS] = {
    [ACCESSORS] = {NULL, "accessors", "accessor"},
    [BUFFERS] = {NULL, "buffers", "buffer"},
    [VIEWS] = {NULL, "bufferViews", "buffer view"},
    [CAMERAS] = {NULL, "cameras", "camera"},
    [IMAGES] = {NULL, "images", "image"},
    [MATERIALS] = {NULL, "materials", "material"},
    [MESHES] = {NULL, "meshes", "mesh"},
    [NODES] = {NULL, "nodes", "node"},
    [SAMPLERS] = {NULL, "samplers", "sampler"},
    [SCENES] = {NULL, "scenes", "scene"},
    [SKINS] = {NULL, "skins", "skin"},
    [TEXTURES] = {NULL, "textures", "texture"},
    [LIGHTS] = {"KHR_lights_punctual", "lights", "light"},
    [VARIANTS] = {"KHR_materials_variants", "variants", "variant"},
};

/* cJSON's arrays are linked lists. */
void index_collections(Gltf *gltf) {
    for (int i = 0; i < COLLECTIONS; i++) {
        const char *extension = NAMES[i].extension;
        const cJSON *list =
            FIELD(extension ? extension_in(gltf->root, extension) : gltf->root, NAMES[i].field);
        gltf->items[i] = zeros(gltf->reader, (size_t)cJSON_GetArraySize(list), sizeof(Item));
        EACH(json, list) gltf->items[i][gltf->counts[i]++].json = json;
    }
}

size_t size_in(Gltf *gltf, const cJSON *object, const char *name) {
    double size = number_in(object, name, 0);
    if (!(size >= 0 && size < 0x1p40) || size != floor(size))
        damaged(gltf, "a '%s' is %g", name, size);
    return (size_t)size;
}

/* Leaves those that are absent as they are. */
void numbers_in(const cJSON *object, const char *name, double *numbers, size_t count) {
    const cJSON *item = first_of(FIELD(object, name));
    for (size_t i = 0; item && i < count; i++, item = item->next)
        if (cJSON_IsNumber(item)) numbers[i] = item->valuedouble;
}

RtVec3 vec3_in(const cJSON *object, const char *name, RtVec3 fallback) {
    double numbers[] = {fallback.x, fallback.y, fallback.z};
    numbers_in(object, name, numbers, 3);
    return rt_vec3(numbers[0], numbers[1], numbers[2]);
}

Item *item_if_there(Gltf *gltf, Collection collection, const cJSON *number) {
    double index = cJSON_GetNumberValue(number);
    bool is_there = index >= 0 && index < (double)gltf->counts[collection] && index == floor(index);
    return is_there ? &gltf->items[collection][(size_t)index] : NULL;
}

Item *item_at(Gltf *gltf, Collection collection, const cJSON *number) {
    const char *noun = NAMES[collection].noun;
    if (!number || !cJSON_IsNumber(number)) damaged(gltf, "the number of a %s is missing", noun);
    Item *item = item_if_there(gltf, collection, number);
    if (!item)
        damaged(gltf, "it refers to the %s %g, but has only %zu", noun, number->valuedouble,
                gltf->counts[collection]);
    return item;
}

Item *item_if_any(Gltf *gltf, Collection collection, const cJSON *number) {
    return cJSON_IsNumber(number) ? item_at(gltf, collection, number) : NULL;
}
