/* The constructors of shapes that take lists. */
#include "lua/lists.h"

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

enum { VERTICES, FACES, MATERIAL_FIELD, NORMALS, UVS, COLORS, SMOOTH, CREASE, MOVED };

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
        "mesh",
        3,
        {"vertices", "faces", "material", "normals", "uvs", "colors", "smooth", "crease", "moved"}};
    /* An empty table in second place is a list of faces. */
    Args args = lua_gettop(L) > 2 ? args_with_options(L, &signature) : args_read(L, &signature);
    RtMesh mesh = {.vertex_count = list_length(&args, VERTICES)};
    mesh.vertices = read_list(&args, VERTICES, &POINT, mesh.vertex_count);
    mesh.normals = read_per_vertex(&args, NORMALS, &POINT, mesh.vertex_count);
    mesh.uvs = read_per_vertex(&args, UVS, &UV, mesh.vertex_count);
    mesh.colors = read_per_vertex(&args, COLORS, &COLOR, mesh.vertex_count);
    mesh.moved = read_per_vertex(&args, MOVED, &POINT, mesh.vertex_count);
    size_t corners = read_faces(&args, &mesh);
    mesh.crease = arg_number_or(&args, CREASE, 0);
    mesh.smooth = arg_boolean_or(&args, SMOOTH, mesh.normals || arg_given(&args, CREASE));
    if (arg_given(&args, CREASE) && mesh.crease == 0 && !mesh.normals) mesh.smooth = false;
    if (!mesh.smooth) mesh.normals = NULL;
    RtMaterial *material = arg_material(&args, MATERIAL_FIELD);
    RtError error;
    void **handle = handle_new(L, &SHAPE);
    handle_fill(&args, handle, rt_mesh(&mesh, material, &error), &error);
    account_for(L, mesh.vertex_count * sizeof(RtVec3) + corners * sizeof(uint32_t));
    return 1;
}

void open_mesh(lua_State *L) {
    static const luaL_Reg functions[] = {{"mesh", new_mesh}, {0}};
    luaL_setfuncs(L, functions, 0);
}
