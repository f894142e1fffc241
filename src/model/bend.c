/* Morph targets, and then the skin. */
#include "math/floats.h"
#include "model/unpack.h"
#include <stdlib.h>

static const PartHead *part_head(const ModelFile *file, size_t part) {
    return head_of(file, RECORD_PART, part);
}

static bool has_targets(const ModelFile *file, const Look *look) {
    const Bytes *arrays = record_of(file, RECORD_MESH, look->mesh) + 1;
    return arrays[ARRAY_POINT_MOVES].size || arrays[ARRAY_NORMAL_MOVES].size ||
           arrays[ARRAY_TANGENT_MOVES].size;
}

bool may_bend(const ModelFile *file, size_t part, const Look *look) {
    return part_head(file, part)->skin || has_targets(file, look);
}

bool is_bent_by(const ModelFile *file, size_t part, const Look *look, const Pose *pose) {
    const PartHead *head = part_head(file, part);
    if (pose->nodes[head->node].weights && has_targets(file, look)) return true;
    if (!head->skin) return false;
    const Bytes *skin = record_of(file, RECORD_SKIN, head->skin);
    for (size_t i = 0; i < skin->size / sizeof(Joint); i++)
        if (pose->nodes[((const Joint *)skin->at)[i].node].is_moved) return true;
    return pose->nodes[head->node].is_moved;
}

/* The points, the normals or the tangents. */
typedef struct {
    float *at; /* NULL if it has none */
    size_t width;
} Vectors;

enum { POINTS, NORMALS, TANGENTS, KINDS };
static const MeshArray BENT[KINDS] = {ARRAY_POINTS, ARRAY_NORMALS, ARRAY_TANGENTS},
                       MOVES[KINDS] = {ARRAY_POINT_MOVES, ARRAY_NORMAL_MOVES, ARRAY_TANGENT_MOVES};

typedef struct {
    const Bytes *part; /* its record */
    const NodePose *node;
    const Pose *pose;
    const Bytes *arrays;
    size_t vertex_count;
    Vectors vectors[KINDS];
} Bending;

static float weight_of(const Bending *bending, size_t target) {
    const Bytes *channel = bending->node->weights, *resting = &bending->part[1 + PART_WEIGHTS];
    if (!channel) return target < floats_in(*resting) ? ((const float *)resting->at)[target] : 0;
    if (target >= channel_width(channel)) return 0;
    return (float)fmax(fmin(channel_value(channel, bending->pose->time, target), 1e9), -1e9);
}

static void morph(const Bending *bending, Vectors vectors, MeshArray array) {
    const Move *moves = (const Move *)bending->arrays[array].at;
    float weight = 0;
    for (size_t i = 0; i < bending->arrays[array].size / sizeof *moves; i++) {
        if (i == 0 || moves[i].target != moves[i - 1].target)
            weight = weight_of(bending, moves[i].target);
        for (size_t axis = 0; weight != 0 && axis < 3; axis++)
            vectors.at[moves[i].vertex * vectors.width + axis] += weight * moves[i].by[axis];
    }
}

/* What a joint does to the vertices that it holds. */
typedef struct {
    Transform forward, inverse;
} Grip;

static Grip grip_of(Transform forward) { return (Grip){forward, transform_inverse(&forward)}; }

static void add_pull(const Grip *grip, const RtVec3 from[KINDS], double weight,
                     RtVec3 sums[KINDS]) {
    const RtVec3 pulled[KINDS] = {transform_point(&grip->forward, from[POINTS]),
                                  rt_unit(transform_transposed(&grip->inverse, from[NORMALS])),
                                  transform_direction(&grip->forward, from[TANGENTS])};
    for (int kind = 0; kind < KINDS; kind++)
        if (kind == POINTS || rt_finite(pulled[kind]))
            sums[kind] = rt_add(sums[kind], rt_scale(pulled[kind], weight));
}

/* The grip after the last joint's is for a vertex that none holds. */
static void skin_vertex(const Bending *bending, size_t vertex, const Grip *grips, size_t count) {
    size_t width = width_of(bending->arrays, ARRAY_JOINTS);
    const float *joints = (const float *)bending->arrays[ARRAY_JOINTS].at + vertex * width,
                *weights = (const float *)bending->arrays[ARRAY_WEIGHTS].at + vertex * width;
    const Vectors *vectors = bending->vectors;
    RtVec3 from[KINDS] = {{0}}, sums[KINDS] = {{0}};
    for (int kind = 0; kind < KINDS; kind++)
        if (vectors[kind].at)
            from[kind] = read_floats(vectors[kind].at + vertex * vectors[kind].width);
    double total = 0;
    for (size_t i = 0; i < width; i++) {
        if (!(weights[i] > 0 && joints[i] >= 0 && (double)joints[i] < (double)count)) continue;
        add_pull(&grips[(size_t)joints[i]], from, (double)weights[i], sums);
        total += (double)weights[i];
    }
    if (total == 0) add_pull(&grips[count], from, total = 1, sums);
    sums[POINTS] = rt_scale(sums[POINTS], 1 / total);
    for (int kind = 0; kind < KINDS; kind++)
        if (vectors[kind].at)
            write_floats(vectors[kind].at + vertex * vectors[kind].width, sums[kind]);
}

/* The joints put the mesh in the world, and its own node counts only for vertices that none holds.
 */
static bool apply_skin(const Bending *bending, const Bytes *skin, RtError *error) {
    const Joint *joints = (const Joint *)skin->at;
    size_t count = skin->size / sizeof *joints;
    Grip *grips = allocate(count + 1, sizeof *grips, error);
    if (!grips) return false;
    for (size_t i = 0; i < count; i++)
        grips[i] = grip_of(transform_compose(&bending->pose->nodes[joints[i].node].world,
                                             &joints[i].inverse_bind));
    grips[count] = grip_of(bending->node->world);
    for (size_t i = 0; i < bending->vertex_count; i++) skin_vertex(bending, i, grips, count);
    free(grips);
    return true;
}

void *bend_part(const ModelFile *file, size_t part, const Pose *pose, Bytes arrays[MESH_ARRAYS],
                RtError *error) {
    const PartHead *head = part_head(file, part);
    Bending bending = {record_of(file, RECORD_PART, part), &pose->nodes[head->node], pose, arrays,
                       .vertex_count = floats_in(arrays[ARRAY_POINTS]) / 3};
    float *block = allocate(bending.vertex_count, (3 + 3 + 4) * sizeof *block, error),
          *next = block;
    for (int kind = 0; block && kind < KINDS; kind++) {
        Bytes *array = &arrays[BENT[kind]];
        if (!array->size) continue;
        bending.vectors[kind] = (Vectors){next, width_of(arrays, BENT[kind])};
        array->at = memcpy(next, array->at, array->size);
        next += floats_in(*array);
        morph(&bending, bending.vectors[kind], MOVES[kind]);
    }
    if (!block || !head->skin ||
        apply_skin(&bending, record_of(file, RECORD_SKIN, head->skin), error))
        return block;
    free(block);
    return NULL;
}
