#include "lua/bindings.h"

enum { ORIGIN, DIRECTION };
static const Signature CONSTRUCTOR = {"ray", 2, {"origin", "direction"}};

static int new_ray(lua_State *L) {
    Args args = args_read(L, &CONSTRUCTOR);
    RtVec3 origin = arg_vec3(&args, ORIGIN), direction = arg_vec3(&args, DIRECTION);
    if (rt_equal(direction, rt_splat(0)))
        raise_error(L, "ray", "'direction' must not be the zero vector");
    *(Ray *)value_new(L, &RAY, sizeof(Ray)) = (Ray){origin, rt_unit(direction)};
    return 1;
}

static int at(lua_State *L) {
    static const Signature signature = {"at", 1, {"t"}};
    const Ray *ray = check_self(L, &RAY);
    Args args = args_after_self(L, &signature);
    return push_vec3(L, rt_add(ray->origin, rt_scale(ray->direction, arg_number(&args, 0))));
}

static void push_field(lua_State *L, void *value, int field) {
    const Ray *ray = value;
    push_vec3(L, field == ORIGIN ? ray->origin : ray->direction);
}

static const luaL_Reg METHODS[] = {{"at", at}, {0}};

const Type RAY = {
    .name = "ray", .methods = METHODS, .fields = CONSTRUCTOR.fields, .push_field = push_field};

void open_ray(lua_State *L) {
    type_register(L, &RAY);
    lua_pushcfunction(L, new_ray);
    lua_setfield(L, -2, "ray");
}
