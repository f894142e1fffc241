#include "model/file.h"
#include <stdlib.h>

bool take_record(Bytes *message, uint64_t *kind, Bytes *content) {
    const RecordHead *head = (const RecordHead *)bytes_take(message, sizeof *head);
    if (!head) return false;
    *kind = head->kind;
    *content = (Bytes){bytes_take(message, head->size), head->size};
    return content->at && bytes_take(message, -head->size % RECORD_ALIGNMENT);
}

static bool may_refer(const ModelFile *file, RecordKind kind, uint64_t number) {
    return number <= count_of(file, kind);
}

static bool refers(const ModelFile *file, RecordKind kind, uint64_t number) {
    return number > 0 && may_refer(file, kind, number);
}

/* Each of these is for a record of the right size, before it is numbered. */

static bool is_material(const ModelFile *file, const Bytes *record) {
    (void)file;
    size_t head = offsetof(MaterialRecord, inputs);
    if (record->size < head) return false;
    uint64_t slots = 0;
    memcpy(&slots, record->at + offsetof(MaterialRecord, sent_slots), sizeof slots);
    return slots >> SLOTS == 0 &&
           record->size == head + (size_t)__builtin_popcountll(slots) * sizeof(MaterialInput);
}

static bool is_node(const ModelFile *file, const Bytes *record) {
    return may_refer(file, RECORD_NODE, ((const NodeRecord *)record->at)->parent);
}

static bool is_skin(const ModelFile *file, const Bytes *record) {
    for (size_t i = 0; i < record->size / sizeof(Joint); i++)
        if (!may_refer(file, RECORD_NODE, ((const Joint *)record->at)[i].node)) return false;
    return true;
}

static bool is_camera(const ModelFile *file, const Bytes *record) {
    return refers(file, RECORD_NODE, ((const CameraRecord *)record->at)->node);
}

static bool is_light(const ModelFile *file, const Bytes *record) {
    return refers(file, RECORD_NODE, ((const LightRecord *)record->at)->node);
}

static bool are_moves(Bytes array, size_t vertices) {
    for (size_t i = 0; i < array.size / sizeof(Move); i++)
        if (((const Move *)array.at)[i].vertex >= vertices) return false;
    return true;
}

static bool is_mesh(const ModelFile *file, const Bytes *record) {
    static const size_t WIDTHS[MESH_ARRAYS] = {
        [ARRAY_POINTS] = 3,     [ARRAY_NORMALS] = 3, [ARRAY_COLORS] = 3,  [ARRAY_UVS] = 2,
        [ARRAY_SECOND_UVS] = 2, [ARRAY_ALPHAS] = 1,  [ARRAY_TANGENTS] = 4};
    (void)file;
    const Bytes *arrays = record + 1;
    size_t vertices = floats_in(arrays[ARRAY_POINTS]) / 3, corners = 0;
    if (vertices == 0 || arrays[ARRAY_JOINTS].size != arrays[ARRAY_WEIGHTS].size) return false;
    for (int i = 0; i < MOVE_ARRAYS; i++)
        if (!are_moves(arrays[VERTEX_ARRAYS + i], vertices)) return false;
    for (MeshArray i = ARRAY_POINTS; i <= ARRAY_WEIGHTS; i++) {
        size_t width = WIDTHS[i] ? WIDTHS[i] : width_of(arrays, i);
        if (arrays[i].size && arrays[i].size != vertices * width * sizeof(float)) return false;
    }
    for (size_t i = 0; i < arrays[ARRAY_FACE_SIZES].size / sizeof(uint32_t); i++)
        corners += ((const uint32_t *)arrays[ARRAY_FACE_SIZES].at)[i];
    return corners * sizeof(uint32_t) == arrays[ARRAY_CORNERS].size;
}

static bool is_part(const ModelFile *file, const Bytes *record) {
    const PartHead *head = (const PartHead *)record->at;
    const Look *looks = (const Look *)record[1 + PART_LOOKS].at;
    size_t count = record[1 + PART_LOOKS].size / sizeof *looks;
    for (const Look *look = looks; look < looks + count; look++)
        if (!refers(file, RECORD_MESH, look->mesh) ||
            !may_refer(file, RECORD_MATERIAL, look->material) ||
            !may_refer(file, RECORD_NAME, look->material_name))
            return false;
    return count > 0 && refers(file, RECORD_NODE, head->node) &&
           may_refer(file, RECORD_NAME, head->name) && may_refer(file, RECORD_SKIN, head->skin);
}

static bool is_channel(const ModelFile *file, const Bytes *record) {
    const ChannelHead *head = (const ChannelHead *)record->at;
    return refers(file, RECORD_NODE, head->node) && head->property < PROPERTIES &&
           floats_in(record[1 + CHANNEL_TIMES]) > 0 &&
           channel_width(record) >= PROPERTY_WIDTHS[head->property];
}

static const struct {
    size_t size, arrays; /* a size of 0 allows any */
    bool (*holds)(const ModelFile *file, const Bytes *record);
} KINDS[RECORD_KINDS] = {
    [RECORD_UP] = {sizeof(RtVec3), 0, NULL},
    [RECORD_MATERIAL] = {0, 0, is_material},
    [RECORD_NODE] = {sizeof(NodeRecord), 0, is_node},
    [RECORD_SKIN] = {0, 0, is_skin},
    [RECORD_CAMERA] = {sizeof(CameraRecord), 0, is_camera},
    [RECORD_LIGHT] = {sizeof(LightRecord), 0, is_light},
    [RECORD_MESH] = {sizeof(MeshHead), MESH_ARRAYS, is_mesh},
    [RECORD_PART] = {sizeof(PartHead), PART_ARRAYS, is_part},
    [RECORD_CHANNEL] = {sizeof(ChannelHead), CHANNEL_ARRAYS, is_channel},
};

static bool bad_message(RtError *error) {
    return FAIL(error, "it is damaged: the reader made no sense of it");
}

static bool enter(ModelFile *file, uint64_t kind, Bytes head, Bytes *message, RtError *error) {
    if (kind >= RECORD_KINDS || (KINDS[kind].size && head.size != KINDS[kind].size))
        return bad_message(error);
    size_t at = file->contents.count;
    Bytes *record = list_extend(&file->contents, 1 + KINDS[kind].arrays, sizeof *record, error);
    if (!record) return false;
    *record = head;
    uint64_t next = 0;
    for (size_t i = 1; i <= KINDS[kind].arrays; i++)
        if (!take_record(message, &next, &record[i]) || next != RECORD_ARRAY)
            return bad_message(error);
    if (KINDS[kind].holds && !KINDS[kind].holds(file, record)) return bad_message(error);
    return list_add(&file->numbered[kind], &at, sizeof at, error);
}

bool file_index(ModelFile *file, Bytes message, RtError *error) {
    uint64_t kind = 0;
    for (Bytes content; take_record(&message, &kind, &content);)
        if (!enter(file, kind, content, &message, error)) return false;
    return true;
}

static void forget(ModelFile *file, RecordKind kind) {
    const size_t *places = file->numbered[kind].items;
    for (size_t i = 0; i < count_of(file, kind); i++)
        memset((Bytes *)file->contents.items + places[i], 0,
               (1 + KINDS[kind].arrays) * sizeof(Bytes));
}

static size_t padded(size_t size) { return size + -size % RECORD_ALIGNMENT; }

bool file_detach(ModelFile *file, RtError *error) {
    forget(file, RECORD_IMAGE_BYTES);
    forget(file, RECORD_MATERIAL);
    if (!count_of(file, RECORD_CHANNEL) && !count_of(file, RECORD_VARIANT))
        forget(file, RECORD_MESH);
    Bytes *contents = file->contents.items, *end = contents + file->contents.count;
    size_t size = 0;
    for (const Bytes *content = contents; content < end; content++) size += padded(content->size);
    uint8_t *to = file->kept = allocate(size, 1, error);
    for (Bytes *content = contents; to && content < end; to += padded(content++->size))
        content->at = content->size ? memcpy(to, content->at, content->size) : to;
    return file->kept != NULL;
}

void file_release(ModelFile *file) {
    if (!file || !references_drop(&file->references)) return;
    for (size_t i = 1; file->materials && i <= count_of(file, RECORD_MATERIAL); i++)
        rt_material_release(file->materials[i]);
    for (size_t i = 1; file->resting && i <= count_of(file, RECORD_PART); i++)
        rt_shape_release(file->resting[i]);
    rt_material_release(file->given);
    for (int kind = 0; kind < RECORD_KINDS; kind++) free(file->numbered[kind].items);
    free(file->contents.items);
    free(file->kept);
    free(file->materials);
    free(file->rest.nodes);
    free(file->resting);
    free(file);
}

const Look *look_of(const ModelFile *file, size_t part, size_t variant) {
    Bytes array = record_of(file, RECORD_PART, part)[1 + PART_LOOKS];
    const Look *looks = (const Look *)array.at;
    for (size_t i = 1; variant && i < array.size / sizeof *looks; i++)
        if (looks[i].variant == variant) return &looks[i];
    return looks;
}
