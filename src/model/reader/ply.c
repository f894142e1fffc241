/* Assimp hangs, aborts or makes up zeros where a PLY holds less than its header says. So the body
 * is walked here first. Only vertices and faces are passed on, since it misreads what follows an
 * element that it does not know. */
#include "image/bytes.h"
#include "model/reader/text.h"
#include "rtlua/model.h"
#include <stdlib.h>

typedef struct {
    int count_size; /* 0 unless it is a list */
    int size;
} Property;

typedef struct {
    const char *name;
    size_t count;
    bool is_kept;
    List properties;
} Element;

typedef struct {
    Reader *reader;
    const char *format;
    bool is_text, big_endian;
    List texture_names, declarations; /* the lines of the header that are passed on */
    List elements;
    double faces;
    List out;
} Ply;

static int size_of_type(Reader *reader, const char *name) {
    static const char *const names[] = {" char uchar int8 uint8 ", " short ushort int16 uint16 ",
                                        " int uint float int32 uint32 float32 ",
                                        " double float64 "};
    char word[16];
    snprintf(word, sizeof word, " %s ", name);
    for (int i = 0; i < 4; i++)
        if (strstr(names[i], word)) return 1 << i;
    give_up(reader, "its header has the unknown type '%s'", name);
}

static void read_element(Ply *ply, char *line) {
    const char *name = take_word(&line);
    double count = 0;
    if (!take_numbers(&line, &count, 1) || !(count >= 0))
        give_up(ply->reader, "its header has no count for '%s'", name);
    bool is_face = strcmp(name, "face") == 0 || strcmp(name, "tristrips") == 0;
    if (is_face) ply->faces += count;
    check_count(ply->reader, count, is_face ? "faces" : "vertices or other elements",
                is_face ? RT_MAX_MODEL_FACES : RT_MAX_MESH_SIZE);
    *(Element *)extend(ply->reader, &ply->elements, 1, sizeof(Element)) = (Element){
        .name = name, .count = (size_t)count, .is_kept = is_face || strcmp(name, "vertex") == 0};
}

static void read_property(Ply *ply, char *line) {
    if (ply->elements.count == 0) give_up(ply->reader, "its header has a property of no element");
    Element *element = (Element *)ply->elements.items + ply->elements.count - 1;
    Property *property = extend(ply->reader, &element->properties, 1, sizeof *property);
    const char *type = take_word(&line);
    bool is_list = strcmp(type, "list") == 0;
    property->count_size = is_list ? size_of_type(ply->reader, take_word(&line)) : 0;
    property->size = size_of_type(ply->reader, is_list ? take_word(&line) : type);
}

static void read_format(Ply *ply, const char *line) {
    ply->is_text = starts_with(line, "ascii");
    ply->big_endian = starts_with(line, "binary_big_endian");
    bool is_known = ply->is_text || ply->big_endian || starts_with(line, "binary_little_endian");
    ply->format = is_known ? line : NULL;
}

static void read_declaration(Ply *ply, const char *keyword, char *line) {
    size_t start = ply->declarations.count;
    add_line(ply->reader, &ply->declarations, keyword, line);
    (strcmp(keyword, "element") == 0 ? read_element : read_property)(ply, line);
    if (!((Element *)ply->elements.items)[ply->elements.count - 1].is_kept)
        ply->declarations.count = start;
}

static void read_header_line(Ply *ply, char *line) {
    const char *keyword = take_word(&line);
    if (strcmp(keyword, "format") == 0)
        read_format(ply, line);
    else if (strcmp(keyword, "element") == 0 || strcmp(keyword, "property") == 0)
        read_declaration(ply, keyword, line);
    else if (starts_with(line, "TextureFile"))
        add_line(ply->reader, &ply->texture_names, keyword, line);
}

static void read_header(Ply *ply, Content *rest) {
    const char *magic = take_line(rest);
    if (!magic || strcasecmp(magic, "ply") != 0) give_up(ply->reader, "not a PLY file");
    if (!memmem(rest->bytes, rest->size, "end_header", 10))
        give_up(ply->reader, "it is cut short: its header has no end");
    for (char *line; (line = take_line(rest)) && strcmp(line, "end_header") != 0;)
        read_header_line(ply, line);
    if (!ply->format) give_up(ply->reader, "its header names no known format");
}

/* Assimp takes line ends at the start of binary data for the header's, each release in its own way.
 * So that data is given a spare first byte, as an element of a kind that it knows and ignores.
 * From 5.3 on it misses a texture that is named after the first element. */
static void write_header(Ply *ply) {
    add_line(ply->reader, &ply->out, "ply\nformat", ply->format);
    add_bytes(ply->reader, &ply->out, ply->texture_names.items, ply->texture_names.count);
    if (!ply->is_text) add_text(ply->reader, &ply->out, "element edge 1\nproperty uchar spare\n");
    add_bytes(ply->reader, &ply->out, ply->declarations.items, ply->declarations.count);
    add_text(ply->reader, &ply->out, ply->is_text ? "end_header\n" : "end_header\n*");
}

static bool skip_binary(const Ply *ply, const Element *element, Bytes *rest) {
    const Property *properties = element->properties.items;
    for (size_t i = 0; i < element->properties.count; i++) {
        int count_size = properties[i].count_size;
        const uint8_t *at = bytes_take(rest, (size_t)count_size);
        size_t count = at && count_size ? unsigned_at(at, count_size, ply->big_endian) : 1;
        if (!at || !bytes_take(rest, count * (size_t)properties[i].size)) return false;
    }
    return true;
}

/* Each element has a line. Assimp would take a blank one for an element. */
static bool copy_text(Ply *ply, const Element *element, Content *rest) {
    char *line = take_line(rest);
    while (line && !*line) line = take_line(rest);
    if (!line) return false;
    const Property *properties = element->properties.items;
    for (size_t i = 0; i < element->properties.count; i++)
        for (long words = 1, done = 0; done < words; done++) {
            const char *word = take_numeral(&line);
            if (!*word && rest->size == 0) return false;
            if (!*word)
                give_up(ply->reader, "it is damaged: a %s has too few numbers", element->name);
            if (!is_numeral(word))
                give_up(ply->reader, "'%.40s' in a %s is not a number", word, element->name);
            if (done == 0 && properties[i].count_size) words += (int)strtol(word, NULL, 10);
            add_text(ply->reader, &ply->out, word);
            add_text(ply->reader, &ply->out, " ");
        }
    add_text(ply->reader, &ply->out, "\n");
    return true;
}

static void copy_all(Ply *ply, const Element *element, Content *rest) {
    Bytes bytes = {(uint8_t *)rest->bytes, rest->size};
    size_t start = ply->out.count;
    for (size_t done = 0; done < element->count; done++)
        if (!(ply->is_text ? copy_text(ply, element, rest) : skip_binary(ply, element, &bytes)))
            give_up(ply->reader, "it is cut short: it has %zu of its %zu '%s' elements", done,
                    element->count, element->name);
    if (!ply->is_text) {
        add_bytes(ply->reader, &ply->out, rest->bytes, rest->size - bytes.size);
        *rest = (Content){rest->bytes + rest->size - bytes.size, bytes.size};
    }
    if (!element->is_kept) ply->out.count = start;
}

Content mend_ply(Reader *reader, Content file) {
    Ply ply = {.reader = reader};
    Content body = as_text(reader, file);
    read_header(&ply, &body);
    if (ply.faces == 0) give_up(reader, "it has no faces: a cloud of points cannot be rendered");
    write_header(&ply);
    for (size_t i = 0; i < ply.elements.count; i++)
        copy_all(&ply, (Element *)ply.elements.items + i, &body);
    return content_of(ply.out);
}
