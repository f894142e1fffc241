/* From a file to Assimp's scene, and from that to the message. */
#pragma once

#include "model/reader/reader.h"
#include <assimp/scene.h>

typedef struct aiScene AiScene;
typedef struct aiMesh AiMesh;
typedef struct aiMaterial AiMaterial;

static inline RtVec3 vec3_of(struct aiVector3D v) {
    return rt_vec3((double)v.x, (double)v.y, (double)v.z);
}

static inline struct aiVector3D floats_of(RtVec3 v) {
    return (struct aiVector3D){(float)v.x, (float)v.y, (float)v.z};
}

/* import.c. `name` tells the format. */
const AiScene *import_scene(Reader *reader, const char *name, Content file);

/* ply.c and 3mf.c, in place of Assimp's readers. */
const AiScene *read_ply(Reader *reader, Content content);
const AiScene *read_3mf(Reader *reader, Content file);

/* up.c. It changes the root's transform. */
void send_up(Reader *reader, const AiScene *scene);

/* omissions.c */
void leave_out_of_scene(Reader *reader, const AiScene *scene);

/* A mesh in a node. */
typedef struct {
    uint32_t node, mesh; /* the first is a number in the message, and the second Assimp's index */
    const char *name;
} MeshUse;

typedef struct {
    List uses;     /* of MeshUse */
    Table numbers; /* of each node, by its name */
} Tree;

/* nodes.c. Sends the nodes and the animations. */
Tree send_tree(Reader *reader, const AiScene *scene);
uint32_t node_named(const Tree *tree, const struct aiString *name); /* 0 if there is none */
Transform transform_of_matrix(const struct aiMatrix4x4 *m);

/* meshes.c */
void send_scene(Reader *reader, const AiScene *scene);

/* What a material of Assimp's means for the meshes that have it. */
typedef struct {
    bool is_known, has_textures;
    uint32_t material, uv_set;
    uint32_t material_name, part_name; /* the second only in an OBJ */
    uint32_t smoothing_group;          /* 0 for none */
} MaterialUse;

/* materials.c. Sends the material, if it is from the file and is wanted. */
MaterialUse use_assimp_material(Reader *reader, const AiScene *scene, const AiMaterial *material);

/* images.c. Whether the material has a texture of this type, whose image is there. */
bool read_texture(Reader *reader, const AiScene *scene, const AiMaterial *material, unsigned type,
                  MaterialUse *use, MaterialInput *input);

/* smoothing.c. Gives normals to the meshes that are in a smoothing group. Each has a use. */
void smooth_groups(Reader *reader, const AiScene *scene, const MaterialUse *uses);
