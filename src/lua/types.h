/* The kinds of userdata that scripts see. */
#pragma once

#include "rtlua/rtlua.h"
#include <lauxlib.h>
#include <lua.h>

typedef struct {
    const char *name;
    const luaL_Reg *methods, *metamethods; /* either may be NULL */

    /* What `value.name` can read: the names, ending in NULL, and a function that pushes one. */
    const char *const *fields;
    void (*push_field)(lua_State *L, void *value, int field);

    /* For a handle, which is a userdata that holds one reference to an object of the core. */
    void (*release)(void *object);
} Type;

extern const Type VEC3, RAY, IMAGE, TEXTURE, MATERIAL, SHAPE, SKY, CAMERA;

void type_register(lua_State *L, const Type *type);

/* Pushes a new userdata. */
void *value_new(lua_State *L, const Type *type, size_t size);

/* NULL if the value at `index` has another type. */
void *value_test(lua_State *L, int index, const Type *type);

/* Pushes an empty handle. It comes before its object, because a Lua error between the two would
 * otherwise leak the object. */
void **handle_new(lua_State *L, const Type *type);

/* Tells the collector about memory that a handle holds, which it cannot see. */
void account_for(lua_State *L, size_t bytes);

/* The handle's object, or NULL. */
void *handle_test(lua_State *L, int index, const Type *type);

/* Pushes a table of functions, such as `material`, in which a missing name is an error. With a
 * `constructor` it can be called, as vec3 is, and comes before that function's arguments. */
void namespace_new(lua_State *L, const char *name, const luaL_Reg *functions,
                   lua_CFunction constructor);

/* Pops a value, and makes it a constant of the namespace that is then on top of the stack. */
void namespace_set_constant(lua_State *L, const char *name);

bool is_namespace(lua_State *L, int index);

/* Pushes a table whose keys are the names that the value at `index` has and `next` does not show:
 * a type's members, or a namespace's constants. False, with nothing pushed, if there is none. */
bool push_hidden_names(lua_State *L, int index);
