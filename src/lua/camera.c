#include "base/memory.h"
#include "lua/lists.h"

enum {
    LOOKFROM,
    LOOKAT,
    VUP,
    VFOV,
    DEFOCUS_ANGLE,
    FOCUS_DIST,
    HFOV,
    FOV,
    ORTHO,
    PANORAMA,
    FRAME,
    MARGIN,
    SHIFT,
    K,
    MOVED
};
static const Signature CONSTRUCTOR = {"camera",
                                      6,
                                      {"lookfrom", "lookat", "vup", "vfov", "defocus_angle",
                                       "focus_dist", "hfov", "fov", "ortho", "panorama", "frame",
                                       "margin", "shift", "k", "moved"}};

typedef struct {
    RtCamera start, end;
    bool moves;
    /* K fits the size that the script asked for. Where the command line chose another, this is the
     * camera that took the picture, so that labels for its size are right. */
    RtCamera rescaled;
    int rescaled_width, rescaled_height;
} Camera;

static void push_row(lua_State *L, const double *entries, int count) {
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, entries[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

void push_camera(lua_State *L, const RtCamera *camera, const RtCamera *moved) {
    *(Camera *)value_new(L, &CAMERA, sizeof(Camera)) =
        (Camera){*camera, moved ? *moved : *camera, .moves = moved != NULL};
}

void read_camera(const Args *args, int field, RtFrame *frame) {
    const Camera *camera = arg_value(args, field, &CAMERA);
    frame->camera = camera->start;
    frame->camera_moves = camera->moves;
    frame->moved = camera->end;
}

void note_rescaled_camera(const Args *args, int field, const RtFrame *frame) {
    Camera *camera = arg_value(args, field, &CAMERA);
    if (camera->start.k.fx == frame->camera.k.fx) return;
    camera->rescaled = frame->camera;
    camera->rescaled_width = frame->width;
    camera->rescaled_height = frame->height;
}

static const RtCamera *for_size(const Camera *camera, int width, int height) {
    bool is_rescaled = width == camera->rescaled_width && height == camera->rescaled_height;
    return is_rescaled ? &camera->rescaled : &camera->start;
}

/* Adds it to the table on top of the stack. */
static void add_row(lua_State *L, const double *entries, int count) {
    push_row(L, entries, count);
    lua_rawseti(L, -2, luaL_len(L, -2) + 1);
}

/* For each RtView, the field that chooses it. */
static const int VIEW_FIELDS[] = {VFOV, HFOV, FOV, ORTHO, PANORAMA};

/* With `frame` or `k`, ortho = true leaves the height to it. */
static double read_span(const Args *args, int field) {
    bool is_flag = field == ORTHO && lua_isboolean(args->L, arg_slot(args, field));
    if (field == PANORAMA || (is_flag && (arg_given(args, FRAME) || arg_given(args, K)))) return 0;
    if (arg_given(args, K))
        raise_error(args->L, "camera", "give '%s' or 'k', not both", CONSTRUCTOR.fields[field]);
    if (is_flag) arg_mismatch(args, field, "the view's height, unless there is a 'frame' to fit");
    return field == ORTHO ? arg_positive(args, field) : arg_number(args, field);
}

static void read_view(const Args *args, RtCamera *camera) {
    int chosen = 0;
    for (size_t view = 0; view < COUNT_OF(VIEW_FIELDS); view++) {
        int field = VIEW_FIELDS[view];
        if (!arg_given(args, field) || (field == PANORAMA && !arg_boolean(args, field)) ||
            (field == ORTHO && !lua_toboolean(args->L, arg_slot(args, field))))
            continue;
        if (chosen)
            raise_error(args->L, "camera", "give '%s' or '%s', not both",
                        CONSTRUCTOR.fields[chosen], CONSTRUCTOR.fields[field]);
        chosen = field;
        camera->span = read_span(args, field);
        camera->view = (RtView)view;
    }
}

static void read_shift(const Args *args, RtCamera *camera) {
    if (!arg_given(args, SHIFT)) return;
    if (arg_given(args, K)) raise_error(args->L, "camera", "give 'shift' or 'k', not both");
    lua_pushvalue(args->L, arg_slot(args, SHIFT));
    if (!take_row(args->L, camera->shift, 2)) arg_mismatch(args, SHIFT, "a pair {x, y}");
}

static void read_k(const Args *args, RtCamera *camera) {
    if (!arg_given(args, K)) return;
    int slot = arg_slot(args, K);
    double k[3][3];
    if (!lua_istable(args->L, slot) || lua_rawlen(args->L, slot) != 3)
        arg_mismatch(args, K, "a list of 3 rows of 3 numbers");
    for (int i = 0; i < 3; i++) {
        lua_rawgeti(args->L, slot, i + 1);
        if (!take_row(args->L, k[i], 3)) arg_mismatch(args, K, "a list of 3 rows of 3 numbers");
    }
    if (!(fabs(k[0][1]) + fabs(k[1][0]) + fabs(k[2][0]) + fabs(k[2][1]) + fabs(k[2][2] - 1) <
          1e-6) ||
        k[0][0] == 0)
        raise_error(args->L, "camera",
                    "'k' must be {{fx, 0, cx}, {0, fy, cy}, {0, 0, 1}}: by rows, and with no skew");
    camera->k = (RtIntrinsics){k[0][0], k[1][1], k[0][2], k[1][2]};
}

static void read_subject(const Args *args, RtCamera *camera) {
    if (arg_given(args, MARGIN) && !arg_given(args, FRAME))
        raise_error(args->L, "camera", "'margin' needs a 'frame' to go around");
    if (!arg_given(args, FRAME)) return;
    if (arg_given(args, LOOKAT))
        raise_error(args->L, "camera", "give 'frame' or 'lookat', not both");
    camera->subject = rt_shape_bounds(arg_shape(args, FRAME));
    if (camera->subject.radius == 0)
        raise_error(
            args->L, "camera",
            "'frame' is empty, so there is nothing to look at (planes and lamps do not count)");
    camera->lookfrom = rt_vec3(0, 0, 1);
}

/* Where `moved` moves too, it counts as it starts. */
static int push_moving(const Args *args, const RtCamera *camera, int field) {
    const Camera *moved = arg_value(args, field, &CAMERA);
    RtError error;
    args_check(args, rt_camera_check_move(camera, &moved->start, &error), &error);
    push_camera(args->L, camera, &moved->start);
    return 1;
}

static int new_camera(lua_State *L) {
    Args args = args_with_options(L, &CONSTRUCTOR);
    RtCamera camera = rt_camera_default();
    read_subject(&args, &camera);
    camera.lookfrom = arg_vec3_or(&args, LOOKFROM, camera.lookfrom);
    camera.lookat = arg_vec3_or(&args, LOOKAT, camera.lookat);
    camera.vup = arg_vec3_or(&args, VUP, camera.vup);
    read_view(&args, &camera);
    read_shift(&args, &camera);
    read_k(&args, &camera);
    camera.defocus_angle = arg_number_or(&args, DEFOCUS_ANGLE, 0);
    if (arg_given(&args, FOCUS_DIST)) camera.focus_dist = arg_positive(&args, FOCUS_DIST);
    RtError error;
    args_check(&args, rt_camera_check(&camera, &error), &error);
    if (arg_given(&args, MARGIN))
        args_check(
            &args,
            rt_camera_frame(&camera, arg_shape(&args, FRAME), arg_number(&args, MARGIN), &error),
            &error);
    if (arg_given(&args, MOVED)) return push_moving(&args, &camera, MOVED);
    push_camera(L, &camera, NULL);
    return 1;
}

static void push_k(lua_State *L, RtIntrinsics k) {
    const double rows[3][3] = {{k.fx, 0, k.cx}, {0, k.fy, k.cy}, {0, 0, 1}};
    lua_newtable(L);
    for (int row = 0; row < 3; row++) add_row(L, rows[row], 3);
}

/* A setting that the camera does not have reads as nil, and so does the place of one that frames a
 * shape: that depends on the picture. */
static void push_field(lua_State *L, void *value, int field) {
    const Camera *both = value;
    const RtCamera *camera = &both->start;
    bool has_k = camera->k.fx > 0,
         is_view = field == VIEW_FIELDS[camera->view] && !(has_k && field == VFOV);
    if (field == MOVED && both->moves)
        push_camera(L, &both->end, NULL);
    else if (field == K && has_k)
        push_k(L, camera->k);
    else if (field == SHIFT && !has_k)
        push_row(L, camera->shift, 2);
    else if (field == MARGIN && camera->outline.is_measured)
        lua_pushnumber(L, camera->outline.margin);
    else if (field == VUP || (field < VUP && camera->subject.radius == 0))
        push_vec3(L, field == LOOKFROM ? camera->lookfrom
                     : field == LOOKAT ? camera->lookat
                                       : camera->vup);
    else if (is_view && camera->span > 0)
        lua_pushnumber(L, camera->span);
    else if (is_view)
        lua_pushboolean(L, true);
    else if (field == DEFOCUS_ANGLE)
        lua_pushnumber(L, camera->defocus_angle);
    else if (field == FOCUS_DIST && camera->focus_dist > 0)
        lua_pushnumber(L, camera->focus_dist);
    else if (field == FOCUS_DIST && camera->subject.radius == 0)
        lua_pushnumber(L, rt_length(rt_sub(camera->lookat, camera->lookfrom)));
    else
        lua_pushnil(L);
}

static int arg_side(const Args *args, int field) {
    return (int)arg_integer(args, field, 1, RT_MAX_IMAGE_SIDE);
}

static int project(lua_State *L) {
    static const Signature signature = {"project", 3, {"point", "width", "height"}};
    const Camera *camera = check_self(L, &CAMERA);
    Args args = args_after_self(L, &signature);
    RtVec3 point = arg_vec3(&args, 0), place;
    int width = arg_side(&args, 1), height = arg_side(&args, 2);
    RtError error;
    args_check(
        &args,
        rt_camera_project(for_size(camera, width, height), point, width, height, &place, &error),
        &error);
    lua_pushnumber(L, place.x);
    lua_pushnumber(L, place.y);
    lua_pushnumber(L, place.z);
    return 3;
}

static int matrices(lua_State *L) {
    static const Signature signature = {"matrices", 2, {"width", "height"}};
    const Camera *camera = check_self(L, &CAMERA);
    Args args = args_after_self(L, &signature);
    int width = arg_side(&args, 0), height = arg_side(&args, 1);
    RtMatrices found;
    RtError error;
    args_check(&args,
               rt_camera_matrices(for_size(camera, width, height), width, height, &found, &error),
               &error);
    lua_newtable(L);
    for (int row = 0; row < 3; row++) add_row(L, found.k[row], 3);
    lua_newtable(L);
    for (int row = 0; row < 4; row++) add_row(L, found.world_to_camera[row], 4);
    return 2;
}

static int move(lua_State *L) {
    static const Signature signature = {"move", 1, {"moved"}};
    const Camera *camera = check_self(L, &CAMERA);
    Args args = args_after_self(L, &signature);
    return push_moving(&args, &camera->start, 0);
}

static const luaL_Reg METHODS[] = {
    {"move", move}, {"project", project}, {"matrices", matrices}, {0}};

const Type CAMERA = {
    .name = "camera", .methods = METHODS, .fields = CONSTRUCTOR.fields, .push_field = push_field};

void open_camera(lua_State *L) {
    type_register(L, &CAMERA);
    lua_pushcfunction(L, new_camera);
    lua_setfield(L, -2, "camera");
}
