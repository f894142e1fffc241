/* A part for each primitive in each node, and a mesh for each form in which a primitive is needed.
 */
#include "math/floats.h"
#include "model/reader/gltf/gltf.h"
#include "rtlua/model.h"
#include <stdlib.h>

/* What a node and a material need of a primitive. */
typedef struct {
    MaterialNeeds material;
    bool is_skinned, is_morphed;
} Form;

typedef struct {
    uint32_t number; /* 0 if it has no triangles */
    size_t faces, joints;
    bool has_vertex_alpha, is_open;
} SentMesh;

enum { MODE_POINTS, MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };

static List corners_in_order(Gltf *gltf, size_t count) {
    uint32_t *corners = zeros(gltf->reader, count, sizeof *corners);
    for (uint32_t i = 0; i < count; i++) corners[i] = i;
    return (List){corners, count, 0};
}

static List unroll(Gltf *gltf, List run, bool is_fan) {
    size_t faces = run.count < 3 ? 0 : run.count - 2;
    check_count(gltf->reader, (double)faces, "faces or more", RT_MAX_MODEL_FACES);
    uint32_t *from = run.items, *corners = zeros(gltf->reader, faces, sizeof(uint32_t[3]));
    for (size_t i = 0; i < faces; i++) {
        size_t odd = is_fan ? 0 : i % 2;
        corners[3 * i] = from[is_fan ? 0 : i];
        corners[3 * i + 1] = from[i + 1 + odd];
        corners[3 * i + 2] = from[i + 2 - odd];
    }
    free(from);
    return (List){corners, 3 * faces, 0};
}

static List read_triangles(Gltf *gltf, const cJSON *primitive, double mode) {
    const cJSON *draco = extension_in(primitive, "KHR_draco_mesh_compression"),
                *indices = FIELD(primitive, "indices"),
                *points = FIELD(FIELD(primitive, "attributes"), "POSITION");
    if (draco) return read_draco(gltf, primitive, draco);
    List run = cJSON_IsNumber(indices) ? read_indices(gltf, indices)
                                       : corners_in_order(gltf, read_values(gltf, points, 3).count);
    return mode == MODE_TRIANGLES ? run : unroll(gltf, run, mode == MODE_FAN);
}

/* A primitive on its way out. */
typedef struct {
    Gltf *gltf;
    const cJSON *primitive, *attributes;
    Packing packing;
} Gathering;

static void check_length(const Gathering *gathering, size_t count, const char *name) {
    if (count < gathering->packing.vertex_count)
        damaged(gathering->gltf, "a mesh has %zu vertices, but only %zu values of %s",
                gathering->packing.vertex_count, count, name);
}

static Values attribute_of(const Gathering *gathering, const char *name, size_t width) {
    Values values = read_values(gathering->gltf, FIELD(gathering->attributes, name), width);
    if (values.at) check_length(gathering, values.count, name);
    return values;
}

/* One that the picture can do without. */
static Values spare_attribute(const Gathering *gathering, const cJSON *accessor, size_t width,
                              const char *noun) {
    Values values = read_values_if_fit(gathering->gltf, accessor, width);
    if (values.count >= gathering->packing.vertex_count) return values;
    if (cJSON_IsNumber(accessor)) leave_out(gathering->gltf->reader, "damaged %s", noun);
    return (Values){0};
}

static Values numbered_attribute(const Gathering *gathering, const char *stem, size_t set,
                                 size_t width) {
    char name[40];
    snprintf(name, sizeof name, "%s_%zu", stem, set);
    return attribute_of(gathering, name, width);
}

static Values set_of_uvs(const Gathering *gathering, size_t set) {
    char name[40];
    snprintf(name, sizeof name, "TEXCOORD_%zu", set);
    return spare_attribute(gathering, FIELD(gathering->attributes, name), 2, "uvs");
}

static Stream stream_of(Values values) {
    return (Stream){values.at, values.width, values.width, false};
}

/* Puts `values` at a column of a table, which is made when it is first needed. */
static void fill_column(Gathering *gathering, MeshArray array, size_t width, size_t column,
                        Values values) {
    Stream *stream = &gathering->packing.streams[array];
    size_t count = gathering->packing.vertex_count;
    if (!values.at) return;
    if (!stream->first)
        *stream = stream_of(
            (Values){zeros(gathering->gltf->reader, count, width * sizeof(float)), count, width});
    for (size_t i = 0; i < count; i++)
        memcpy(stream->first + i * width + column, values.at + i * values.width,
               values.width * sizeof(float));
}

/* A map whose set is missing gets the first. */
static void gather_uvs(Gathering *gathering, const MaterialNeeds *needs) {
    for (size_t i = 0; i == 0 || i < needs->uv_set_count; i++) {
        Values uvs = set_of_uvs(gathering, needs->uv_sets[i]);
        if (!uvs.at) uvs = set_of_uvs(gathering, 0);
        gathering->packing.streams[i ? ARRAY_SECOND_UVS : ARRAY_UVS] = (Stream){uvs.at, 2, 2, true};
    }
}

static void gather_colors(Gathering *gathering, const MaterialNeeds *needs) {
    Values colors = read_fractions(gathering->gltf, FIELD(gathering->attributes, "COLOR_0"));
    if (!colors.at) return;
    check_length(gathering, colors.count, "COLOR_0");
    if (colors.width != 3 && colors.width != 4)
        damaged(gathering->gltf, "a vertex colour has %zu numbers", colors.width);
    Stream *streams = gathering->packing.streams;
    streams[ARRAY_COLORS] = (Stream){colors.at, colors.width, 3, false};
    for (size_t i = 0; needs->heeds_alpha && colors.width == 4 && i < colors.count; i++)
        if (colors.at[4 * i + 3] < 1) streams[ARRAY_ALPHAS] = (Stream){colors.at + 3, 4, 1, false};
}

/* Returns how many joints its skin must have. */
static size_t gather_influences(Gathering *gathering) {
    size_t sets = 0, needed = 0;
    while (numbered_attribute(gathering, "JOINTS", sets, 4).at &&
           numbered_attribute(gathering, "WEIGHTS", sets, 4).at)
        sets++;
    for (size_t set = 0; set < sets; set++) {
        Values joints = numbered_attribute(gathering, "JOINTS", set, 4),
               weights = numbered_attribute(gathering, "WEIGHTS", set, 4);
        fill_column(gathering, ARRAY_JOINTS, 4 * sets, 4 * set, joints);
        fill_column(gathering, ARRAY_WEIGHTS, 4 * sets, 4 * set, weights);
        for (size_t i = 0; i < 4 * gathering->packing.vertex_count; i++)
            if (weights.at[i] > 0 && joints.at[i] >= (float)needed)
                needed = (size_t)fminf(joints.at[i], 1e9F) + 1;
    }
    return needed;
}

static void gather_target(Gathering *gathering, const cJSON *target, uint32_t number) {
    static const struct {
        const char *name;
        MeshArray moved;
    } KINDS[MOVE_ARRAYS] = {
        {"POSITION", ARRAY_POINTS}, {"NORMAL", ARRAY_NORMALS}, {"TANGENT", ARRAY_TANGENTS}};
    Packing *packing = &gathering->packing;
    for (size_t i = 0; i < MOVE_ARRAYS; i++) {
        const cJSON *accessor = FIELD(target, KINDS[i].name);
        if (!cJSON_IsNumber(accessor) || !packing->streams[KINDS[i].moved].first) continue;
        size_t length = read_moves(gathering->gltf, accessor, number, packing->vertex_count,
                                   &packing->moves[i]);
        check_length(gathering, length, KINDS[i].name);
    }
    if (FIELD(target, "COLOR_0") || FIELD(target, "TEXCOORD_0"))
        leave_out(gathering->gltf->reader, "morphs of colours and uvs");
}

static void gather_targets(Gathering *gathering) {
    uint32_t number = 0;
    EACH(target, FIELD(gathering->primitive, "targets")) gather_target(gathering, target, number++);
}

static Digest digest_point(Digest start, const float *p) {
    const float without_minus_zero[] = {p[0] + 0.0F, p[1] + 0.0F, p[2] + 0.0F};
    return digest_bytes(start, without_minus_zero, sizeof without_minus_zero);
}

/* In a closed mesh each edge is run once each way, so the digests of the two ways cancel. */
static bool is_open(const Packing *packing) {
    const float *points = packing->streams[ARRAY_POINTS].first;
    Digest sum = 0;
    for (size_t i = 0; i < packing->corner_count; i++) {
        const float *a = points + 3 * (size_t)packing->corners[i],
                    *b = points + 3 * (size_t)packing->corners[i - i % 3 + (i + 1) % 3];
        sum += digest_point(digest_point(0, a), b) - digest_point(digest_point(0, b), a);
    }
    return sum != 0;
}

static SentMesh gather_and_send(Gathering *gathering, const Form *form) {
    Packing *packing = &gathering->packing;
    Stream *streams = packing->streams;
    Reader *reader = gathering->gltf->reader;
    streams[ARRAY_NORMALS] = stream_of(attribute_of(gathering, "NORMAL", 3));
    if (streams[ARRAY_NORMALS].first && form->material.needs_tangents)
        streams[ARRAY_TANGENTS] = stream_of(
            spare_attribute(gathering, FIELD(gathering->attributes, "TANGENT"), 4, "tangents"));
    gather_uvs(gathering, &form->material);
    if (reader->wants_materials) gather_colors(gathering, &form->material);
    if (form->is_morphed) gather_targets(gathering);
    SentMesh sent = {.faces = packing->face_count,
                     .joints = form->is_skinned ? gather_influences(gathering) : 0,
                     .has_vertex_alpha = streams[ARRAY_ALPHAS].first != NULL};
    sent.number = send_packed(reader, packing);
    sent.is_open = form->material.is_thin_if_open && is_open(packing);
    for (int i = ARRAY_JOINTS; i <= ARRAY_WEIGHTS; i++) free(streams[i].first);
    for (int i = 0; i < MOVE_ARRAYS; i++) free(packing->moves[i].items);
    return sent;
}

/* Beside faces, points are markers that a viewer draws a pixel wide. */
static bool has_only_points(const Gltf *gltf) {
    EACH(mesh, FIELD(gltf->root, "meshes"))
        EACH(primitive, FIELD(mesh, "primitives"))
            if (number_in(primitive, "mode", MODE_TRIANGLES) >= MODE_TRIANGLES) return false;
    return true;
}

static SentMesh send_points(Gltf *gltf, const cJSON *primitive, const Form *form) {
    const cJSON *attributes = FIELD(primitive, "attributes");
    if (extension_in(primitive, "KHR_draco_mesh_compression"))
        give_up(gltf->reader, "its points are compressed by Draco: save it without that");
    Values points = read_values(gltf, FIELD(attributes, "POSITION"), 3);
    Gathering gathering = {
        gltf,
        primitive,
        attributes,
        {.vertex_count = points.count, .streams[ARRAY_POINTS] = stream_of(points)}};
    if (gltf->reader->wants_materials) gather_colors(&gathering, &form->material);
    return (SentMesh){.number = points.count ? send_cloud(gltf->reader, &gathering.packing) : 0};
}

static SentMesh send_primitive(Gltf *gltf, const cJSON *primitive, const Form *form) {
    const cJSON *attributes = FIELD(primitive, "attributes");
    double mode = number_in(primitive, "mode", MODE_TRIANGLES);
    if (!FIELD(attributes, "POSITION")) return (SentMesh){0};
    if (mode == MODE_POINTS && has_only_points(gltf)) return send_points(gltf, primitive, form);
    if (mode != MODE_TRIANGLES && mode != MODE_STRIP && mode != MODE_FAN) {
        leave_out(gltf->reader, "%s", mode == MODE_POINTS ? "points" : "lines");
        return (SentMesh){0};
    }
    const cJSON *positions = item_at(gltf, ACCESSORS, FIELD(attributes, "POSITION"))->json;
    check_count(gltf->reader, (double)size_in(gltf, positions, "count"), "vertices",
                RT_MAX_MESH_SIZE);
    List corners = read_triangles(gltf, primitive, mode);
    size_t faces = corners.count / 3;
    check_count(gltf->reader, (double)(gltf->faces += faces), "faces or more", RT_MAX_MODEL_FACES);
    Values points = read_values(gltf, FIELD(attributes, "POSITION"), 3);
    Gathering gathering = {gltf,
                           primitive,
                           attributes,
                           {.vertex_count = points.count,
                            .face_count = faces,
                            .corner_count = 3 * faces,
                            .corners = corners.items,
                            .streams[ARRAY_POINTS] = stream_of(points)}};
    SentMesh sent = faces ? gather_and_send(&gathering, form) : (SentMesh){0};
    free(corners.items);
    return sent;
}

static SentMesh mesh_for(Gltf *gltf, const cJSON *primitive, const Form *form) {
    const MaterialNeeds *needs = &form->material;
    Digest key =
        DIGEST_NUMBERS((uintptr_t)primitive, (double)needs->uv_sets[0], (double)needs->uv_sets[1],
                       needs->uv_set_count == 2, needs->needs_tangents, needs->heeds_alpha,
                       needs->is_thin_if_open, form->is_skinned, form->is_morphed);
    uint64_t *number = entry(gltf->reader, &gltf->meshes, key);
    if (!*number) {
        SentMesh sent = send_primitive(gltf, primitive, form);
        *(SentMesh *)extend(gltf->reader, &gltf->sent, 1, sizeof sent) = sent;
        *number = gltf->sent.count;
        return sent;
    }
    SentMesh sent = ((SentMesh *)gltf->sent.items)[*number - 1];
    /* Each use of a mesh that bends is built by itself. */
    if (form->is_skinned || form->is_morphed) gltf->faces += sent.faces;
    check_count(gltf->reader, (double)gltf->faces, "faces or more", RT_MAX_MODEL_FACES);
    return sent;
}

/* What a node gives each of its parts. */
typedef struct {
    PartHead head;
    Form form;
    size_t joints;
    List instances, weights; /* of Transform and float */
} Use;

/* `choice` names the material. */
static Look look_of(Gltf *gltf, const Use *use, const cJSON *primitive, const cJSON *choice) {
    Item *material = item_if_any(gltf, MATERIALS, FIELD(choice, "material"));
    bool is_wanted = material && gltf->reader->wants_materials;
    Form form = use->form;
    if (is_wanted) form.material = material_needs(gltf, material);
    SentMesh mesh = mesh_for(gltf, primitive, &form);
    if (mesh.joints > use->joints)
        damaged(gltf, "a mesh has the joint %zu, but its skin has only %zu", mesh.joints - 1,
                use->joints);
    Look look = {.mesh = mesh.number};
    if (material) look.material_name = send_name(gltf->reader, text_in(material->json, "name"));
    if (is_wanted && mesh.number)
        look.material = send_gltf_material(gltf, material, mesh.has_vertex_alpha, mesh.is_open);
    return look;
}

static void send_gltf_part(Gltf *gltf, const Use *use, const cJSON *primitive) {
    Look look = look_of(gltf, use, primitive, primitive);
    if (!look.mesh) return;
    List looks = {0};
    *(Look *)extend(gltf->reader, &looks, 1, sizeof look) = look;
    EACH(mapping, FIELD(extension_in(primitive, "KHR_materials_variants"), "mappings")) {
        look = look_of(gltf, use, primitive, mapping);
        EACH(variant, FIELD(mapping, "variants")) {
            look.variant = 1 + (uint32_t)(item_at(gltf, VARIANTS, variant) - gltf->items[VARIANTS]);
            *(Look *)extend(gltf->reader, &looks, 1, sizeof look) = look;
        }
    }
    gltf->places += use->instances.count ? use->instances.count : 1;
    check_count(gltf->reader, (double)gltf->places, "uses of meshes or more", RT_MAX_MODEL_USES);
    send_part(gltf->reader, use->head, &looks, &use->instances, &use->weights);
    free(looks.items);
}

static RtVec3 vec3_at(Values values, size_t i, double fallback) {
    return values.at ? read_floats(values.at + 3 * i) : rt_splat(fallback);
}

static List read_instances(Gltf *gltf, const cJSON *node) {
    const cJSON *attributes = FIELD(extension_in(node, "EXT_mesh_gpu_instancing"), "attributes");
    const Values all[] = {read_values(gltf, FIELD(attributes, "TRANSLATION"), 3),
                          read_values(gltf, FIELD(attributes, "ROTATION"), 4),
                          read_values(gltf, FIELD(attributes, "SCALE"), 3)};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (all[i].at && count && all[i].count != count)
            damaged(gltf, "the attributes of a node's instances differ in length");
        if (all[i].at) count = all[i].count;
    }
    if (FIELD(attributes, "_COLOR_0")) leave_out(gltf->reader, "the colours of instances");
    check_count(gltf->reader, (double)count, "uses of meshes or more", RT_MAX_MODEL_USES);
    Transform *instances = zeros(gltf->reader, count, sizeof *instances);
    for (size_t i = 0; i < count; i++) {
        Steps steps = {vec3_at(all[0], i, 0), {0, 0, 0, 1}, vec3_at(all[2], i, 1)};
        for (size_t j = 0; all[1].at && j < 4; j++)
            steps.rotation[j] = (double)all[1].at[4 * i + j];
        instances[i] = transform_of_steps(&steps);
    }
    return (List){instances, count, 0};
}

/* Most morph targets have no weight unless they are animated, and are then not read. */
static void read_weights(Gltf *gltf, Use *use, const cJSON *node, const cJSON *mesh) {
    const cJSON *own = FIELD(node, "weights");
    EACH(item, own ? own : FIELD(mesh, "weights")) {
        float weight = cJSON_IsNumber(item) ? (float)fmax(fmin(item->valuedouble, 1e9), -1e9) : 0;
        *(float *)extend(gltf->reader, &use->weights, 1, sizeof weight) = weight;
        use->form.is_morphed |= weight != 0;
    }
}

void send_parts(Gltf *gltf, const Item *node) {
    const Item *mesh = item_if_any(gltf, MESHES, FIELD(node->json, "mesh"));
    if (!mesh) return;
    Item *skin = item_if_any(gltf, SKINS, FIELD(node->json, "skin"));
    const Node *made = node->made;
    const char *name = text_in(says(node->json, "name", "") ? mesh->json : node->json, "name");
    Use use = {.head = {.node = made->number, .name = send_name(gltf->reader, name)},
               .form = {.is_skinned = skin != NULL, .is_morphed = made->has_animated_weights},
               .instances = read_instances(gltf, node->json)};
    if (skin) {
        use.head.skin = send_gltf_skin(gltf, skin);
        use.joints = (size_t)cJSON_GetArraySize(FIELD(skin->json, "joints"));
    }
    read_weights(gltf, &use, node->json, mesh->json);
    EACH(primitive, FIELD(mesh->json, "primitives")) send_gltf_part(gltf, &use, primitive);
    free(use.instances.items);
    free(use.weights.items);
}
