/* Blender gives a smooth mesh's normals for each vertex and through a list of indices. Older
 * releases of Assimp drop such a layer, so a binary FBX is copied with those spelled out. */
#include "model/reader/inflate.h"
#include "model/reader/text.h"
#include <stdlib.h>

#define DAMAGED "it is damaged or cut short: export or download it again"

enum { HEADER_SIZE = 27, ARRAY_HEAD = 13, FIRST_WIDE_VERSION = 7500 };

typedef struct {
    Reader *reader;
    const uint8_t *start;
    int width; /* of the three numbers with which a node starts: its end, and its properties' count
                  and size */
    List out;
} Fbx;

typedef struct {
    Bytes head; /* those numbers, and its name after its length */
    Bytes properties, children;
} Node;

static Bytes take(const Fbx *fbx, Bytes *rest, uint64_t size) {
    const uint8_t *at = bytes_take(rest, size);
    if (!at) give_up(fbx->reader, DAMAGED);
    return (Bytes){at, size};
}

/* False, and takes nothing, at the end of the list. */
static bool take_node(const Fbx *fbx, Bytes *rest, Node *node) {
    size_t width = (size_t)fbx->width;
    uint64_t end = rest->size > 3 * width ? little_endian(rest->at, fbx->width) : 0;
    if (end == 0) return false;
    node->head = take(fbx, rest, 3 * width + 1 + rest->at[3 * width]);
    node->properties = take(fbx, rest, little_endian(node->head.at + 2 * width, fbx->width));
    node->children = take(fbx, rest, end - (uint64_t)(rest->at - fbx->start));
    return true;
}

static bool is_named(const Fbx *fbx, const Node *node, const char *name) {
    Bytes rest = node->head;
    return bytes_take(&rest, 3 * (size_t)fbx->width + 1) && bytes_match(&rest, name) && !rest.size;
}

/* The properties of the child with this name, or none. */
static Bytes find_child(const Fbx *fbx, const Node *parent, const char *name) {
    Node child;
    for (Bytes rest = parent->children; take_node(fbx, &rest, &child);)
        if (is_named(fbx, &child, name)) return child.properties;
    return (Bytes){0};
}

static bool text_starts_with(Bytes property, const char *start) {
    return bytes_take(&property, 5) && bytes_match(&property, start);
}

static Content read_array(const Fbx *fbx, Bytes property, size_t item_size) {
    const uint8_t *head = take(fbx, &property, ARRAY_HEAD).at;
    uint64_t size = little_endian(head + 1, 4) * item_size;
    if (little_endian(head + 5, 4)) return inflated(fbx->reader, property, size, true);
    return (Content){(char *)take(fbx, &property, size).at, size};
}

static void set_number(Fbx *fbx, size_t offset, int size, uint64_t value) {
    for (int i = 0; i < size; i++)
        ((uint8_t *)fbx->out.items)[offset + (size_t)i] = (uint8_t)(value >> 8 * i);
}

/* What a layer holds, and how many numbers each item has. */
typedef struct {
    const char *layer, *values, *indices;
    size_t count;
} LayerKind;

static const LayerKind LAYERS[] = {{"LayerElementNormal", "Normals", "NormalsIndex", 3},
                                   {"LayerElementUV", "UV", "UVIndex", 2},
                                   {"LayerElementColor", "Colors", "ColorIndex", 4}};

/* NULL unless the node is a layer that needs spelling out. */
static const LayerKind *indexed_kind(const Fbx *fbx, const Node *node) {
    for (const LayerKind *kind = LAYERS; kind < LAYERS + COUNT_OF(LAYERS); kind++)
        if (is_named(fbx, node, kind->layer) && find_child(fbx, node, kind->indices).size &&
            text_starts_with(find_child(fbx, node, "MappingInformationType"), "ByVert") &&
            text_starts_with(find_child(fbx, node, "ReferenceInformationType"), "Index"))
            return kind;
    return NULL;
}

static void spell_out(Fbx *fbx, Bytes array, Bytes index_array, size_t count) {
    size_t start = fbx->out.count;
    add_bytes(fbx->reader, &fbx->out, take(fbx, &(Bytes){array.at, array.size}, ARRAY_HEAD).at,
              ARRAY_HEAD);
    size_t number_size = array.at[0] == 'f' ? 4 : 8, size = count * number_size;
    Content values = read_array(fbx, array, number_size), indices = read_array(fbx, index_array, 4);
    for (size_t i = 0; i < indices.size; i += 4) {
        size_t index = little_endian((uint8_t *)indices.bytes + i, 4);
        char *item = memset(extend(fbx->reader, &fbx->out, size, 1), 0, size);
        if (index < values.size / size) memcpy(item, values.bytes + index * size, size);
    }
    set_number(fbx, start + 1, 4, indices.size / 4 * count);
    set_number(fbx, start + 5, 4, 0);
    set_number(fbx, start + 9, 4, indices.size / 4 * size);
}

static void copy_children(Fbx *fbx, const Node *parent, const LayerKind *kind) {
    static const char DIRECT[] = "S\6\0\0\0Direct";
    Bytes rest = parent->children;
    for (Node node; take_node(fbx, &rest, &node);) {
        size_t start = fbx->out.count, properties = start + node.head.size;
        add_bytes(fbx->reader, &fbx->out, node.head.at, node.head.size);
        if (kind && is_named(fbx, &node, "ReferenceInformationType"))
            add_bytes(fbx->reader, &fbx->out, DIRECT, sizeof DIRECT - 1);
        else if (kind && is_named(fbx, &node, kind->values))
            spell_out(fbx, node.properties, find_child(fbx, parent, kind->indices), kind->count);
        else
            add_bytes(fbx->reader, &fbx->out, node.properties.at, node.properties.size);
        set_number(fbx, start + 2 * (size_t)fbx->width, fbx->width, fbx->out.count - properties);
        copy_children(fbx, &node, indexed_kind(fbx, &node));
        set_number(fbx, start, fbx->width, fbx->out.count);
    }
    add_bytes(fbx->reader, &fbx->out, rest.at, rest.size);
}

Content mend_fbx(Reader *reader, Content file) {
    if (!starts_with(file.bytes, "Kaydara FBX Binary")) return skip_byte_order_mark(file);
    Fbx fbx = {.reader = reader, .start = (uint8_t *)file.bytes};
    Node root = {.children = {fbx.start, file.size}};
    add_bytes(reader, &fbx.out, take(&fbx, &root.children, HEADER_SIZE).at, HEADER_SIZE);
    fbx.width = little_endian(fbx.start + HEADER_SIZE - 4, 4) < FIRST_WIDE_VERSION ? 4 : 8;
    copy_children(&fbx, &root, NULL);
    free(file.bytes);
    return content_of(fbx.out);
}
