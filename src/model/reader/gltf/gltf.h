/* The reader of glTF 2.0. A NULL object has no fields, and a field of the wrong type, such as the
 * `null` that stands for a NaN, counts as absent. */
#pragma once

#include "image/bytes.h"
#include "model/reader/packing.h"
#include <cJSON.h>

#define FIELD cJSON_GetObjectItemCaseSensitive
#define EACH(item, list) for (const cJSON *(item) = first_of(list); (item); (item) = (item)->next)

/* What a file numbers. */
typedef enum {
    ACCESSORS,
    BUFFERS,
    VIEWS,
    CAMERAS,
    IMAGES,
    MATERIALS,
    MESHES,
    NODES,
    SAMPLERS,
    SCENES,
    SKINS,
    TEXTURES,
    LIGHTS,
    VARIANTS,
    COLLECTIONS
} Collection;

typedef struct {
    const cJSON *json;
    void *made; /* what has been made of it, so that this is done once; or NULL */
} Item;

typedef struct {
    Reader *reader;
    const cJSON *root;
    Bytes chunk; /* a GLB's own buffer */
    bool is_from_blender;
    Item *items[COLLECTIONS];
    size_t counts[COLLECTIONS];
    Table meshes; /* a number in `sent`, from 1, for each form of each primitive */
    List sent;
    size_t faces, places; /* so far */
} Gltf;

#define damaged(gltf, ...) give_up((gltf)->reader, "it is damaged: " __VA_ARGS__)

static inline const cJSON *first_of(const cJSON *list) { return list ? list->child : NULL; }

static inline const cJSON *extension_in(const cJSON *object, const char *name) {
    return FIELD(FIELD(object, "extensions"), name);
}

static inline double number_in(const cJSON *object, const char *name, double fallback) {
    const cJSON *number = FIELD(object, name);
    return cJSON_IsNumber(number) ? number->valuedouble : fallback;
}

static inline const char *text_in(const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(FIELD(object, name));
    return text ? text : "";
}

static inline bool says(const cJSON *object, const char *name, const char *text) {
    return strcmp(text_in(object, name), text) == 0;
}

/* json.c */
void index_collections(Gltf *gltf);
size_t size_in(Gltf *gltf, const cJSON *object, const char *name); /* 0 if it is absent */
void numbers_in(const cJSON *object, const char *name, double *numbers, size_t count);
RtVec3 vec3_in(const cJSON *object, const char *name, RtVec3 fallback);

/* The item that has this number. The second is NULL if no number is given, and the third also if
 * there is no such item. */
Item *item_at(Gltf *gltf, Collection collection, const cJSON *number);
Item *item_if_any(Gltf *gltf, Collection collection, const cJSON *number);
Item *item_if_there(Gltf *gltf, Collection collection, const cJSON *number);

/* buffers.c */
Bytes decode_data_uri(Gltf *gltf, const char *uri); /* at NULL, unless it is in base64 */
Bytes view_bytes(Gltf *gltf, Item *view);

/* accessors.c */
typedef struct {
    float *at;
    size_t count, width;
} Values;

/* Each is read once, and is empty if no number is given. A `width` of 0 allows any. */
Values read_values(Gltf *gltf, const cJSON *accessor, size_t width);
Values read_fractions(Gltf *gltf, const cJSON *accessor); /* normalized, whatever it says */
List read_indices(Gltf *gltf, const cJSON *accessor);

/* For what the picture can do without: also empty if it is not there, or has another width. */
Values read_values_if_fit(Gltf *gltf, const cJSON *accessor, size_t width);

/* Adds a Move to the list for each of the first `vertices` that a morph target's accessor moves.
 * Returns the accessor's length. */
size_t read_moves(Gltf *gltf, const cJSON *accessor, uint32_t target, size_t vertices, List *moves);

/* Decodes a primitive that Draco has compressed: gives its accessors their values, and returns its
 * corners. */
List read_draco(Gltf *gltf, const cJSON *primitive, const cJSON *draco);

/* materials.c. What a material needs of the meshes that have it. */
typedef struct {
    size_t uv_sets[2], uv_set_count;
    bool needs_tangents, heeds_alpha;
    bool is_thin_if_open;
} MaterialNeeds;

MaterialNeeds material_needs(Gltf *gltf, Item *material);
uint32_t send_gltf_material(Gltf *gltf, Item *material, bool has_vertex_alpha, bool is_open);

/* nodes.c. What is made of each node. */
typedef struct {
    Item *parent;
    uint32_t number; /* in the message */
    bool is_in_scene, is_invisible, has_animated_weights;
} Node;

void send_nodes(Gltf *gltf);
uint32_t send_gltf_skin(Gltf *gltf, Item *skin);
void send_camera(Gltf *gltf, const Item *node);
void send_light(Gltf *gltf, const Item *node);

/* animations.c */
void send_gltf_animations(Gltf *gltf);

/* meshes.c. A part for each primitive of its mesh. */
void send_parts(Gltf *gltf, const Item *node);
