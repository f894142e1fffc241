/* Shapes from 3D model files. */
#pragma once

#include "rtlua/camera.h"
#include "rtlua/linkage.h"
#include "rtlua/scene.h"

RT_BEGIN_API

#define RT_MAX_MODEL_BYTES 2000000000 /* in each of its files */
#define RT_MAX_MODEL_FACES 33000000
#define RT_MAX_MODEL_USES 4000000 /* of meshes, by nodes and their instances */

/* All zeros is the default. */
typedef struct {
    RtMaterial *material; /* in place of the file's, whose textures are then not read */
    RtVec3 up;            /* the file's direction that becomes +y; if 0, the one that it declares */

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

/* The rest take a model: a result of rt_model, rt_model_pose or rt_model_with, which may have been
 * transformed, moved, tagged, hidden or given a material since. What they return has been too. */

/* All zeros is the model at rest. Animations and variants are numbered from 1. */
typedef struct {
    size_t animation;
    double time; /* in seconds. Before its start and after its end, an animation stands still */
    size_t variant;
} RtPose;

typedef struct {
    size_t parts, animations, variants, cameras, lights;
    RtPose pose;
} RtModelContents;

/* False if the shape is no model. */
bool rt_model_contents(const RtShape *model, RtModelContents *contents, RtError *error);

/* Their names, or NULL if there is none of that number. `duration` may be NULL. A name may be
 * empty, and lasts as long as the model. */
const char *rt_model_animation(const RtShape *model, size_t number, double *duration);
const char *rt_model_variant(const RtShape *model, size_t number);

/* No file is read, and the parts that the animation leaves alone are shared. `bytes` is as above.
 */
RtShape *rt_model_pose(RtShape *model, const RtPose *pose, size_t *bytes, RtError *error);

/* A part is one mesh in one node. Parts and lights are counted from 0, in the file's order. */
typedef struct {
    const char *name, *material_name;
} RtPart;

bool rt_model_part(const RtShape *model, size_t index, RtPart *part, RtError *error);
RtMaterial *rt_model_part_material(const RtShape *model, size_t index, RtError *error);
RtShape *rt_model_part_shape(const RtShape *model, size_t index, RtError *error);

/* All zeros leaves the part as it is. */
typedef struct {
    RtMaterial *material;
    bool remove;
} RtPartChange;

/* There is a change for each part. */
RtShape *rt_model_with(RtShape *model, const RtPartChange *changes, RtError *error);

/* These are no part of the shape. `cameras` has room for them all. */
bool rt_model_cameras(const RtShape *model, RtCamera *cameras, RtError *error);
RtShape *rt_model_light(const RtShape *model, size_t index, RtError *error);

RT_END_API
