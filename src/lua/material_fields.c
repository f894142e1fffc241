/* m.roughness and the like, and m:with{...}. */
#include "lua/bindings.h"
#include <string.h>

enum { MOST_INTEGER = 1000000000 };

/* `false` stands for no map. */
static RtPaint arg_map(const Args *args, int field) {
    if (!lua_toboolean(args->L, arg_slot(args, field))) return rt_amount(0);
    RtPaint paint = arg_paint(args, field);
    if (!paint.texture) arg_mismatch(args, field, "a texture or a function");
    return paint;
}

/* `subsurface` holds all through a solid, so it is the one colour that takes no texture. */
static RtPaint arg_color_field(const Args *args, int field) {
    bool is_plain = strcmp(args->signature->fields[field], "subsurface") == 0;
    return is_plain ? rt_color(arg_color(args, field)) : arg_paint(args, field);
}

void arg_field(const Args *args, int field, RtFieldType type, void *member) {
    switch (type) {
    case RT_FIELD_AMOUNT: *(RtPaint *)member = arg_amount_or(args, field, 0); break;
    case RT_FIELD_COLOR: *(RtPaint *)member = arg_color_field(args, field); break;
    case RT_FIELD_MAP: *(RtPaint *)member = arg_map(args, field); break;
    case RT_FIELD_FLAG: *(bool *)member = arg_boolean(args, field); break;
    case RT_FIELD_INTEGER:
        *(int *)member = (int)arg_integer(args, field, -MOST_INTEGER, MOST_INTEGER);
        break;
    case RT_FIELD_LENGTH: *(double *)member = arg_positive(args, field); break;
    case RT_FIELD_NUMBER: *(double *)member = arg_number(args, field); break;
    case RT_FIELD_PLAIN_COLOR: *(RtVec3 *)member = arg_color(args, field); break;
    case RT_FIELD_MATERIAL: *(RtMaterial **)member = arg_value(args, field, &MATERIAL); break;
    }
}

/* The texture goes into the handle on top of the stack. Any other value is pushed over that. */
static void push_paint(lua_State *L, RtFieldType type, RtPaint paint, void **handle) {
    if (paint.texture)
        *handle = paint.texture;
    else if (type == RT_FIELD_AMOUNT)
        lua_pushnumber(L, paint.color.x);
    else if (type == RT_FIELD_COLOR)
        push_vec3(L, paint.color);
    else
        lua_pushnil(L);
}

void push_material_field(lua_State *L, void *self, int name) {
    const RtMaterial *material = *(void **)self;
    const RtField *field = material ? rt_material_field(material, RT_FIELD_NAMES[name]) : NULL;
    if (!field) {
        lua_pushnil(L);
        return;
    }
    void **handle = handle_new(L, field->type == RT_FIELD_MATERIAL ? &MATERIAL : &TEXTURE);
    RtFieldValue value = rt_material_get(material, field);
    switch (field->type) {
    case RT_FIELD_FLAG: lua_pushboolean(L, value.flag); break;
    case RT_FIELD_INTEGER: lua_pushinteger(L, value.integer); break;
    case RT_FIELD_LENGTH:
    case RT_FIELD_NUMBER: lua_pushnumber(L, value.length); break;
    case RT_FIELD_PLAIN_COLOR: push_vec3(L, value.color); break;
    case RT_FIELD_MATERIAL: *handle = value.material; break;
    default: push_paint(L, field->type, value.paint, handle);
    }
}

int material_with(lua_State *L) {
    const RtMaterial *material = check_self(L, &MATERIAL);
    const RtField *fields = rt_material_fields(material);
    Signature signature = {.name = "with"};
    for (int i = 0; fields[i].name; i++) signature.fields[i] = fields[i].name;

    Args args = args_after_self(L, &signature);
    RtFieldChange changes[MAX_FIELDS];
    size_t count = 0;
    for (int i = 0; fields[i].name; i++) {
        if (!arg_given(&args, i)) continue;
        changes[count].name = fields[i].name;
        arg_field(&args, i, fields[i].type, &changes[count++].value);
    }
    RtError error;
    void **handle = handle_new(L, &MATERIAL);
    return handle_fill(&args, handle, rt_material_with(material, changes, count, &error), &error);
}
