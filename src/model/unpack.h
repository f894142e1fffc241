/* The side of rt_model that makes shapes and materials of the message. */
#pragma once

#include "model/file.h"

/* It is decoded when a material first needs it. */
typedef struct {
    const char *path; /* or NULL, if it is embedded */
    Bytes bytes;
    bool is_tried;
    RtTexture *texture;
} MessageImage;

/* A mesh in its own coordinates, for the places that share it. */
typedef struct {
    size_t uses;
    RtShape *shape;
} SharedMesh;

typedef struct {
    const ModelFile *file;
    size_t bytes; /* roughly, of what has been made */
    RtError *error;

    /* Only while the file is loaded. After that, all its materials have been made. */
    const char *path;
    const RtModelOptions *options;
    List images;        /* of MessageImage */
    SharedMesh *shared; /* by number */
    bool lacks_memory;  /* for a texture */
} Unpacking;

/* model.c */
void warn_of(const Unpacking *unpacking, const char *problem);

/* unpack_material.c. `material` stays the file's, and is NULL for the number 0. `size` is of the
 * mesh that is to have it. */
bool unpack_material(Unpacking *unpacking, uint32_t number, double size, RtMaterial **material);

/* unpack_mesh.c. `mesh` is its record, and `arrays` are its own or those of a bent copy. A mirror
 * image keeps its outside out, and so does a mesh that its joints have mirrored. */
RtShape *build_mesh(Unpacking *unpacking, const Look *look, const Bytes arrays[MESH_ARRAYS],
                    const Transform *place, bool is_mirrored);

/* bend.c. Whether a part has a skin or morph targets, and whether the animation changes those. */
bool may_bend(const ModelFile *file, size_t part, const Look *look);
bool is_bent_by(const ModelFile *file, size_t part, const Look *look, const Pose *pose);

/* Replaces the points, normals and tangents among `arrays` with copies as the pose has them.
 * Returns the block that holds those, which goes back through free(). */
void *bend_part(const ModelFile *file, size_t part, const Pose *pose, Bytes arrays[MESH_ARRAYS],
                RtError *error);

/* unpack_part.c. An empty group if it has shrunk away. */
RtShape *build_part(Unpacking *unpacking, size_t part, const Look *look, const Pose *pose);

/* The same from the part at rest, as far as that can serve. `moves` is set if the animation has any
 * effect on it. */
RtShape *pose_part(Unpacking *unpacking, size_t part, const Look *look, const Pose *pose,
                   bool *moves);

/* parts.c. All parts at rest. It takes a reference to the file. */
RtShape *model_at_rest(ModelFile *file, RtError *error);
