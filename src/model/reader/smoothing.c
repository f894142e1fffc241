/* Normals for an OBJ's smoothing groups. A group may span meshes, since Assimp makes one for each
 * run of faces, and every corner of a face there has a vertex of its own. */
#include "model/reader/import.h"
#include <stdlib.h>

typedef struct {
    Table numbers; /* of each sum, from 1, by its group and place */
    List sums;     /* of RtVec3 */
} Normals;

static RtVec3 *sum_at(Reader *reader, Normals *normals, uint32_t group, RtVec3 place) {
    place = rt_add(place, rt_splat(0)); /* -0 is 0 */
    uint64_t *number = entry(reader, &normals->numbers, digest_bytes(group, &place, sizeof place));
    if (!*number) {
        *(RtVec3 *)extend(reader, &normals->sums, 1, sizeof(RtVec3)) = rt_splat(0);
        *number = normals->sums.count;
    }
    return (RtVec3 *)normals->sums.items + *number - 1;
}

static RtVec3 corner_of(const AiMesh *mesh, const struct aiFace *face, unsigned i) {
    return vec3_of(mesh->mVertices[face->mIndices[i % face->mNumIndices]]);
}

/* A face counts at each corner by its angle there. */
static void add_face(Reader *reader, Normals *normals, uint32_t group, const AiMesh *mesh,
                     const struct aiFace *face) {
    RtVec3 normal = {0}, first = corner_of(mesh, face, 0);
    for (unsigned i = 2; i < face->mNumIndices; i++)
        normal = rt_add(normal, rt_cross(rt_sub(corner_of(mesh, face, i - 1), first),
                                         rt_sub(corner_of(mesh, face, i), first)));
    for (unsigned i = 1; i <= face->mNumIndices; i++) {
        RtVec3 here = corner_of(mesh, face, i), ahead = rt_sub(corner_of(mesh, face, i + 1), here),
               behind = rt_sub(corner_of(mesh, face, i - 1), here);
        double angle = atan2(rt_length(rt_cross(ahead, behind)), rt_dot(ahead, behind));
        RtVec3 *sum = sum_at(reader, normals, group, here);
        *sum = rt_add(*sum, rt_scale(rt_unit(normal), angle));
    }
}

static void write_normals(Reader *reader, Normals *normals, uint32_t group, AiMesh *mesh) {
    mesh->mNormals =
        must(reader, allocate(mesh->mNumVertices, sizeof *mesh->mNormals, &reader->error));
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        RtVec3 sum = *sum_at(reader, normals, group, vec3_of(mesh->mVertices[i]));
        mesh->mNormals[i] = floats_of(sum);
    }
}

void smooth_groups(Reader *reader, const AiScene *scene, const MaterialUse *uses) {
    Normals normals = {0};
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const AiMesh *mesh = scene->mMeshes[i];
        uint32_t group = uses[i].smoothing_group;
        for (unsigned face = 0; group && face < mesh->mNumFaces; face++)
            add_face(reader, &normals, group, mesh, &mesh->mFaces[face]);
    }
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        uint32_t group = uses[i].smoothing_group;
        if (group) write_normals(reader, &normals, group, scene->mMeshes[i]);
    }
    free(normals.numbers.entries);
    free(normals.sums.items);
}
