/* What a model's file has beside its parts. */
#include "math/angle.h"
#include "model/loaded.h"
#include <stdlib.h>

bool rt_model_contents(const RtShape *model, RtModelContents *contents, RtError *error) {
    const Loaded *loaded = loaded_in(model, error);
    if (!loaded) return false;
    const ModelFile *file = loaded->file;
    *contents = (RtModelContents){loaded->count,
                                  count_of(file, RECORD_ANIMATION),
                                  count_of(file, RECORD_VARIANT),
                                  count_of(file, RECORD_CAMERA),
                                  count_of(file, RECORD_LIGHT),
                                  loaded->pose};
    return true;
}

/* NULL unless the model has a record of this number. */
static const ModelFile *file_with(const RtShape *model, RecordKind kind, size_t number) {
    const Loaded *loaded = loaded_in(model, &(RtError){{0}});
    return loaded && number > 0 && number <= count_of(loaded->file, kind) ? loaded->file : NULL;
}

const char *rt_model_animation(const RtShape *model, size_t number, double *duration) {
    const ModelFile *file = file_with(model, RECORD_ANIMATION, number);
    if (file && duration) *duration = duration_of(file, number);
    return file ? name_of(file, RECORD_ANIMATION, number) : NULL;
}

const char *rt_model_variant(const RtShape *model, size_t number) {
    const ModelFile *file = file_with(model, RECORD_VARIANT, number);
    return file ? name_of(file, RECORD_VARIANT, number) : NULL;
}

static bool pose_of(const Loaded *loaded, Pose *pose, RtError *error) {
    return loaded &&
           find_pose(loaded->file, loaded->pose.animation, loaded->pose.time, pose, error);
}

/* The scale of a camera's or a light's node does not count. */
static Transform frame_of(const Loaded *loaded, const Pose *pose, size_t node) {
    Transform t = transform_compose(&loaded->file->upright, &pose->nodes[node].world);
    return (Transform){rt_unit(t.x), rt_unit(t.y), rt_unit(t.z), t.offset};
}

static RtCamera camera_at(const RtShape *model, const CameraRecord *record, Transform frame) {
    Transform outer = transform_identity();
    for (; model->form > FORM_MODEL; model = ((const Wrapper *)model)->inner)
        if (model->form == FORM_TRANSFORMED)
            outer = transform_compose(&outer, &((const Transformed *)model)->transform);
    frame = transform_compose(&outer, &frame);
    RtCamera camera = rt_camera_default();
    camera.lookfrom = frame.offset;
    camera.lookat = rt_sub(frame.offset, frame.z);
    camera.vup = frame.y;
    camera.view = record->is_ortho ? RT_VIEW_ORTHO : RT_VIEW_VFOV;
    camera.span = record->span * (record->is_ortho ? rt_length(frame.y) : 1);
    return camera;
}

bool rt_model_cameras(const RtShape *model, RtCamera *cameras, RtError *error) {
    const Loaded *loaded = loaded_in(model, error);
    Pose pose;
    if (!pose_of(loaded, &pose, error)) return false;
    bool ok = true;
    for (size_t i = 0; ok && i < count_of(loaded->file, RECORD_CAMERA); i++) {
        const CameraRecord *record = head_of(loaded->file, RECORD_CAMERA, i + 1);
        cameras[i] = camera_at(model, record, frame_of(loaded, &pose, record->node));
        ok = rt_camera_check(&cameras[i], error);
    }
    free(pose.nodes);
    return ok;
}

static RtShape *lamp_at(const LightRecord *light, Transform frame, RtError *error) {
    RtVec3 color = rt_max(light->color, rt_splat(0));
    if (light->kind == LIGHT_SUN) return rt_sun(frame.z, color, 0, error);
    if (light->kind == LIGHT_POINT) return rt_point_light(frame.offset, color, 0, error);
    double outer = fmin(fmax(light->outer, 0), M_PI),
           blend = fmin(fmax(1 - light->inner / outer, 0), 1);
    return rt_spot_light(frame.offset, rt_sub(frame.offset, frame.z), color,
                         fmin(2 * outer / radians(1), 360), blend, error);
}

RtShape *rt_model_light(const RtShape *model, size_t index, RtError *error) {
    const Loaded *loaded = loaded_in(model, error);
    if (loaded && !file_with(model, RECORD_LIGHT, index + 1)) {
        error_set(error, "the model has only %zu lights", count_of(loaded->file, RECORD_LIGHT));
        return NULL;
    }
    Pose pose;
    if (!pose_of(loaded, &pose, error)) return NULL;
    const LightRecord *light = head_of(loaded->file, RECORD_LIGHT, index + 1);
    RtShape *lamp = lamp_at(light, frame_of(loaded, &pose, light->node), error);
    free(pose.nodes);
    return wrapped_like(model, lamp, error);
}
