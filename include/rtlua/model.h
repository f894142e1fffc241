/* Shapes from 3D model files. */
#pragma once

#include "rtlua/linkage.h"
#include "rtlua/scene.h"

RT_BEGIN_API

#define RT_MAX_MODEL_BYTES 2000000000 /* in each of its files */
#define RT_MAX_MODEL_FACES 33000000

/* All zeros is the default. */
typedef struct {
    RtMaterial *material; /* in place of the file's, whose textures are then not read */
    RtVec3 up;            /* the file's direction that becomes +y */

    /* Told of each file that the model is read from or that is looked for in vain, even if the
     * model then fails to load. A path may come twice. */
    void (*on_file)(void *context, const char *path, bool found);

    /* Told of what the model has to do without, such as a texture that is missing. */
    void (*on_warning)(void *context, const char *message);
    void *context;
    RtTextureCache *textures; /* for those that it shares with other models; may be NULL */
} RtModelOptions;

/* Reads OBJ, PLY, STL, glTF, GLB and what else Assimp does. That happens in a child process, so a
 * damaged file is an error and no more. `*bytes`, unless that is NULL, is set to roughly the
 * shape's memory. */
RtShape *rt_model(const char *path, const RtModelOptions *options, size_t *bytes, RtError *error);

RT_END_API
