/* A glTF may hold its vertices as small whole numbers, whose bytes Assimp would take for floats.
 * They are written out as floats, into one more buffer. */
#include "image/bytes.h"
#include "model/reader/json.h"
#include "model/reader/text.h"
#include <stdlib.h>

enum { GL_BYTE = 5120, GL_SHORT = 5122, GL_UNSIGNED_SHORT = 5123, GL_FLOAT = 5126 };

typedef struct {
    Reader *reader;
    cJSON *root;
    Content chunk;
    List accessors, views, buffers; /* of Item */
    List floats;                    /* of bytes */
} Source;

typedef struct {
    cJSON *json;
    Content content; /* of a buffer, once it is read */
} Item;

/* cJSON walks an array to find an item, and a file may have a hundred thousand. */
static List list_items(Reader *reader, const cJSON *array) {
    List items = {0};
    cJSON *json = NULL;
    cJSON_ArrayForEach(json, array) * (Item *)extend(reader, &items, 1, sizeof(Item)) =
        (Item){.json = json};
    return items;
}

static Item *item_at(const Source *source, List items, double index) {
    if (index < 0 || index >= (double)items.count)
        give_up(source->reader, "it is damaged: it refers to data that is not there");
    return (Item *)items.items + (size_t)index;
}

static Content decode_data_uri(Reader *reader, const char *uri) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    List bytes = {0};
    uint32_t bits = 0, count = 0;
    for (const char *c = uri + strcspn(uri, ","); *c; c++) {
        const char *digit = strchr(digits, *c);
        if (!digit) continue;
        bits = bits << 6 | (uint32_t)(digit - digits);
        count += 6;
        if (count < 8) continue;
        count -= 8;
        add_bytes(reader, &bytes, &(uint8_t){(uint8_t)(bits >> count)}, 1);
    }
    return content_of(bytes);
}

static Content buffer_at(const Source *source, double index) {
    Reader *reader = source->reader;
    Item *buffer = item_at(source, source->buffers, index);
    const char *uri = cJSON_GetStringValue(FIELD(buffer->json, "uri"));
    if (!uri) return source->chunk;
    if (!buffer->content.bytes)
        buffer->content =
            starts_with(uri, "data:")
                ? decode_data_uri(reader, uri)
                : read_content(reader, must(reader, find_file(reader, reader->path, uri)));
    return buffer->content;
}

static float number_at(const uint8_t *at, int size, bool is_signed, bool is_normalized) {
    float range = size == 1 ? 256 : 65536, value = (float)unsigned_at(at, size, false);
    if (is_signed && value >= range / 2) value -= range;
    return is_normalized ? fmaxf(value / ((is_signed ? range / 2 : range) - 1), -1) : value;
}

static void add_floats(Source *source, const cJSON *accessor, int type, int width) {
    const cJSON *view = item_at(source, source->views, number_in(accessor, "bufferView", -1))->json;
    Content buffer = buffer_at(source, number_in(view, "buffer", -1));
    int size = type < GL_SHORT ? 1 : 2;
    double start = number_in(view, "byteOffset", 0) + number_in(accessor, "byteOffset", 0),
           stride = number_in(view, "byteStride", size * width),
           count = number_in(accessor, "count", 0);
    if (!(start >= 0 && stride >= 1 && count >= 1 &&
          start + (count - 1) * stride + size * width <= (double)buffer.size))
        give_up(source->reader, "it is damaged or cut short: its vertices run past their buffer");
    bool is_normalized = cJSON_IsTrue(FIELD(accessor, "normalized"));
    for (size_t i = 0; i < (size_t)count; i++)
        for (int j = 0; j < width; j++) {
            const char *at = buffer.bytes + (size_t)(start + (double)i * stride + j * size);
            float value = number_at((const uint8_t *)at, size, type % 2 == 0, is_normalized);
            add_bytes(source->reader, &source->floats, &value, sizeof value);
        }
}

static void convert(Source *source, double index, int width) {
    cJSON *accessor = item_at(source, source->accessors, index)->json;
    double type = number_in(accessor, "componentType", 0);
    if (type == GL_FLOAT) return;
    if (type < GL_BYTE || type > GL_UNSIGNED_SHORT || FIELD(accessor, "sparse") ||
        !FIELD(accessor, "bufferView"))
        give_up(source->reader, "its vertices are whole numbers of a kind that is not supported");
    size_t start = source->floats.count;
    add_floats(source, accessor, (int)type, width);

    cJSON *views = FIELD(source->root, "bufferViews"), *view = cJSON_CreateObject();
    cJSON_AddNumberToObject(view, "buffer", (double)source->buffers.count);
    cJSON_AddNumberToObject(view, "byteOffset", (double)start);
    cJSON_AddNumberToObject(view, "byteLength", (double)(source->floats.count - start));
    cJSON_AddItemToArray(views, view);
    set_field(accessor, "bufferView", cJSON_CreateNumber((double)source->views.count));
    set_field(accessor, "byteOffset", cJSON_CreateNumber(0));
    set_field(accessor, "componentType", cJSON_CreateNumber(GL_FLOAT));
    *(Item *)extend(source->reader, &source->views, 1, sizeof(Item)) = (Item){.json = view};
}

/* Tangents may be whole numbers too, and are not used. */
static void convert_attributes(Source *source, cJSON *attributes) {
    cJSON *attribute = NULL;
    cJSON_DeleteItemFromObjectCaseSensitive(attributes, "TANGENT");
    cJSON_ArrayForEach(attribute, attributes) {
        const char *name = attribute->string ? attribute->string : "";
        if (starts_with(name, "TEXCOORD")) convert(source, attribute->valuedouble, 2);
        if (strcmp(name, "POSITION") == 0 || strcmp(name, "NORMAL") == 0)
            convert(source, attribute->valuedouble, 3);
    }
}

static void convert_mesh(Source *source, const cJSON *mesh) {
    cJSON *primitive = NULL, *target = NULL;
    cJSON_ArrayForEach(primitive, FIELD(mesh, "primitives")) {
        convert_attributes(source, FIELD(primitive, "attributes"));
        cJSON_ArrayForEach(target, FIELD(primitive, "targets")) convert_attributes(source, target);
    }
}

void unquantize(Reader *reader, cJSON *root, Content chunk) {
    Source source = {.reader = reader,
                     .root = root,
                     .chunk = chunk,
                     .accessors = list_items(reader, FIELD(root, "accessors")),
                     .views = list_items(reader, FIELD(root, "bufferViews")),
                     .buffers = list_items(reader, FIELD(root, "buffers"))};
    const cJSON *mesh = NULL;
    cJSON_ArrayForEach(mesh, FIELD(root, "meshes")) convert_mesh(&source, mesh);
    free(source.accessors.items);
    free(source.views.items);
    free(source.buffers.items);
    reader->floats = content_of(source.floats);
    if (!reader->floats.size) return;
    cJSON *buffer = cJSON_CreateObject();
    cJSON_AddStringToObject(buffer, "uri", FLOATS_NAME);
    cJSON_AddNumberToObject(buffer, "byteLength", (double)reader->floats.size);
    cJSON_AddItemToArray(FIELD(root, "buffers"), buffer);
}
