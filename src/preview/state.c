/* The session as JSON, for the page. */
#include "preview/replies.h"
#include <cjson/cJSON.h>
#include <string.h>

static Body body_of(cJSON *json) {
    char *text = cJSON_PrintUnformatted(json);
    cJSON_Delete(json);
    return (Body){text, text ? strlen(text) : 0};
}

static void add_vector(cJSON *json, const char *name, RtVec3 v) {
    cJSON_AddItemToObject(json, name, cJSON_CreateDoubleArray((double[]){v.x, v.y, v.z}, 3));
}

static void add_camera(cJSON *json, const RtCamera *camera) {
    static const char *const views[] = {"vfov", "hfov", "fov", "ortho", "panorama"};
    add_vector(json, "lookfrom", camera->lookfrom);
    add_vector(json, "lookat", camera->lookat);
    add_vector(json, "vup", camera->vup);
    cJSON_AddStringToObject(json, "view", views[camera->view]);
    cJSON_AddNumberToObject(json, "span", camera->span);
    cJSON_AddNumberToObject(json, "defocus_angle", camera->defocus_angle);
    cJSON_AddNumberToObject(json, "focus_dist", camera->focus_dist);
    cJSON_AddItemToObject(json, "shift", cJSON_CreateDoubleArray(camera->shift, 2));
    cJSON_AddNumberToObject(json, "pixel_aspect",
                            camera->pixel_aspect > 0 ? camera->pixel_aspect : 1);
}

static void add_passes(cJSON *list) {
    static const RtPassInfo light = {.title = "Light", .channels = "RGBA"};
    static const char *const values[] = {"amounts", "vectors", "ids"};
    for (int pass = THE_PICTURE; pass < RT_PASSES; pass++) {
        const RtPassInfo *info = pass == THE_PICTURE ? &light : &RT_PASS_INFO[pass];
        cJSON *json = cJSON_CreateObject();
        cJSON_AddStringToObject(json, "name", pass_name(pass));
        cJSON_AddStringToObject(json, "title", info->title);
        cJSON_AddStringToObject(json, "channels", info->channels);
        cJSON_AddStringToObject(json, "values", values[info->values]);
        if (!cJSON_AddItemToArray(list, json)) cJSON_Delete(json);
    }
}

static void add_picture(cJSON *json, const Session *session) {
    const Status *status = &session->status;
    const Controls *controls = &session->controls;
    cJSON_AddNumberToObject(json, "number", session->pictures);
    cJSON_AddBoolToObject(json, "fresh", session->is_fresh);
    cJSON_AddNumberToObject(json, "frame", status->frame);
    cJSON_AddStringToObject(json, "pass", pass_name(status->pass));
    cJSON_AddNumberToObject(json, "width", status->width);
    cJSON_AddNumberToObject(json, "height", status->height);
    cJSON_AddBoolToObject(json, "coarse",
                          status->columns < status->width || status->rows < status->height);
    cJSON_AddNumberToObject(json, "samples", floor(status->samples));
    cJSON_AddBoolToObject(json, "done", status->is_done);
    cJSON_AddBoolToObject(json, "denoise", status->wants_denoising);
    cJSON_AddBoolToObject(json, "denoised", status->is_denoised);
    cJSON_AddNumberToObject(json, "exposure",
                            session->has_exposure ? session->exposure : status->display.exposure);
    cJSON_AddBoolToObject(json, "exposed", session->has_exposure);
    cJSON_AddStringToObject(json, "remark", status->remark.message);
    cJSON_AddBoolToObject(json, "moved", controls->is_moved);
    if (status->frame > 0)
        add_camera(cJSON_AddObjectToObject(json, "camera"),
                   controls->is_moved ? &controls->camera : &status->camera);
}

Body state_json(const Session *session) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "version", session->version);
    cJSON_AddStringToObject(json, "name", session->options->name);
    cJSON_AddNumberToObject(json, "run", session->runs);
    cJSON_AddBoolToObject(json, "running", session->is_running);
    cJSON_AddStringToObject(json, "problem", session->problem.message);
    cJSON_AddStringToObject(json, "log", session->log.text);
    cJSON_AddNumberToObject(json, "frames", session->frames);
    cJSON_AddNumberToObject(json, "frame", session->controls.frame);
    add_passes(cJSON_AddArrayToObject(json, "passes"));
    if (session->picture) add_picture(cJSON_AddObjectToObject(json, "picture"), session);
    return body_of(json);
}

/* JSON has no infinity, so the depth of a miss is null. */
Body value_json(const Session *session, int x, int y) {
    RtPixel pixel = picture_pixel(session, x, y);
    return body_of(cJSON_CreateFloatArray((float[]){pixel.r, pixel.g, pixel.b, pixel.a}, 4));
}
