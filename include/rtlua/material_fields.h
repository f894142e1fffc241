/* The fields of any material, by the names that they have in Lua. */
#pragma once

#include "rtlua/linkage.h"
#include "rtlua/material.h"

RT_BEGIN_API

/* What a field holds, which its type says. */
typedef union {
    RtPaint paint; /* an amount, a colour or a map */
    bool flag;
    int integer;
    double length;
    RtVec3 color; /* a plain one */
    RtMaterial *material;
} RtFieldValue;

/* Those that this material has. The list ends with a NULL name. `albedo` and `tint` are there as
 * `color` too. */
const RtField *rt_material_fields(const RtMaterial *material);

/* Those that any material has, some of them twice. The list ends with NULL. */
extern const char *const RT_FIELD_NAMES[];

/* NULL if the material has none of this name. */
const RtField *rt_material_field(const RtMaterial *material, const char *name);

/* What its constructor was given for one of its fields. The caller gets a reference to a texture or
 * a material. */
RtFieldValue rt_material_get(const RtMaterial *material, const RtField *field);

typedef struct {
    const char *name;
    RtFieldValue value;
} RtFieldChange;

/* A copy with some fields replaced. */
RtMaterial *rt_material_with(const RtMaterial *material, const RtFieldChange *changes, size_t count,
                             RtError *error);

RT_END_API
