/* From a PLY's elements to meshes. Assimp knows few names for their properties, keeps nothing that
 * belongs to a face or its corners, and in each release misreads other binary data. */
#include "model/reader/ply.h"
#include "model/reader/draft.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Draft draft;
    MeshDraft whole;
    List face_colors, face_textures; /* an AiColor and an unsigned for each face, or empty */
    List corner_uvs;                 /* an AiVector for each corner, or empty */
    size_t texture_count;
} Ply;

static AiVector vector_at(const PlyRow *row, PlyRole first) {
    return floats_of(rt_vec3(row->values[first], row->values[first + 1], row->values[first + 2]));
}

static AiColor color_of(const PlyRow *row) {
    AiVector color = vector_at(row, PLY_RED);
    return (AiColor){color.x, color.y, color.z, (float)row->values[PLY_ALPHA]};
}

static void add_vertex(Ply *ply, const bool *has, const PlyRow *row) {
    Reader *reader = ply->draft.reader;
    MeshDraft *mesh = &ply->whole;
    APPEND(reader, &mesh->points, AiVector) = vector_at(row, PLY_X);
    if (has[PLY_NX]) APPEND(reader, &mesh->normals, AiVector) = vector_at(row, PLY_NX);
    if (has[PLY_RED]) APPEND(reader, &mesh->colors, AiColor) = color_of(row);
    if (has[PLY_U])
        APPEND(reader, &mesh->uvs, AiVector) =
            floats_of(rt_vec3(row->values[PLY_U], row->values[PLY_V], 0));
}

static void add_corners(Ply *ply, const double *corners, size_t count) {
    Reader *reader = ply->draft.reader;
    APPEND(reader, &ply->whole.sizes, unsigned) = (unsigned)count;
    for (size_t i = 0; i < count; i++) {
        if (!(corners[i] >= 0 && corners[i] <= UINT32_MAX))
            give_up(reader, "it is damaged: a face has the vertex %g", corners[i]);
        APPEND(reader, &ply->whole.corners, unsigned) = (unsigned)corners[i];
    }
}

/* A texture's number that names none stands for none. */
static void add_face(Ply *ply, const bool *has, const PlyRow *row) {
    Reader *reader = ply->draft.reader;
    add_corners(ply, row->corners.items, row->corners.count);
    if (has[PLY_RED]) APPEND(reader, &ply->face_colors, AiColor) = color_of(row);
    double texture = row->values[PLY_TEXTURE];
    if (has[PLY_TEXTURE])
        APPEND(reader, &ply->face_textures, unsigned) =
            texture >= 0 && texture < (double)ply->texture_count ? (unsigned)texture + 1 : 0;
    const double *uvs = row->corner_uvs.items;
    for (size_t i = 0; has[PLY_CORNER_UVS] && i < row->corners.count; i++)
        APPEND(reader, &ply->corner_uvs, AiVector) =
            floats_of(2 * i + 1 < row->corner_uvs.count ? rt_vec3(uvs[2 * i], uvs[2 * i + 1], 0)
                                                        : rt_splat(0));
}

/* A -1 ends a strip, and every second triangle runs the other way. */
static void add_strips(Ply *ply, const PlyRow *row) {
    const double *at = row->corners.items;
    for (size_t i = 0, length = 0; i < row->corners.count; i++) {
        length = at[i] < 0 ? 0 : length + 1;
        if (length >= 3)
            add_corners(ply, (double[]){at[i - 1 - length % 2], at[i - 2 + length % 2], at[i]}, 3);
    }
}

/* The value that stands for 1. A type wider than a byte often holds only a byte, and is taken to
 * where the colours would otherwise all be next to black. */
static float full_value(PlyType type, float largest) {
    if (type.is_float || type.size == 0) return 1;
    if (type.size == 1 || largest < 1024) return UINT8_MAX;
    return type.size == 2 && type.is_signed && largest <= INT16_MAX ? INT16_MAX : UINT16_MAX;
}

/* Brings the colours from `first` on into the range from 0 to 1. */
static void scale_colors(const PlyElement *element, List colors, size_t first) {
    AiColor *all = colors.items;
    float brightest = 0, densest = 0;
    for (size_t i = first; i < colors.count; i++) {
        brightest = fmaxf(fmaxf(brightest, all[i].r), fmaxf(all[i].g, all[i].b));
        densest = fmaxf(densest, all[i].a);
    }
    const PlyType *types = element->types;
    AiColor full = {full_value(types[PLY_RED], brightest), full_value(types[PLY_GREEN], brightest),
                    full_value(types[PLY_BLUE], brightest), full_value(types[PLY_ALPHA], densest)};
    for (size_t i = first; i < colors.count; i++)
        all[i] =
            (AiColor){all[i].r / full.r, all[i].g / full.g, all[i].b / full.b, all[i].a / full.a};
}

static void read_rows(Ply *ply, PlyFile *file, const PlyElement *element) {
    Reader *reader = file->reader;
    const bool *has = element->has;
    if (element->count == 0) return;
    if (element->kind == PLY_OTHER) leave_out(reader, "'%.40s' elements", element->name);
    if (element->kind == PLY_VERTEX && !(has[PLY_X] && has[PLY_Y]))
        give_up(reader, "its vertices have no properties 'x' and 'y'");
    if ((element->kind == PLY_FACE || element->kind == PLY_STRIPS) && !has[PLY_CORNERS])
        give_up(reader, "its faces have no list 'vertex_indices'");
    const List *colors = element->kind == PLY_VERTEX ? &ply->whole.colors : &ply->face_colors;
    size_t first_color = colors->count;
    PlyRow row = {.values = {[PLY_ALPHA] = 1}};
    for (size_t done = 0; element->properties.count && done < element->count; done++) {
        if (!ply_take_row(file, element, &row))
            give_up(reader, "it is cut short: it has %zu of its %zu '%s' elements", done,
                    element->count, element->name);
        if (element->kind == PLY_VERTEX) add_vertex(ply, has, &row);
        if (element->kind == PLY_FACE) add_face(ply, has, &row);
        if (element->kind == PLY_STRIPS) add_strips(ply, &row);
    }
    scale_colors(element, *colors, first_color);
}

static bool are_alike(List colors) {
    const AiColor *c = colors.items;
    for (size_t i = 1; i < colors.count; i++)
        if (c[i].r != c->r || c[i].g != c->g || c[i].b != c->b) return false;
    return true;
}

/* A file with several elements of one kind may give a property to only some. And MeshLab writes
 * colours for both vertices and faces, of which one set is a filler. */
static void drop_spare_lists(Ply *ply) {
    MeshDraft *mesh = &ply->whole;
    const struct {
        List *list;
        size_t needed;
    } lists[] = {{&mesh->normals, mesh->points.count},     {&mesh->colors, mesh->points.count},
                 {&mesh->uvs, mesh->points.count},         {&ply->face_colors, mesh->sizes.count},
                 {&ply->face_textures, mesh->sizes.count}, {&ply->corner_uvs, mesh->corners.count}};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (lists[i].list->count != lists[i].needed) *lists[i].list = (List){0};
    if (mesh->colors.count && (!are_alike(mesh->colors) || are_alike(ply->face_colors)))
        ply->face_colors = (List){0};
}

static void copy_item(Reader *reader, List *to, const List *from, size_t index, size_t size) {
    if (from->count) memcpy(extend(reader, to, 1, size), (char *)from->items + index * size, size);
}

/* As a vertex of its own. */
static void copy_corner(const Ply *ply, size_t face, size_t corner, MeshDraft *to) {
    Reader *reader = ply->draft.reader;
    const MeshDraft *from = &ply->whole;
    unsigned vertex = ((unsigned *)from->corners.items)[corner];
    if (vertex >= from->points.count)
        give_up(reader, "a face has the vertex %u, but there are only %zu", vertex,
                from->points.count);
    APPEND(reader, &to->corners, unsigned) = (unsigned)to->points.count;
    copy_item(reader, &to->points, &from->points, vertex, sizeof(AiVector));
    copy_item(reader, &to->normals, &from->normals, vertex, sizeof(AiVector));
    bool own_uvs = ply->corner_uvs.count, own_color = ply->face_colors.count;
    copy_item(reader, &to->uvs, own_uvs ? &ply->corner_uvs : &from->uvs, own_uvs ? corner : vertex,
              sizeof(AiVector));
    copy_item(reader, &to->colors, own_color ? &ply->face_colors : &from->colors,
              own_color ? face : vertex, sizeof(AiColor));
}

/* A mesh for each material. */
static void split_faces(Ply *ply) {
    Reader *reader = ply->draft.reader;
    MeshDraft *meshes = zeros(reader, ply->texture_count + 1, sizeof *meshes);
    const unsigned *sizes = ply->whole.sizes.items, *textures = ply->face_textures.items;
    for (size_t face = 0, corner = 0; face < ply->whole.sizes.count; face++) {
        MeshDraft *mesh = &meshes[textures ? textures[face] : ply->whole.material];
        mesh->material = (unsigned)(mesh - meshes);
        APPEND(reader, &mesh->sizes, unsigned) = sizes[face];
        for (unsigned i = 0; i < sizes[face]; i++) copy_corner(ply, face, corner++, mesh);
    }
    for (size_t i = 0; i <= ply->texture_count; i++)
        if (meshes[i].sizes.count) draft_mesh(&ply->draft, &meshes[i]);
    free(meshes);
}

const AiScene *read_ply(Reader *reader, Content content) {
    PlyFile file = ply_open(reader, content);

    Ply ply = {.draft = draft_new(reader), .texture_count = file.texture_names.count};
    for (size_t i = 0; i < ply.texture_count; i++) {
        const char *name = ((char **)file.texture_names.items)[i];
        draft_material(&ply.draft, name, rt_splat(1), name);
    }
    ply.whole.material = ply.texture_count > 0;
    for (size_t i = 0; i < file.elements.count; i++)
        read_rows(&ply, &file, (PlyElement *)file.elements.items + i);
    drop_spare_lists(&ply);
    if (ply.corner_uvs.count || ply.face_colors.count || ply.face_textures.count)
        split_faces(&ply);
    else
        draft_mesh(&ply.draft, &ply.whole);
    return draft_finish(&ply.draft,
                        draft_node(&ply.draft, "", 0, (unsigned)ply.draft.meshes.count));
}
