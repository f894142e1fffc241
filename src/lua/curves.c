/* curve{}, points{} and tube(). */
#include "base/memory.h"
#include "lua/lists.h"
#include <stdlib.h>

/* Holds the arrays that are read, so that an error cannot leak them. They are not Lua's own memory,
 * because the collector would let as much garbage pile up beside them. */
static const Type SCRATCH = {.name = "scratch", .release = free};

enum { CENTERS, RADII, MATERIAL_FIELD, COLORS, COUNT, SMOOTH };

/* A function gives each item in turn: of its number, and after its centre once that is known. */
static void call_for_items(const Args *args, int field, const ItemType *type, const RtBalls *balls,
                           void *items) {
    lua_State *L = args->L;
    for (size_t i = 0; i < balls->count; i++) {
        lua_pushvalue(L, arg_slot(args, field));
        if (balls->centers) push_vec3(L, balls->centers[i]);
        lua_pushinteger(L, (lua_Integer)i + 1);
        lua_call(L, balls->centers ? 2 : 1, 1);
        if (!type->read(L, (char *)items + i * type->size))
            raise_error(L, args->signature->name, "'%s' must return %s, and does not for point %zu",
                        args->signature->fields[field], type->expected, i + 1);
        lua_pop(L, 1);
    }
}

static bool is_function(const Args *args, int field) {
    return lua_isfunction(args->L, arg_slot(args, field));
}

static void *read_for_each(const Args *args, int field, const ItemType *type, const RtBalls *balls,
                           void *items) {
    if (is_function(args, field)) {
        call_for_items(args, field, type, balls, items);
        return items;
    }
    size_t count = field == CENTERS ? balls->count : list_length(args, field);
    if (count != balls->count)
        raise_error(args->L, args->signature->name,
                    "'%s' must have one entry for each of the %zu points, not %zu",
                    args->signature->fields[field], balls->count, count);
    read_items(args, field, type, count, items);
    return items;
}

static size_t count_of_balls(const Args *args) {
    if (is_function(args, CENTERS)) return (size_t)arg_integer(args, COUNT, 0, RT_MAX_BALLS);
    if (arg_given(args, COUNT))
        raise_error(args->L, args->signature->name, "'count' is only for when '%s' is a function",
                    args->signature->fields[CENTERS]);
    return list_length(args, CENTERS);
}

static RtBalls read_balls(const Args *args, void **scratch) {
    RtBalls balls = {.count = count_of_balls(args)};
    RtError error;
    RtVec3 *room = allocate(balls.count, 2 * sizeof(RtVec3) + sizeof(double), &error);
    handle_fill(args, scratch, room, &error);
    bool has_radii = is_function(args, RADII) || lua_istable(args->L, arg_slot(args, RADII));
    if (!has_radii) balls.radius = arg_number(args, RADII);
    balls.centers = read_for_each(args, CENTERS, &POINT, &balls, room);
    if (has_radii)
        balls.radii = read_for_each(args, RADII, &RADIUS, &balls, room + 2 * balls.count);
    if (arg_given(args, COLORS))
        balls.colors = read_for_each(args, COLORS, &COLOR, &balls, room + balls.count);
    return balls;
}

/* Roughly, what the shape keeps of each. */
enum { BYTES_A_POINT = 40 };

static int shape_of_balls(const Args *args, bool is_curve) {
    lua_State *L = args->L;
    RtMaterial *material = arg_material(args, MATERIAL_FIELD);
    bool smooth = is_curve && arg_boolean_or(args, SMOOTH, false);
    void **scratch = handle_new(L, &SCRATCH);
    RtBalls balls = read_balls(args, scratch);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    RtShape *shape =
        is_curve ? rt_curve(&balls, smooth, material, &error) : rt_points(&balls, material, &error);
    free(*scratch);
    *scratch = NULL;
    handle_fill(args, handle, shape, &error);
    account_for(L, balls.count * BYTES_A_POINT);
    return 1;
}

static int curve(lua_State *L) {
    static const Signature signature = {
        "curve", 3, {"points", "radius", "material", "colors", "count", "smooth"}};
    Args args = lua_gettop(L) > 2 ? args_with_options(L, &signature) : args_read(L, &signature);
    return shape_of_balls(&args, true);
}

static int points(lua_State *L) {
    static const Signature signature = {
        "points", 3, {"positions", "radius", "material", "colors", "count"}};
    Args args = lua_gettop(L) > 2 ? args_with_options(L, &signature) : args_read(L, &signature);
    return shape_of_balls(&args, false);
}

static int tube(lua_State *L) {
    static const Signature signature = {"tube", 3, {"points", "radius", "material"}};
    Args args = args_read(L, &signature);
    size_t count = list_length(&args, CENTERS);
    const RtVec3 *centers = read_list(&args, CENTERS, &POINT, count);
    double radius = arg_number(&args, RADII);
    RtMaterial *material = arg_material(&args, MATERIAL_FIELD);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    handle_fill(&args, handle, rt_tube(centers, count, radius, material, &error), &error);
    account_for(L, count * BYTES_A_POINT);
    return 1;
}

void open_curves(lua_State *L) {
    static const luaL_Reg functions[] = {{"curve", curve}, {"points", points}, {"tube", tube}, {0}};
    type_register(L, &SCRATCH);
    luaL_setfuncs(L, functions, 0);
}
