/* Assimp's tree of nodes, and the animations that move them. */
#include "model/reader/import.h"
#include "model/reader/packing.h"
#include <assimp/cimport.h>
#include <stdlib.h>

Transform transform_of_matrix(const struct aiMatrix4x4 *m) {
    typedef struct aiVector3D Column;
    return (Transform){
        vec3_of((Column){m->a1, m->b1, m->c1}), vec3_of((Column){m->a2, m->b2, m->c2}),
        vec3_of((Column){m->a3, m->b3, m->c3}), vec3_of((Column){m->a4, m->b4, m->c4})};
}

static Steps steps_of(const struct aiMatrix4x4 *matrix) {
    struct aiVector3D scale, translation;
    struct aiQuaternion q;
    aiDecomposeMatrix(matrix, &scale, &q, &translation);
    return (Steps){
        vec3_of(translation), {(double)q.x, (double)q.y, (double)q.z, (double)q.w}, vec3_of(scale)};
}

static void visit(Reader *reader, Tree *tree, const struct aiNode *node, uint32_t parent) {
    NodeRecord record = {.parent = parent,
                         .transform = transform_of_matrix(&node->mTransformation),
                         .steps = steps_of(&node->mTransformation)};
    uint32_t number = send_record(reader, RECORD_NODE, &record, sizeof record);
    *entry(reader, &tree->numbers, digest_text(0, node->mName.data)) = number;
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        *(MeshUse *)extend(reader, &tree->uses, 1, sizeof(MeshUse)) =
            (MeshUse){number, node->mMeshes[i], node->mName.data};
    for (unsigned i = 0; i < node->mNumChildren; i++)
        visit(reader, tree, node->mChildren[i], number);
}

uint32_t node_named(const Tree *tree, const struct aiString *name) {
    return (uint32_t)table_find(&tree->numbers, digest_text(0, name->data));
}

/* Keys on their way out. */
typedef struct {
    Reader *reader;
    double tick; /* in seconds */
    List times, values;
} Keys;

static void add_key(Keys *keys, double ticks, const float *value, size_t width) {
    *(float *)extend(keys->reader, &keys->times, 1, sizeof(float)) = (float)(ticks * keys->tick);
    memcpy(extend(keys->reader, &keys->values, width, sizeof *value), value, width * sizeof *value);
}

static void send_keys(Keys *keys, ChannelHead head, NodeProperty property) {
    head.property = property;
    if (keys->times.count)
        send_channel(keys->reader, head, keys->times.items, keys->times.count, keys->values.items,
                     keys->values.count);
    keys->times.count = keys->values.count = 0;
}

static void add_vectors(Keys *keys, const struct aiVectorKey *first, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        struct aiVector3D v = first[i].mValue;
        add_key(keys, first[i].mTime, (float[]){v.x, v.y, v.z}, 3);
    }
}

static void send_motion(Keys *keys, ChannelHead head, const struct aiNodeAnim *motion) {
    add_vectors(keys, motion->mPositionKeys, motion->mNumPositionKeys);
    send_keys(keys, head, PROPERTY_TRANSLATION);
    add_vectors(keys, motion->mScalingKeys, motion->mNumScalingKeys);
    send_keys(keys, head, PROPERTY_SCALE);
    for (unsigned i = 0; i < motion->mNumRotationKeys; i++) {
        struct aiQuaternion q = motion->mRotationKeys[i].mValue;
        add_key(keys, motion->mRotationKeys[i].mTime, (float[]){q.x, q.y, q.z, q.w}, 4);
    }
    send_keys(keys, head, PROPERTY_ROTATION);
}

static void send_animation(Reader *reader, const Tree *tree, const struct aiAnimation *animation) {
    enum { USUAL_TICKS_PER_SECOND = 25 };
    double rate = animation->mTicksPerSecond;
    Keys keys = {reader, .tick = 1 / (rate > 0 ? rate : USUAL_TICKS_PER_SECOND)};
    ChannelHead head = {.animation = send_string(reader, RECORD_ANIMATION, animation->mName.data),
                        .interpolation = INTERPOLATE_LINEAR};
    for (unsigned i = 0; i < animation->mNumChannels; i++) {
        head.node = node_named(tree, &animation->mChannels[i]->mNodeName);
        if (head.node) send_motion(&keys, head, animation->mChannels[i]);
    }
    if (animation->mNumMorphMeshChannels) leave_out(reader, "animated morph targets");
    free(keys.times.items);
    free(keys.values.items);
}

Tree send_tree(Reader *reader, const AiScene *scene) {
    Tree tree = {0};
    if (scene->mRootNode) visit(reader, &tree, scene->mRootNode, 0);
    for (unsigned i = 0; i < scene->mNumAnimations; i++)
        send_animation(reader, &tree, scene->mAnimations[i]);
    return tree;
}
