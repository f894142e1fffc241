#include "base/memory.h"
#include "lua/bindings.h"

enum { LOOKFROM, LOOKAT, VUP, VFOV, DEFOCUS_ANGLE, FOCUS_DIST, HFOV, FOV, ORTHO, PANORAMA, FRAME };
static const Signature CONSTRUCTOR = {"camera",
                                      6,
                                      {"lookfrom", "lookat", "vup", "vfov", "defocus_angle",
                                       "focus_dist", "hfov", "fov", "ortho", "panorama", "frame"}};

/* For each RtView, the field that chooses it. */
static const int VIEW_FIELDS[] = {VFOV, HFOV, FOV, ORTHO, PANORAMA};

/* With `frame`, ortho = true leaves the height to it. */
static double read_span(const Args *args, int field) {
    if (field == PANORAMA ||
        (field == ORTHO && arg_given(args, FRAME) && lua_isboolean(args->L, arg_slot(args, field))))
        return 0;
    if (field == ORTHO && lua_isboolean(args->L, arg_slot(args, field)))
        arg_mismatch(args, field, "the view's height, unless there is a 'frame' to fit");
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

static void read_subject(const Args *args, RtCamera *camera) {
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

static int new_camera(lua_State *L) {
    Args args = args_with_options(L, &CONSTRUCTOR);
    RtCamera camera = rt_camera_default();
    read_subject(&args, &camera);
    camera.lookfrom = arg_vec3_or(&args, LOOKFROM, camera.lookfrom);
    camera.lookat = arg_vec3_or(&args, LOOKAT, camera.lookat);
    camera.vup = arg_vec3_or(&args, VUP, camera.vup);
    read_view(&args, &camera);
    camera.defocus_angle = arg_number_or(&args, DEFOCUS_ANGLE, 0);
    if (arg_given(&args, FOCUS_DIST)) camera.focus_dist = arg_positive(&args, FOCUS_DIST);
    RtError error;
    args_check(&args, rt_camera_check(&camera, &error), &error);
    *(RtCamera *)value_new(L, &CAMERA, sizeof camera) = camera;
    return 1;
}

/* A setting that the camera does not have reads as nil, and so does the place of one that frames a
 * shape: that depends on the picture. */
static void push_field(lua_State *L, void *value, int field) {
    const RtCamera *camera = value;
    if (field == VUP || (field < VUP && camera->subject.radius == 0))
        push_vec3(L, field == LOOKFROM ? camera->lookfrom
                     : field == LOOKAT ? camera->lookat
                                       : camera->vup);
    else if (field == VIEW_FIELDS[camera->view] && camera->span > 0)
        lua_pushnumber(L, camera->span);
    else if (field == VIEW_FIELDS[camera->view])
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
    const RtCamera *camera = check_self(L, &CAMERA);
    Args args = args_after_self(L, &signature);
    RtVec3 point = arg_vec3(&args, 0), place;
    int width = arg_side(&args, 1), height = arg_side(&args, 2);
    RtError error;
    args_check(&args, rt_camera_project(camera, point, width, height, &place, &error), &error);
    lua_pushnumber(L, place.x);
    lua_pushnumber(L, place.y);
    lua_pushnumber(L, place.z);
    return 3;
}

/* Adds it to the table on top of the stack. */
static void add_row(lua_State *L, const double *entries, int count) {
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushnumber(L, entries[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_rawseti(L, -2, luaL_len(L, -2) + 1);
}

static int matrices(lua_State *L) {
    static const Signature signature = {"matrices", 2, {"width", "height"}};
    const RtCamera *camera = check_self(L, &CAMERA);
    Args args = args_after_self(L, &signature);
    int width = arg_side(&args, 0), height = arg_side(&args, 1);
    RtMatrices found;
    RtError error;
    args_check(&args, rt_camera_matrices(camera, width, height, &found, &error), &error);
    lua_newtable(L);
    for (int row = 0; row < 3; row++) add_row(L, found.k[row], 3);
    lua_newtable(L);
    for (int row = 0; row < 4; row++) add_row(L, found.world_to_camera[row], 4);
    return 2;
}

static const luaL_Reg METHODS[] = {{"project", project}, {"matrices", matrices}, {0}};

const Type CAMERA = {
    .name = "camera", .methods = METHODS, .fields = CONSTRUCTOR.fields, .push_field = push_field};

void open_camera(lua_State *L) {
    type_register(L, &CAMERA);
    lua_pushcfunction(L, new_camera);
    lua_setfield(L, -2, "camera");
}
