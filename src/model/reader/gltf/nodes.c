/* The tree of nodes, and the skins, cameras and lights that hang on it. */
#include "math/angle.h"
#include "model/reader/gltf/gltf.h"
#include <stdlib.h>

static Transform transform_of_columns(const double m[16]) {
    return (Transform){
        {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

static NodeRecord record_of(const cJSON *node) {
    NodeRecord record = {.steps = {vec3_in(node, "translation", rt_splat(0)),
                                   {0, 0, 0, 1},
                                   vec3_in(node, "scale", rt_splat(1))}};
    double matrix[16] = {[0] = 1, [5] = 1, [10] = 1};
    numbers_in(node, "rotation", record.steps.rotation, 4);
    numbers_in(node, "matrix", matrix, 16);
    record.transform = cJSON_IsArray(FIELD(node, "matrix")) ? transform_of_columns(matrix)
                                                            : transform_of_steps(&record.steps);
    return record;
}

static Node *node_of(const Item *item) { return item->made; }

/* Marks the nodes in a list that are not yet in the scene, and queues them. Returns the new end. */
static size_t enter_scene(Gltf *gltf, const cJSON *numbers, Item **queue, size_t end) {
    EACH(number, numbers) {
        Item *item = item_at(gltf, NODES, number);
        if (!node_of(item)->is_in_scene) queue[end++] = item;
        node_of(item)->is_in_scene = true;
    }
    return end;
}

/* A file that names no scene has its first, and one that has none all its nodes. */
static void mark_scene(Gltf *gltf, Item **queue) {
    const Item *scene = item_if_any(gltf, SCENES, FIELD(gltf->root, "scene"));
    if (!scene && gltf->counts[SCENES]) scene = gltf->items[SCENES];
    for (size_t i = 0; !scene && i < gltf->counts[NODES]; i++)
        node_of(&gltf->items[NODES][i])->is_in_scene = true;
    size_t end = scene ? enter_scene(gltf, FIELD(scene->json, "nodes"), queue, 0) : 0;
    for (size_t i = 0; i < end; i++)
        end = enter_scene(gltf, FIELD(queue[i]->json, "children"), queue, end);
}

/* Scenes may share a node, whose parent is then the one in the scene that is shown. */
static void adopt(Gltf *gltf, Item *parent, const Item *item) {
    Node *child = node_of(item);
    if (child->parent && (child->parent == parent || !node_of(parent)->is_in_scene)) return;
    if (child->parent && node_of(child->parent)->is_in_scene)
        damaged(gltf, "the node %td has two parents", item - gltf->items[NODES]);
    child->parent = parent;
}

static void link_nodes(Gltf *gltf, Item **queue) {
    Item *items = gltf->items[NODES];
    size_t count = gltf->counts[NODES];
    Node *nodes = zeros(gltf->reader, count, sizeof *nodes);
    for (size_t i = 0; i < count; i++) items[i].made = &nodes[i];
    mark_scene(gltf, queue);
    for (Item *item = items; item < items + count; item++)
        EACH(child, FIELD(item->json, "children")) adopt(gltf, item, item_at(gltf, NODES, child));
}

static void send_node(Gltf *gltf, const Item *item) {
    Node *node = item->made;
    NodeRecord record = record_of(item->json);
    node->is_invisible =
        cJSON_IsFalse(FIELD(extension_in(item->json, "KHR_node_visibility"), "visible"));
    if (node->parent) {
        const Node *parent = node->parent->made;
        node->is_invisible |= parent->is_invisible;
        record.parent = parent->number;
    }
    node->number = send_record(gltf->reader, RECORD_NODE, &record, sizeof record);
}

/* Breadth first, so that no chain of nodes is too long for the stack. */
void send_nodes(Gltf *gltf) {
    Item *items = gltf->items[NODES];
    size_t count = gltf->counts[NODES], end = 0;
    Item **queue = zeros(gltf->reader, count, sizeof(Item *));
    link_nodes(gltf, queue);
    for (Item *item = items; item < items + count; item++)
        if (!node_of(item)->parent) send_node(gltf, queue[end++] = item);
    for (size_t i = 0; i < end; i++)
        EACH(number, FIELD(queue[i]->json, "children")) {
            Item *child = item_at(gltf, NODES, number);
            if (node_of(child)->parent == queue[i] && !node_of(child)->number)
                send_node(gltf, queue[end++] = child);
        }
    if (end < count) damaged(gltf, "a node is inside itself");
    free(queue);
}

uint32_t send_gltf_skin(Gltf *gltf, Item *skin) {
    if (skin->made) return *(uint32_t *)skin->made;
    Values matrices = read_values(gltf, FIELD(skin->json, "inverseBindMatrices"), 16);
    List joints = {0};
    EACH(number, FIELD(skin->json, "joints")) {
        if (matrices.at && joints.count == matrices.count)
            damaged(gltf, "a skin has more joints than matrices");
        double matrix[16] = {[0] = 1, [5] = 1, [10] = 1};
        for (size_t i = 0; matrices.at && i < 16; i++)
            matrix[i] = (double)matrices.at[16 * joints.count + i];
        const Node *node = item_at(gltf, NODES, number)->made;
        *(Joint *)extend(gltf->reader, &joints, 1, sizeof(Joint)) =
            (Joint){node->number, transform_of_columns(matrix)};
    }
    uint32_t *sent = skin->made = zeros(gltf->reader, 1, sizeof *sent);
    *sent = send_record(gltf->reader, RECORD_SKIN, joints.items, joints.count * sizeof(Joint));
    free(joints.items);
    return *sent;
}

void send_camera(Gltf *gltf, const Item *node) {
    const Item *camera = item_if_any(gltf, CAMERAS, FIELD(node->json, "camera"));
    if (!camera) return;
    CameraRecord record = {.node = node_of(node)->number,
                           .is_ortho = says(camera->json, "type", "orthographic")};
    record.span = record.is_ortho
                      ? 2 * fabs(number_in(FIELD(camera->json, "orthographic"), "ymag", 1))
                      : number_in(FIELD(camera->json, "perspective"), "yfov", 1) / radians(1);
    send_record(gltf->reader, RECORD_CAMERA, &record, sizeof record);
}

/* Blender has lamps in watts, and writes them in lumens. Viewers take the file's numbers as they
 * are, and so other authors choose them. */
#define LUMENS_PER_WATT 683

void send_light(Gltf *gltf, const Item *node) {
    const cJSON *number = FIELD(extension_in(node->json, "KHR_lights_punctual"), "light");
    const Item *light = item_if_there(gltf, LIGHTS, number);
    if (!light && cJSON_IsNumber(number)) leave_out(gltf->reader, "missing lights");
    if (!light) return;
    const cJSON *spot = FIELD(light->json, "spot");
    double intensity =
        number_in(light->json, "intensity", 1) / (gltf->is_from_blender ? LUMENS_PER_WATT : 1);
    LightRecord record = {.node = node_of(node)->number,
                          .kind = LIGHT_POINT,
                          .color = rt_scale(vec3_in(light->json, "color", rt_splat(1)), intensity),
                          .inner = number_in(spot, "innerConeAngle", 0),
                          .outer = number_in(spot, "outerConeAngle", M_PI / 4)};
    if (says(light->json, "type", "directional")) record.kind = LIGHT_SUN;
    if (says(light->json, "type", "spot")) record.kind = LIGHT_SPOT;
    send_record(gltf->reader, RECORD_LIGHT, &record, sizeof record);
}
