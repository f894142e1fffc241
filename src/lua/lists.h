/* Arguments that are lists. They are copied into userdata, which an error cannot leak. */
#pragma once

#include "lua/bindings.h"

/* Reads the value on top of the stack into an item of an array. */
typedef bool ItemReader(lua_State *L, void *item);

typedef struct {
    const char *expected;
    size_t size;
    ItemReader *read;
} ItemType;

extern const ItemType POINT, COLOR;          /* an RtVec3 */
extern const ItemType UV, RADIUS_AND_HEIGHT; /* two doubles */
extern const ItemType RADIUS;                /* a double */

/* After a hole or a key of 0, one of the first so many entries is nil. */
size_t count_keys(lua_State *L, int list);
size_t list_length(const Args *args, int field);

void read_items(const Args *args, int field, const ItemType *type, size_t count, void *items);

/* The same into a new array, which it pushes. */
void *read_list(const Args *args, int field, const ItemType *type, size_t count);

/* Pops a value. False unless it is a list of just so many numbers. */
bool take_row(lua_State *L, double *row, int count);

/* The value on top of the stack, for a message: a number or a vec3 itself, and else its kind. */
const char *show_value(lua_State *L);

/* For the item on top of the stack. */
_Noreturn void raise_bad_item(const Args *args, int field, size_t index, const char *expected);
