/* Sends Assimp's meshes, and a part for each use that the tree of nodes makes of them. */
#include "model/reader/import.h"
#include "model/reader/packing.h"
#include "rtlua/model.h"
#include <stdlib.h>

/* What has been sent of a mesh. */
typedef struct {
    bool is_used;
    uint32_t number, skin; /* the first is 0 if it has no faces */
} SentMesh;

/* Points and lines have no area, and are left out. The lists are of uint32_t. */
static void list_faces(Reader *reader, const AiMesh *mesh, List *sizes, List *corners) {
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        uint32_t size = face->mNumIndices;
        if (size < 3) {
            leave_out(reader, "%s", size == 2 ? "lines" : "points");
            continue;
        }
        *(uint32_t *)extend(reader, sizes, 1, sizeof size) = size;
        memcpy(extend(reader, corners, size, sizeof size), face->mIndices, size * sizeof size);
    }
}

/* Colours that are all white only pad a file in which other meshes have some. */
static bool has_colors(const Reader *reader, const AiMesh *mesh) {
    if (!mesh->mColors[0] || !reader->wants_materials) return false;
    for (const struct aiColor4D *c = mesh->mColors[0]; c < mesh->mColors[0] + mesh->mNumVertices;
         c++)
        if (c->r != 1 || c->g != 1 || c->b != 1) return true;
    return reader->format != FORMAT_OBJ;
}

/* Assimp lists the vertices of each bone. This gives each vertex its bones, as far as there is
 * room, and returns the most that any has. */
static size_t turn_weights_over(Reader *reader, const Tree *tree, const AiMesh *mesh,
                                Stream *joints, Stream *weights) {
    size_t *counts = zeros(reader, mesh->mNumVertices, sizeof *counts), most = 0;
    for (unsigned joint = 0; joint < mesh->mNumBones; joint++) {
        const struct aiBone *bone = mesh->mBones[joint];
        for (unsigned i = 0, count = node_named(tree, &bone->mName) ? bone->mNumWeights : 0;
             i < count; i++) {
            struct aiVertexWeight hold = bone->mWeights[i];
            if (hold.mVertexId >= mesh->mNumVertices || !(hold.mWeight > 0)) continue;
            size_t column = counts[hold.mVertexId]++, at = hold.mVertexId * joints->width + column;
            if (column >= most) most = column + 1;
            if (column >= joints->width) continue;
            joints->first[at] = (float)joint;
            weights->first[at] = hold.mWeight;
        }
    }
    free(counts);
    return most;
}

static uint32_t send_skin(Reader *reader, const Tree *tree, const AiMesh *mesh, Stream *streams) {
    Stream *joints = &streams[ARRAY_JOINTS], *weights = &streams[ARRAY_WEIGHTS];
    size_t width = turn_weights_over(reader, tree, mesh, joints, weights);
    *joints =
        (Stream){zeros(reader, mesh->mNumVertices, width * sizeof(float)), width, width, false};
    *weights =
        (Stream){zeros(reader, mesh->mNumVertices, width * sizeof(float)), width, width, false};
    turn_weights_over(reader, tree, mesh, joints, weights);
    Joint *skin = zeros(reader, mesh->mNumBones, sizeof *skin);
    for (unsigned i = 0; i < mesh->mNumBones; i++)
        skin[i] = (Joint){node_named(tree, &mesh->mBones[i]->mName),
                          transform_of_matrix(&mesh->mBones[i]->mOffsetMatrix)};
    uint32_t number = send_record(reader, RECORD_SKIN, skin, mesh->mNumBones * sizeof *skin);
    free(skin);
    return number;
}

/* Returns the number of its faces. An STL's normals are of its faces. */
static size_t send_mesh(Reader *reader, const Tree *tree, const AiMesh *mesh,
                        const MaterialUse *use, SentMesh *sent) {
    List sizes = {0}, corners = {0};
    list_faces(reader, mesh, &sizes, &corners);
    if (sizes.count == 0) return 0;
    struct aiVector3D *uvs = mesh->mTextureCoords[use->uv_set];
    Packing packing = {mesh->mNumVertices, sizes.count,   corners.count,
                       sizes.items,        corners.items, .srgb_colors = true};
    Stream *streams = packing.streams;
    streams[ARRAY_POINTS] = (Stream){(float *)mesh->mVertices, 3, 3, false};
    streams[ARRAY_UVS] = (Stream){(float *)(uvs ? uvs : mesh->mTextureCoords[0]), 3, 2, false};
    if (reader->format != FORMAT_STL)
        streams[ARRAY_NORMALS] = (Stream){(float *)mesh->mNormals, 3, 3, false};
    if (has_colors(reader, mesh))
        streams[ARRAY_COLORS] = (Stream){(float *)mesh->mColors[0], 4, 3, false};
    if (mesh->mNumBones) sent->skin = send_skin(reader, tree, mesh, streams);
    sent->number = send_packed(reader, &packing);
    free(streams[ARRAY_JOINTS].first);
    free(streams[ARRAY_WEIGHTS].first);
    free(sizes.items);
    free(corners.items);
    return packing.face_count;
}

static bool has_faces_or_lines(const AiScene *scene) {
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        for (unsigned face = 0; face < scene->mMeshes[i]->mNumFaces; face++)
            if (scene->mMeshes[i]->mFaces[face].mNumIndices > 1) return true;
    return false;
}

static uint32_t send_vertices(Reader *reader, const AiMesh *mesh) {
    Packing packing = {mesh->mNumVertices,
                       .streams[ARRAY_POINTS] = {(float *)mesh->mVertices, 3, 3, false},
                       .srgb_colors = true};
    if (has_colors(reader, mesh))
        packing.streams[ARRAY_COLORS] = (Stream){(float *)mesh->mColors[0], 4, 3, false};
    return mesh->mNumVertices ? send_cloud(reader, &packing) : 0;
}

/* One for each mesh. Only the materials of those that are used are sent. */
static MaterialUse *find_uses(Reader *reader, const AiScene *scene, const SentMesh *meshes) {
    if (reader->format == FORMAT_OBJ) {
        if (reader->runs.count != scene->mNumMeshes) give_up(reader, "some faces have no vertices");
        return reader->runs.items;
    }
    MaterialUse *known = zeros(reader, scene->mNumMaterials, sizeof *known);
    MaterialUse *uses = zeros(reader, scene->mNumMeshes, sizeof *uses);
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        unsigned material = scene->mMeshes[i]->mMaterialIndex;
        if (material >= scene->mNumMaterials) give_up(reader, "a mesh's material is not there");
        if (meshes[i].is_used && !known[material].is_known)
            known[material] = use_assimp_material(reader, scene, scene->mMaterials[material]);
        uses[i] = known[material];
    }
    free(known);
    return uses;
}

/* Assimp puts the names that it makes up in angle brackets. */
static void send_use(Reader *reader, const MeshUse *use, SentMesh mesh, const MaterialUse *paint) {
    PartHead head = {use->node, paint->part_name, mesh.skin};
    if (reader->format != FORMAT_OBJ && use->name[0] != '<')
        head.name = send_name(reader, use->name);
    Look look = {
        .mesh = mesh.number, .material = paint->material, .material_name = paint->material_name};
    if (mesh.number) send_part(reader, head, &(List){&look, 1, 0}, &(List){0}, &(List){0});
}

void send_scene(Reader *reader, const AiScene *scene) {
    Tree tree = send_tree(reader, scene);
    const MeshUse *used = tree.uses.items;
    SentMesh *meshes = zeros(reader, scene->mNumMeshes, sizeof *meshes);
    for (size_t i = 0; i < tree.uses.count; i++) {
        if (used[i].mesh >= scene->mNumMeshes) give_up(reader, "a node's mesh is not there");
        meshes[used[i].mesh].is_used = true;
    }
    MaterialUse *uses = find_uses(reader, scene, meshes);
    smooth_groups(reader, scene, uses);
    size_t faces = 0;
    bool is_cloud = !has_faces_or_lines(scene);
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        if (meshes[i].is_used && is_cloud)
            meshes[i].number = send_vertices(reader, scene->mMeshes[i]);
        else if (meshes[i].is_used)
            faces += send_mesh(reader, &tree, scene->mMeshes[i], &uses[i], &meshes[i]);
        check_count(reader, (double)faces, "faces or more", RT_MAX_MODEL_FACES);
    }
    for (size_t i = 0; i < tree.uses.count; i++)
        send_use(reader, &used[i], meshes[used[i].mesh], &uses[used[i].mesh]);
    free(meshes);
    free(uses);
}
