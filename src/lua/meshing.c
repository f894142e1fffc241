/* The constructors of meshes from a profile, a function or an image. */
#include "lua/meshing.h"
#include "lua/files.h"
#include "lua/lists.h"

/* Roughly, with its share of the vertices. */
enum { BYTES_A_FACE = 96 };

int fill_with_meshes(const Args *args, void **handle, RtShape *shape, size_t faces,
                     const RtError *error) {
    handle_fill(args, handle, shape, error);
    account_for(args->L, faces * BYTES_A_FACE);
    return 1;
}

/* A lone table that starts with a point is the profile itself, and no table of arguments. */
static bool is_bare_profile(lua_State *L) {
    if (lua_gettop(L) != 1 || !lua_istable(L, 1)) return false;
    double pair[2];
    lua_rawgeti(L, 1, 1);
    bool is_bare = RADIUS_AND_HEIGHT.read(L, pair);
    lua_pop(L, 1);
    return is_bare;
}

/* Replaces the lone table with two: its points, and its named fields. */
static void split_off_options(lua_State *L) {
    lua_newtable(L);
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, 1);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, lua_type(L, -2) == LUA_TSTRING ? 3 : 2);
    }
    lua_remove(L, 1);
}

static int lathe(lua_State *L) {
    enum { PROFILE, MATERIAL_FIELD, SMOOTH, STEPS };
    static const Signature signature = {"lathe", 2, {"profile", "material", "smooth", "steps"}};
    if (is_bare_profile(L)) split_off_options(L);
    Args args = args_with_options(L, &signature);
    RtLathe turning = {.count = list_length(&args, PROFILE),
                       .steps = arg_given(&args, STEPS)
                                    ? (int)arg_integer(&args, STEPS, 3, RT_MAX_MADE_FACES)
                                    : 128,
                       .smooth = arg_boolean_or(&args, SMOOTH, false)};
    turning.profile = read_list(&args, PROFILE, &RADIUS_AND_HEIGHT, turning.count);
    RtMaterial *material = arg_material(&args, MATERIAL_FIELD);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    return fill_with_meshes(&args, handle, rt_lathe(&turning, material, &error),
                            turning.count * (size_t)turning.steps * (turning.smooth ? 16 : 2),
                            &error);
}

typedef struct {
    size_t u_steps, v_steps;
    RtVec3 *points;
} Grid;

/* One number, or a pair, whose items take the field's slot in turn. */
static size_t arg_steps(const Args *args, int field, int which) {
    lua_State *L = args->L;
    int slot = arg_slot(args, field);
    bool is_pair = lua_istable(L, slot) && lua_rawlen(L, slot) == 2;
    if (!is_pair && lua_type(L, slot) != LUA_TNUMBER)
        arg_mismatch(args, field, "a number or a pair of numbers");
    lua_pushvalue(L, slot);
    if (is_pair) {
        lua_rawgeti(L, slot, which);
        lua_replace(L, slot);
    }
    size_t steps = (size_t)arg_integer(args, field, 1, RT_MAX_MADE_FACES);
    lua_replace(L, slot);
    return steps;
}

/* Pushes its points. */
static Grid arg_grid(const Args *args, int field, size_t fallback) {
    Grid grid = {fallback, fallback, NULL};
    if (arg_given(args, field))
        grid = (Grid){arg_steps(args, field, 1), arg_steps(args, field, 2), NULL};
    if (grid.u_steps * grid.v_steps > RT_MAX_MADE_FACES)
        raise_error(args->L, args->signature->name, "'steps' would make %zu faces: the limit is %d",
                    grid.u_steps * grid.v_steps, RT_MAX_MADE_FACES);
    grid.points =
        lua_newuserdatauv(args->L, (grid.u_steps + 1) * (grid.v_steps + 1) * sizeof(RtVec3), 0);
    return grid;
}

typedef RtVec3 PointAt(const Args *args, const void *context, double u, double v);

static int push_surface(const Args *args, Grid grid, RtMaterial *material, PointAt *point_at,
                        const void *context) {
    RtVec3 *point = grid.points;
    for (size_t v = 0; v <= grid.v_steps; v++)
        for (size_t u = 0; u <= grid.u_steps; u++)
            *point++ = point_at(args, context, (double)u / (double)grid.u_steps,
                                (double)v / (double)grid.v_steps);
    RtError error;
    void **handle = handle_new(args->L, &SHAPE);
    return fill_with_meshes(args, handle,
                            rt_surface(grid.points, grid.u_steps, grid.v_steps, material, &error),
                            grid.u_steps * grid.v_steps, &error);
}

/* Pushes what the function in the first field returns. */
static void call_with(const Args *args, double a, double b) {
    lua_pushvalue(args->L, arg_slot(args, 0));
    lua_pushnumber(args->L, a);
    lua_pushnumber(args->L, b);
    lua_call(args->L, 2, 1);
}

static _Noreturn void raise_bad_result(const Args *args, const char *expected, double a, double b) {
    raise_error(args->L, args->signature->name, "'%s' must return %s, but for (%g, %g) it gave %s",
                args->signature->fields[0], expected, a, b, show_value(args->L));
}

static RtVec3 point_of_function(const Args *args, const void *unused, double u, double v) {
    (void)unused;
    RtVec3 point;
    call_with(args, u, v);
    if (!POINT.read(args->L, &point)) raise_bad_result(args, "a finite vec3", u, v);
    lua_pop(args->L, 1);
    return point;
}

static int surface(lua_State *L) {
    static const Signature signature = {"surface", 2, {"point", "material", "steps"}};
    Args args = args_with_options(L, &signature);
    if (!lua_isfunction(L, arg_slot(&args, 0))) arg_mismatch(&args, 0, "a function of u and v");
    RtMaterial *material = arg_material(&args, 1);
    return push_surface(&args, arg_grid(&args, 2, 128), material, point_of_function, NULL);
}

typedef struct {
    RtVec3 low, high;
    RtImage *image; /* or NULL */
} Terrain;

static double grey_of(RtPixel pixel) {
    return ((double)pixel.r + (double)pixel.g + (double)pixel.b) / 3;
}

/* The middles of the outermost pixels lie on the edges of the terrain. */
static double grey_at(RtImage *image, double u, double v) {
    int width = rt_image_width(image), height = rt_image_height(image);
    double x = u * (width - 1), y = (1 - v) * (height - 1), across = x - floor(x),
           down = y - floor(y);
    const RtPixel *upper = rt_image_pixels(image) + (size_t)y * (size_t)width + (size_t)x,
                  *lower = down > 0 ? upper + width : upper;
    return (1 - down) * ((1 - across) * grey_of(upper[0]) + across * grey_of(upper[across > 0])) +
           down * ((1 - across) * grey_of(lower[0]) + across * grey_of(lower[across > 0]));
}

/* v runs along -z, as on a floor, so it faces up and an image lies on it as on a map. */
static RtVec3 point_of_terrain(const Args *args, const void *context, double u, double v) {
    const Terrain *terrain = context;
    RtVec3 share = {u, terrain->image ? grey_at(terrain->image, u, v) : 0, 1 - v};
    RtVec3 point =
        rt_add(rt_mul(terrain->low, rt_sub(rt_splat(1), share)), rt_mul(terrain->high, share));
    if (terrain->image) return point;
    call_with(args, point.x, point.z);
    point.y = lua_type(args->L, -1) == LUA_TNUMBER ? lua_tonumber(args->L, -1) : (double)NAN;
    if (!isfinite(point.y)) raise_bad_result(args, "a finite number", point.x, point.z);
    lua_pop(args->L, 1);
    return point;
}

static void release_image(void *image) { rt_image_release(image); }
static const Type HEIGHT_MAP = {.name = "height map", .release = release_image};

/* NULL for a function. A file's numbers are heights, so they are not decoded as colours are. */
static RtImage *arg_height_map(const Args *args, int field) {
    lua_State *L = args->L;
    Picture *picture = handle_test(L, arg_slot(args, field), &IMAGE);
    if (picture) return pixels_of(L, picture);
    if (lua_isfunction(L, arg_slot(args, field))) return NULL;
    if (lua_type(L, arg_slot(args, field)) != LUA_TSTRING)
        arg_mismatch(args, field, "a function of x and z, an image or an image file's name");
    const char *path = push_found_path(L, arg_path(args, field));
    RtError error;
    void **handle = handle_new(L, &HEIGHT_MAP);
    handle_fill(args, handle, rt_image_load(path, true, &error), &error);
    return *handle;
}

static int heightfield(lua_State *L) {
    enum { HEIGHT, LOW, HIGH, MATERIAL_FIELD, STEPS };
    static const Signature signature = {
        "heightfield", 4, {"height", "low", "high", "material", "steps"}};
    Args args = args_with_options(L, &signature);
    RtImage *image = arg_height_map(&args, HEIGHT);
    RtVec3 low = arg_point(&args, LOW), high = arg_point(&args, HIGH);
    RtMaterial *material = arg_material(&args, MATERIAL_FIELD);
    Terrain terrain = {rt_min(low, high), rt_max(low, high), image};
    return push_surface(&args, arg_grid(&args, STEPS, 256), material, point_of_terrain, &terrain);
}

void open_meshing(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"lathe", lathe}, {"surface", surface}, {"heightfield", heightfield}, {0}};
    type_register(L, &HEIGHT_MAP);
    luaL_setfuncs(L, functions, 0);
}
