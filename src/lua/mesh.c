/* The constructors of shapes that take lists. The lists are copied into userdata, which an error
 * cannot leak. */
#include "lua/bindings.h"

/* Reads the value on top of the stack into an item of an array. */
typedef bool ItemReader(lua_State *L, void *item);

typedef struct {
    const char *expected;
    size_t size;
    ItemReader *read;
} ItemType;

static bool read_point(lua_State *L, void *item) {
    return to_vec3(L, -1, item) && rt_finite(*(RtVec3 *)item);
}
static bool read_color(lua_State *L, void *item) {
    RtVec3 *color = item;
    return to_color(L, -1, color) && rt_finite(*color) &&
           rt_largest(rt_abs(rt_sub(*color, rt_splat(0.5)))) < 0.5 + 1e-9;
}

static bool read_uv(lua_State *L, void *item) {
    double *uv = item;
    RtVec3 v;
    if (to_vec3(L, -1, &v)) {
        uv[0] = v.x;
        uv[1] = v.y;
        return rt_finite(v);
    }
    if (!lua_istable(L, -1) || lua_rawlen(L, -1) != 2) return false;
    for (int i = 0; i < 2; i++) {
        uv[i] = lua_rawgeti(L, -1, i + 1) == LUA_TNUMBER ? lua_tonumber(L, -1) : (double)NAN;
        lua_pop(L, 1);
    }
    return isfinite(uv[0]) && isfinite(uv[1]);
}

static const ItemType POINT = {"a vec3 or a table of three finite numbers", sizeof(RtVec3),
                               read_point};
static const ItemType COLOR = {"a color with each channel from 0 to 1", sizeof(RtVec3), read_color};
static const ItemType UV = {"a pair of finite numbers {u, v}", 2 * sizeof(double), read_uv};

/* After a hole or a key of 0, one of the first so many entries is nil. */
static size_t count_keys(lua_State *L, int list) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, list); lua_pop(L, 1)) count++;
    return count;
}

static size_t list_length(const Args *args, int field) {
    int list = arg_slot(args, field);
    if (!lua_istable(args->L, list)) arg_mismatch(args, field, "a list");
    return count_keys(args->L, list);
}

/* Of the list on top of the stack. Faces are many, so only one with a key after its last index has
 * its keys counted. */
static size_t face_length(lua_State *L) {
    int face = lua_gettop(L);
    size_t length = lua_rawlen(L, face);
    if (length == 0) return 0;
    lua_pushinteger(L, (lua_Integer)length);
    if (!lua_next(L, face)) return length;
    lua_pop(L, 2);
    return count_keys(L, face);
}

static _Noreturn void raise_bad_item(const Args *args, int field, size_t index,
                                     const char *expected) {
    const char *owner = args->signature->name, *name = args->signature->fields[field];
    if (lua_isnil(args->L, -1))
        raise_error(args->L, owner,
                    "%s[%zu] is nil: a list counts from 1, and cannot have a hole or a named field",
                    name, index + 1);
    bool is_plain = lua_type(args->L, -1) == LUA_TNUMBER || value_test(args->L, -1, &VEC3);
    raise_error(args->L, owner, "%s[%zu] must be %s, not %s", name, index + 1, expected,
                is_plain ? luaL_tolstring(args->L, -1, NULL)
                         : describe_value(args->L, lua_gettop(args->L)));
}

static void *read_list(const Args *args, int field, const ItemType *type, size_t count) {
    char *items = lua_newuserdatauv(args->L, count * type->size, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(args->L, arg_slot(args, field), (lua_Integer)i + 1);
        if (!type->read(args->L, items + i * type->size))
            raise_bad_item(args, field, i, type->expected);
        lua_pop(args->L, 1);
    }
    return items;
}

enum { VERTICES, FACES, MATERIAL_FIELD, NORMALS, UVS, COLORS, SMOOTH };

static void *read_per_vertex(const Args *args, int field, const ItemType *type, size_t vertices) {
    if (!arg_given(args, field)) return NULL;
    size_t count = list_length(args, field);
    if (count != vertices)
        raise_error(args->L, "mesh",
                    "'%s' must have one entry for each of the %zu vertices, not %zu",
                    args->signature->fields[field], vertices, count);
    return read_list(args, field, type, count);
}

/* Returns the number of corners in all. */
static size_t read_face_sizes(const Args *args, RtMesh *mesh) {
    lua_State *L = args->L;
    uint32_t *sizes = lua_newuserdatauv(L, mesh->face_count * sizeof *sizes, 0);
    size_t corners = 0;
    for (size_t i = 0; i < mesh->face_count; i++) {
        if (lua_rawgeti(L, arg_slot(args, FACES), (lua_Integer)i + 1) != LUA_TTABLE)
            raise_bad_item(args, FACES, i, "a list of vertex indices");
        size_t size = face_length(L);
        if (size < 3)
            raise_error(L, "mesh", "faces[%zu] must list 3 or more vertices, not %zu", i + 1, size);
        if (size > RT_MAX_MESH_SIZE - corners)
            raise_error(L, "mesh", "'faces' has too many corners: the limit is %d",
                        RT_MAX_MESH_SIZE);
        sizes[i] = (uint32_t)size;
        corners += size;
        lua_pop(L, 1);
    }
    mesh->face_sizes = sizes;
    return corners;
}

static uint32_t read_corner(lua_State *L, const RtMesh *mesh, size_t face, uint32_t corner) {
    lua_Integer index = lua_rawgeti(L, -1, corner + 1) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
    if (index < 1 || (size_t)index > mesh->vertex_count)
        raise_error(L, "mesh",
                    "faces[%zu][%u] must be the index of a vertex, from 1 to %zu, not %s", face + 1,
                    corner + 1, mesh->vertex_count,
                    lua_type(L, -1) == LUA_TNUMBER ? lua_tostring(L, -1)
                                                   : describe_value(L, lua_gettop(L)));
    lua_pop(L, 1);
    return (uint32_t)index - 1;
}

static size_t read_faces(const Args *args, RtMesh *mesh) {
    lua_State *L = args->L;
    mesh->face_count = list_length(args, FACES);
    size_t count = read_face_sizes(args, mesh);
    uint32_t *corners = lua_newuserdatauv(L, count * sizeof *corners, 0);
    mesh->corners = corners;
    for (size_t face = 0; face < mesh->face_count; face++) {
        if (lua_rawgeti(L, arg_slot(args, FACES), (lua_Integer)face + 1) != LUA_TTABLE)
            raise_bad_item(args, FACES, face, "a list of vertex indices");
        for (uint32_t i = 0; i < mesh->face_sizes[face]; i++)
            *corners++ = read_corner(L, mesh, face, i);
        lua_pop(L, 1);
    }
    return count;
}

static int new_mesh(lua_State *L) {
    static const Signature signature = {
        "mesh", 3, {"vertices", "faces", "material", "normals", "uvs", "colors", "smooth"}};
    /* An empty table in second place is a list of faces. */
    Args args = lua_gettop(L) > 2 ? args_with_options(L, &signature) : args_read(L, &signature);
    RtMesh mesh = {.vertex_count = list_length(&args, VERTICES)};
    mesh.vertices = read_list(&args, VERTICES, &POINT, mesh.vertex_count);
    mesh.normals = read_per_vertex(&args, NORMALS, &POINT, mesh.vertex_count);
    mesh.uvs = read_per_vertex(&args, UVS, &UV, mesh.vertex_count);
    mesh.colors = read_per_vertex(&args, COLORS, &COLOR, mesh.vertex_count);
    size_t corners = read_faces(&args, &mesh);
    mesh.smooth = arg_boolean_or(&args, SMOOTH, mesh.normals != NULL);
    if (!mesh.smooth) mesh.normals = NULL;
    RtMaterial *material = arg_material(&args, MATERIAL_FIELD);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    handle_fill(&args, handle, rt_mesh(&mesh, material, &error), &error);
    account_for(L, mesh.vertex_count * sizeof(RtVec3) + corners * sizeof(uint32_t));
    return 1;
}

/* Roughly, the mesh that each of a tube's points becomes. */
enum { TUBE_BYTES_A_POINT = 4096 };

static int tube(lua_State *L) {
    static const Signature signature = {"tube", 3, {"points", "radius", "material"}};
    Args args = args_read(L, &signature);
    size_t count = list_length(&args, 0);
    const RtVec3 *points = read_list(&args, 0, &POINT, count);
    double radius = arg_number(&args, 1);
    RtMaterial *material = arg_material(&args, 2);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    handle_fill(&args, handle, rt_tube(points, count, radius, material, &error), &error);
    account_for(L, count * TUBE_BYTES_A_POINT);
    return 1;
}

void open_mesh(lua_State *L) {
    static const luaL_Reg functions[] = {{"mesh", new_mesh}, {"tube", tube}, {0}};
    luaL_setfuncs(L, functions, 0);
}
