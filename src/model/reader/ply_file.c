#include "image/bytes.h"
#include "model/reader/ply.h"
#include "model/reader/text.h"
#include "rtlua/model.h"
#include <stdlib.h>
#include <strings.h>

static PlyType type_named(Reader *reader, const char *name) {
    static const struct {
        const char *names;
        PlyType type;
    } types[] = {{"char int8", {1, false, true}},    {"uchar uint8", {1, false, false}},
                 {"short int16", {2, false, true}},  {"ushort uint16", {2, false, false}},
                 {"int int32", {4, false, true}},    {"uint uint32", {4, false, false}},
                 {"int64", {8, false, true}},        {"uint64", {8, false, false}},
                 {"float float32", {4, true, true}}, {"double float64", {8, true, true}}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (is_one_of(name, types[i].names)) return types[i].type;
    give_up(reader, "its header has the unknown type '%s'", name);
}

static PlyRole role_named(const char *name, bool is_list) {
    static const char *const names[PLY_UNUSED] = {"x",
                                                  "y",
                                                  "z",
                                                  "nx normal_x normalx",
                                                  "ny normal_y normaly",
                                                  "nz normal_z normalz",
                                                  "red r diffuse_red",
                                                  "green g diffuse_green",
                                                  "blue b diffuse_blue",
                                                  "alpha a diffuse_alpha",
                                                  "s u texture_u texture_s",
                                                  "t v texture_v texture_t",
                                                  "texnumber",
                                                  "vertex_indices vertex_index",
                                                  "texcoord texcoords"};
    for (PlyRole role = 0; role < PLY_UNUSED; role++)
        if (is_one_of(name, names[role]) && is_list == (role >= PLY_CORNERS)) return role;
    return PLY_UNUSED;
}

static void read_element(PlyFile *ply, char *line) {
    static const char *const names[PLY_OTHER] = {"vertex vertices", "face faces", "tristrips"};
    const char *name = take_word(&line);
    double count = 0;
    if (!take_numbers(&line, &count, 1) || !(count >= 0))
        give_up(ply->reader, "its header has no count for '%s'", name);
    PlyKind kind = 0;
    while (kind < PLY_OTHER && !is_one_of(name, names[kind])) kind++;
    bool is_face = kind == PLY_FACE || kind == PLY_STRIPS;
    check_count(ply->reader, count, is_face ? "faces" : "vertices or other elements",
                is_face ? RT_MAX_MODEL_FACES : RT_MAX_MESH_SIZE);
    *(PlyElement *)extend(ply->reader, &ply->elements, 1, sizeof(PlyElement)) =
        (PlyElement){.name = name, .kind = kind, .count = (size_t)count};
}

static void read_property(PlyFile *ply, char *line) {
    if (ply->elements.count == 0) give_up(ply->reader, "its header has a property of no element");
    PlyElement *element = (PlyElement *)ply->elements.items + ply->elements.count - 1;
    PlyProperty *property = extend(ply->reader, &element->properties, 1, sizeof *property);
    const char *type = take_word(&line);
    bool is_list = is_one_of(type, "list");
    property->count = is_list ? type_named(ply->reader, take_word(&line)) : (PlyType){0};
    property->type = type_named(ply->reader, is_list ? take_word(&line) : type);
    property->role = role_named(take_word(&line), is_list);
    element->has[property->role] = true;
    element->types[property->role] = property->type;
}

/* Returns whether it names a format. */
static bool read_header_line(PlyFile *ply, char *line) {
    const char *keyword = take_word(&line);
    if (is_one_of(keyword, "element")) read_element(ply, line);
    if (is_one_of(keyword, "property")) read_property(ply, line);
    const char *word = is_one_of(keyword, "format comment obj_info") ? take_word(&line) : "";
    if (is_one_of(word, "TextureFile"))
        *(char **)extend(ply->reader, &ply->texture_names, 1, sizeof line) = line;
    if (!is_one_of(keyword, "format")) return false;
    ply->is_text = is_one_of(word, "ascii");
    ply->big_endian = is_one_of(word, "binary_big_endian");
    return ply->is_text || ply->big_endian || is_one_of(word, "binary_little_endian");
}

PlyFile ply_open(Reader *reader, Content file) {
    PlyFile ply = {.reader = reader, .rest = as_text(reader, file)};
    const char *magic = take_line(&ply.rest);
    if (!magic || strcasecmp(magic, "ply") != 0) give_up(reader, "not a PLY file");
    if (!memmem(ply.rest.bytes, ply.rest.size, "end_header", 10))
        give_up(reader, "it is cut short: its header has no end");
    bool has_format = false;
    for (char *line; (line = take_line(&ply.rest)) && strcmp(line, "end_header") != 0;)
        has_format |= read_header_line(&ply, line);
    if (!has_format) give_up(reader, "its header names no known format");
    return ply;
}

static bool take_binary(PlyFile *ply, PlyType type, double *number) {
    size_t size = (size_t)type.size;
    if (ply->rest.size < size) return false;
    const uint8_t *at = (const uint8_t *)ply->rest.bytes;
    ply->rest = (Content){ply->rest.bytes + size, ply->rest.size - size};
    uint64_t bits = 0, sign = (uint64_t)type.is_signed << (8 * size - 1);
    for (size_t i = 0; i < size; i++) bits = bits << 8 | at[ply->big_endian ? i : size - 1 - i];
    if (!type.is_float)
        *number = (double)(int64_t)((bits ^ sign) - sign);
    else if (size == sizeof(float))
        *number = (double)float_at(at, ply->big_endian);
    else
        memcpy(number, &bits, sizeof bits);
    return true;
}

/* From `line`, if the file is text. */
static bool take_value(PlyFile *ply, const PlyElement *element, char **line, PlyType type,
                       double *number) {
    if (!ply->is_text) return take_binary(ply, type, number);
    const char *word = take_numeral(line);
    if (!*word && ply->rest.size == 0) return false;
    if (!*word) give_up(ply->reader, "it is damaged: a %s has too few numbers", element->name);
    if (!is_numeral(word))
        give_up(ply->reader, "'%.40s' in a %s is not a number", word, element->name);
    *number = strtod(word, NULL);
    return true;
}

static void keep_value(PlyFile *ply, const PlyProperty *property, double number, PlyRow *row) {
    PlyRole role = property->role;
    /* Many writers put unsigned colours in a char or a short. */
    PlyType type = property->type;
    if (role >= PLY_RED && role <= PLY_ALPHA && number < 0 && type.size <= 2)
        number += 1 << 8 * type.size;
    row->values[role] = number;
    if (role == PLY_CORNERS || role == PLY_CORNER_UVS)
        *(double *)extend(ply->reader, role == PLY_CORNERS ? &row->corners : &row->corner_uvs, 1,
                          sizeof number) = number;
}

bool ply_take_row(PlyFile *ply, const PlyElement *element, PlyRow *row) {
    char *line = NULL;
    while (ply->is_text && (!line || !*line))
        if (!(line = take_line(&ply->rest))) return false;
    row->corners.count = row->corner_uvs.count = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        const PlyProperty *property = (PlyProperty *)element->properties.items + i;
        double count = 1, number = 0;
        if (property->count.size && !take_value(ply, element, &line, property->count, &count))
            return false;
        for (size_t done = 0; (double)done < count; done++) {
            if (!take_value(ply, element, &line, property->type, &number)) return false;
            keep_value(ply, property, number, row);
        }
    }
    return true;
}
