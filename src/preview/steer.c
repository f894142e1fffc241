/* The viewer's choices, as the page sends them to /set. */
#include "preview/replies.h"
#include <stdlib.h>
#include <string.h>

/* Exactly `count` finite numbers, with commas between them. */
static bool read_numbers(const char *text, double *numbers, int count, RtError *error) {
    for (int i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = strtod(text, &end);
        if (end == text || !isfinite(numbers[i]) || *end != (i + 1 < count ? ',' : '\0'))
            return FAIL(error, "%d finite numbers are needed, with commas between them", count);
        text = end + 1;
    }
    return true;
}

static bool read_number(const char *name, const char *text, double low, double high, double *number,
                        RtError *error) {
    return read_numbers(text, number, 1, error) && check_range(name, *number, low, high, error);
}

/* lookfrom, lookat, vup, span, defocus_angle and focus_dist. The rest is the script's. */
static bool set_camera(Session *session, const char *text, RtError *error) {
    double n[12];
    if (strcmp(text, "script") == 0) {
        session->controls.is_moved = false;
        return true;
    }
    if (!session->picture || session->status.frame == 0)
        return FAIL(error, "there is no camera to move");
    if (!read_numbers(text, n, 12, error)) return false;
    RtCamera camera = session->status.camera;
    camera.lookfrom = rt_vec3(n[0], n[1], n[2]);
    camera.lookat = rt_vec3(n[3], n[4], n[5]);
    camera.vup = rt_vec3(n[6], n[7], n[8]);
    camera.span = n[9];
    camera.defocus_angle = n[10];
    camera.focus_dist = n[11];
    if (!rt_camera_check(&camera, error)) return false;
    session->controls.camera = camera;
    session->controls.is_moved = true;
    return true;
}

static bool set_focus(Controls *controls, const char *text, RtError *error) {
    double at[2];
    if (!read_numbers(text, at, 2, error) ||
        !check_range("x", at[0], 0, RT_MAX_IMAGE_SIDE, error) ||
        !check_range("y", at[1], 0, RT_MAX_IMAGE_SIDE, error))
        return false;
    controls->wants_focus = true;
    controls->focus_x = (int)at[0];
    controls->focus_y = (int)at[1];
    return true;
}

static bool set_pass(Controls *controls, const char *name, RtError *error) {
    for (int pass = THE_PICTURE; pass < RT_PASSES; pass++)
        if (strcmp(name, pass_name(pass)) == 0) {
            controls->pass = pass;
            return true;
        }
    return FAIL(error, "there is no such pass");
}

/* These need the frame to be traced again. */
static bool set_control(Session *session, const char *name, const char *value, RtError *error) {
    double number = 0;
    if (strcmp(name, "camera") == 0) return set_camera(session, value, error);
    if (strcmp(name, "focus") == 0) return set_focus(&session->controls, value, error);
    if (strcmp(name, "pass") == 0) return set_pass(&session->controls, value, error);
    if (strcmp(name, "denoise") != 0) return FAIL(error, "there is no such setting");
    if (!read_number(name, value, 0, 1, &number, error)) return false;
    session->controls.denoise = number > 0;
    return true;
}

bool steer(Session *session, const char *name, const char *value, RtError *error) {
    double number = 0;
    if (strcmp(name, "frame") == 0) {
        if (!read_number(name, value, 1, INT_MAX, &number, error)) return false;
        session->controls.frame = (int)number;
        session_reload(session);
    } else if (strcmp(name, "exposure") == 0) {
        bool is_own = strcmp(value, "script") != 0;
        if (is_own && !read_number(name, value, -100, 100, &number, error)) return false;
        session->has_exposure = is_own;
        session->exposure = number;
        session->pictures++;
        session->version++;
    } else {
        if (!set_control(session, name, value, error)) return false;
        session_steer(session);
    }
    return true;
}
