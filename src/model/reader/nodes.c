/* What Assimp's tree of nodes does to its meshes: it places them, or as a skeleton bends them. */
#include "model/reader/import.h"
#include <stdlib.h>

static Transform transform_of(const struct aiMatrix4x4 *m) {
    typedef struct aiVector3D Column;
    return (Transform){
        vec3_of((Column){m->a1, m->b1, m->c1}), vec3_of((Column){m->a2, m->b2, m->c2}),
        vec3_of((Column){m->a3, m->b3, m->c3}), vec3_of((Column){m->a4, m->b4, m->c4})};
}

typedef struct {
    Reader *reader;
    const AiScene *scene;
    List *places;
    List nodes;    /* of Transform */
    Table numbers; /* of each of those, from 1, by its name */
} Tree;

static void visit(Tree *tree, const struct aiNode *node, const Transform *outer) {
    Reader *reader = tree->reader;
    Transform own = transform_of(&node->mTransformation), place = transform_compose(outer, &own);
    *(Transform *)extend(reader, &tree->nodes, 1, sizeof place) = place;
    *entry(reader, &tree->numbers, digest_text(0, node->mName.data)) = tree->nodes.count;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= tree->scene->mNumMeshes)
            give_up(reader, "a node's mesh is not there");
        *(Transform *)extend(reader, &tree->places[node->mMeshes[i]], 1, sizeof place) = place;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) visit(tree, node->mChildren[i], &place);
}

/* Weighted sums over the bones that hold a vertex. */
typedef struct {
    RtVec3 point, normal;
    double weight;
} BoneSum;

static void add_bone(const Tree *tree, const AiMesh *mesh, const struct aiBone *bone,
                     BoneSum *sums) {
    uint64_t number = table_find(&tree->numbers, digest_text(0, bone->mName.data));
    if (!number) return;
    Transform offset = transform_of(&bone->mOffsetMatrix);
    Transform pose = transform_compose((Transform *)tree->nodes.items + number - 1, &offset);
    Transform inverse = transform_inverse(&pose);
    for (unsigned i = 0; i < bone->mNumWeights; i++) {
        unsigned at = bone->mWeights[i].mVertexId;
        double weight = (double)bone->mWeights[i].mWeight;
        if (at >= mesh->mNumVertices || weight <= 0) continue;
        RtVec3 point = transform_point(&pose, vec3_of(mesh->mVertices[at])), normal = {0};
        if (mesh->mNormals)
            normal = rt_unit(transform_transposed(&inverse, vec3_of(mesh->mNormals[at])));
        sums[at] =
            (BoneSum){rt_add(sums[at].point, rt_scale(point, weight)),
                      rt_add(sums[at].normal, rt_scale(normal, weight)), sums[at].weight + weight};
    }
}

/* The bones put the mesh in the world, and its own node counts only for vertices that none holds.
 */
static void pose_mesh(const Tree *tree, AiMesh *mesh, List *places) {
    BoneSum *sums =
        must(tree->reader, allocate(mesh->mNumVertices, sizeof *sums, &tree->reader->error));
    Transform *place = places->items;
    for (unsigned i = 0; i < mesh->mNumBones; i++) add_bone(tree, mesh, mesh->mBones[i], sums);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        RtVec3 loose = transform_point(place, vec3_of(mesh->mVertices[i]));
        mesh->mVertices[i] =
            floats_of(sums[i].weight > 0 ? rt_scale(sums[i].point, 1 / sums[i].weight) : loose);
        if (mesh->mNormals) mesh->mNormals[i] = floats_of(sums[i].normal);
    }
    *place = transform_identity();
    free(sums);
}

static RtVec3 weighted_move(struct aiVector3D from, struct aiVector3D to, float weight) {
    return rt_scale(rt_sub(vec3_of(to), vec3_of(from)), (double)weight);
}

/* Each target is the whole mesh as it would be at a weight of 1. */
static void morph_mesh(AiMesh *mesh) {
    for (unsigned i = 0; mesh->mNumAnimMeshes && i < mesh->mNumVertices; i++) {
        RtVec3 point = vec3_of(mesh->mVertices[i]), turn = {0};
        for (unsigned j = 0; j < mesh->mNumAnimMeshes; j++) {
            const struct aiAnimMesh *target = mesh->mAnimMeshes[j];
            if (target->mVertices)
                point = rt_add(point, weighted_move(mesh->mVertices[i], target->mVertices[i],
                                                    target->mWeight));
            if (target->mNormals && mesh->mNormals)
                turn = rt_add(
                    turn, weighted_move(mesh->mNormals[i], target->mNormals[i], target->mWeight));
        }
        mesh->mVertices[i] = floats_of(point);
        if (mesh->mNormals) mesh->mNormals[i] = floats_of(rt_add(vec3_of(mesh->mNormals[i]), turn));
    }
}

List *find_places(Reader *reader, const AiScene *scene) {
    Tree tree = {.reader = reader,
                 .scene = scene,
                 .places = must(reader, allocate(scene->mNumMeshes, sizeof(List), &reader->error))};
    Transform identity = transform_identity();
    if (scene->mRootNode) visit(&tree, scene->mRootNode, &identity);
    /* In the other formats, Assimp's weights are not those at rest. */
    for (unsigned i = 0; reader->format == FORMAT_GLTF && i < scene->mNumMeshes; i++)
        morph_mesh(scene->mMeshes[i]);
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        if (scene->mMeshes[i]->mNumBones && tree.places[i].count == 1)
            pose_mesh(&tree, scene->mMeshes[i], &tree.places[i]);
    free(tree.nodes.items);
    free(tree.numbers.entries);
    return tree.places;
}
