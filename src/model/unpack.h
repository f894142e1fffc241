/* The side of rt_model that makes a shape of the message. */
#pragma once

#include "base/list.h"
#include "image/bytes.h"
#include "model/message.h"
#include "rtlua/model.h"

/* It is decoded when a mesh first needs it. */
typedef struct {
    const char *path; /* or NULL, if it is embedded */
    Bytes bytes;
    bool is_tried;
    RtTexture *texture;
} MessageImage;

typedef struct {
    const MaterialRecord *record;
    RtMaterial *material; /* likewise */
} MessageMaterial;

typedef struct {
    const char *path;
    const RtModelOptions *options;
    Transform upright;
    List images, materials, shapes; /* of MessageImage, MessageMaterial and RtShape * */
    size_t bytes;
    bool ignores_profiles;
    bool lacks_memory; /* for a texture */
    RtError *error;
} Unpacking;

static inline bool bad_message(const Unpacking *unpacking) {
    return FAIL(unpacking->error, "it is damaged: the reader made no sense of it");
}

/* model.c */
void warn_of(const Unpacking *unpacking, const char *problem);

/* unpack_material.c. `material` stays the unpacking's, and is NULL for the number 0. `size` is of
 * the mesh that is to have it. */
bool unpack_material(Unpacking *unpacking, uint32_t number, double size, RtMaterial **material);

/* unpack_mesh.c. Adds a shape for each place of the mesh. */
bool unpack_mesh(Unpacking *unpacking, const MeshHead *head, const Bytes arrays[MESH_ARRAYS]);
