/* Accessors: typed arrays that may be interleaved, sparse, or left to Draco. */
#include "model/reader/gltf/draco.h"
#include "model/reader/gltf/gltf.h"
#include "rtlua/scene.h"
#include <stdlib.h>

typedef struct {
    int code;
    size_t size;
    float most; /* what stands for 1, if it is normalized */
    bool is_signed;
} Component;

enum { FLOAT = 5126 };
static const Component COMPONENTS[] = {{5120, 1, 127, true},      {5121, 1, 255, false},
                                       {5122, 2, 32767, true},    {5123, 2, 65535, false},
                                       {5125, 4, 0x1p32F, false}, {FLOAT, 4, 1, true}};

static const Component *component_of(Gltf *gltf, const cJSON *object) {
    double code = number_in(object, "componentType", 0);
    for (size_t i = 0; i < COUNT_OF(COMPONENTS); i++)
        if (code == COMPONENTS[i].code) return &COMPONENTS[i];
    damaged(gltf, "a 'componentType' is %g", code);
}

/* 0 for the smaller matrices, which nothing that is drawn has. */
static size_t width_if_known(const cJSON *accessor) {
    static const char *const TYPES[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (says(accessor, "type", TYPES[i])) return i + 1;
    return says(accessor, "type", "MAT4") ? 16 : 0;
}

static size_t width_of(Gltf *gltf, const cJSON *accessor) {
    size_t width = width_if_known(accessor);
    if (!width) damaged(gltf, "an accessor has the type '%s'", text_in(accessor, "type"));
    return width;
}

static void check_width(Gltf *gltf, const cJSON *accessor, size_t width) {
    if (width != width_of(gltf, accessor))
        damaged(gltf, "an accessor of the type %s is used for %zu numbers at a time",
                text_in(accessor, "type"), width);
}

static size_t count_of(Gltf *gltf, const cJSON *accessor) {
    size_t count = size_in(gltf, accessor, "count");
    check_count(gltf->reader, (double)count, "vertices or corners", RT_MAX_MESH_SIZE);
    return count;
}

/* Elements in a buffer view. */
typedef struct {
    const Component *component;
    size_t width, stride;
    const uint8_t *first;
} Elements;

/* `place` names a view and an offset in it. */
static Elements elements_at(Gltf *gltf, const cJSON *place, const Component *component,
                            size_t width, size_t count) {
    Item *view = item_at(gltf, VIEWS, FIELD(place, "bufferView"));
    Bytes bytes = view_bytes(gltf, view);
    size_t size = component->size * width, stride = size_in(gltf, view->json, "byteStride"),
           offset = size_in(gltf, place, "byteOffset");
    if (stride == 0) stride = size;
    if (stride < size || stride > 256) damaged(gltf, "a 'byteStride' is %zu", stride);
    if (offset + (count ? (count - 1) * stride + size : 0) > bytes.size)
        damaged(gltf, "an accessor runs past its buffer view");
    return (Elements){component, width, stride, bytes.at + offset};
}

static uint32_t whole_at(const Elements *elements, size_t index) {
    return unsigned_at(elements->first + index * elements->stride, (int)elements->component->size,
                       false);
}

static float number_at(const uint8_t *at, const Component *component) {
    if (component->code == FLOAT) return float_at(at, false);
    float number = (float)unsigned_at(at, (int)component->size, false);
    return component->is_signed && number > component->most ? number - 2 * (component->most + 1)
                                                            : number;
}

/* Each puts an element at a place in an array. */
typedef void Store(const Elements *elements, size_t index, void *array, size_t place);

static void store_floats(const Elements *elements, size_t index, void *array, size_t place) {
    const uint8_t *at = elements->first + index * elements->stride;
    for (size_t i = 0; i < elements->width; i++, at += elements->component->size)
        ((float *)array)[place * elements->width + i] = number_at(at, elements->component);
}

static void store_index(const Elements *elements, size_t index, void *array, size_t place) {
    ((uint32_t *)array)[place] = whole_at(elements, index);
}

/* Some programs give them a signed type. They are read as unsigned. */
static const Component *index_component(Gltf *gltf, const cJSON *object) {
    const Component *component = component_of(gltf, object);
    if (component->code == FLOAT)
        damaged(gltf, "indices have the 'componentType' %d", component->code);
    return component;
}

static void store_sparse(Gltf *gltf, const cJSON *accessor, Store *store, void *array) {
    const cJSON *sparse = FIELD(accessor, "sparse"), *indices = FIELD(sparse, "indices");
    size_t count = count_of(gltf, sparse), all = count_of(gltf, accessor);
    if (count == 0) return;
    Elements places = elements_at(gltf, indices, index_component(gltf, indices), 1, count),
             values = elements_at(gltf, FIELD(sparse, "values"), component_of(gltf, accessor),
                                  width_of(gltf, accessor), count);
    for (size_t i = 0; i < count; i++) {
        size_t place = whole_at(&places, i);
        if (place >= all) damaged(gltf, "a sparse accessor of %zu has the index %zu", all, place);
        store(&values, i, array, place);
    }
}

/* Without a view, it starts as zeros. */
static void *read_elements(Gltf *gltf, const cJSON *accessor, Store *store) {
    size_t count = count_of(gltf, accessor), width = width_of(gltf, accessor);
    Elements elements = {0};
    if (cJSON_IsNumber(FIELD(accessor, "bufferView")))
        elements = elements_at(gltf, accessor, component_of(gltf, accessor), width, count);
    void *array = zeros(gltf->reader, count, width * sizeof(float));
    for (size_t i = 0; elements.first && i < count; i++) store(&elements, i, array, i);
    store_sparse(gltf, accessor, store, array);
    return array;
}

static bool is_normalized(const cJSON *accessor) {
    return cJSON_IsTrue(FIELD(accessor, "normalized"));
}

static void normalize(const Component *component, float *values, size_t count) {
    for (size_t i = 0; component->code != FLOAT && i < count; i++)
        values[i] = fmaxf(values[i] / component->most, -1);
}

/* What is made of an accessor. */
typedef struct {
    Values values;
    float *fractions; /* a normalized copy, if one was needed */
} Accessor;

static void give_values(Gltf *gltf, Item *accessor, Values values) {
    const Component *component = component_of(gltf, accessor->json);
    if (is_normalized(accessor->json)) normalize(component, values.at, values.count * values.width);
    accessor->made = zeros(gltf->reader, 1, sizeof(Accessor));
    ((Accessor *)accessor->made)->values = values;
}

Values read_values(Gltf *gltf, const cJSON *accessor, size_t width) {
    Item *item = item_if_any(gltf, ACCESSORS, accessor);
    if (!item) return (Values){0};
    if (width) check_width(gltf, item->json, width);
    if (!item->made)
        give_values(gltf, item,
                    (Values){read_elements(gltf, item->json, store_floats),
                             count_of(gltf, item->json), width_of(gltf, item->json)});
    return ((Accessor *)item->made)->values;
}

Values read_fractions(Gltf *gltf, const cJSON *accessor) {
    Values values = read_values(gltf, accessor, 0);
    if (!values.at) return values;
    const Item *item = item_at(gltf, ACCESSORS, accessor);
    const Component *component = component_of(gltf, item->json);
    if (is_normalized(item->json) || component->code == FLOAT) return values;
    Accessor *made = item->made;
    size_t count = values.count * values.width;
    if (!made->fractions) {
        made->fractions = zeros(gltf->reader, count, sizeof(float));
        memcpy(made->fractions, values.at, count * sizeof(float));
        normalize(component, made->fractions, count);
    }
    return (Values){made->fractions, values.count, values.width};
}

Values read_values_if_fit(Gltf *gltf, const cJSON *accessor, size_t width) {
    const Item *item = item_if_there(gltf, ACCESSORS, accessor);
    if (!item || width_if_known(item->json) != width) return (Values){0};
    return read_values(gltf, accessor, width);
}

List read_indices(Gltf *gltf, const cJSON *accessor) {
    const cJSON *json = item_at(gltf, ACCESSORS, accessor)->json;
    index_component(gltf, json);
    if (width_of(gltf, json) != 1) damaged(gltf, "indices have the type %s", text_in(json, "type"));
    return (List){read_elements(gltf, json, store_index), count_of(gltf, json), 0};
}

/* Where a morph target's elements go. */
typedef struct {
    Reader *reader;
    const Component *normalized; /* or NULL */
    uint32_t target;
    size_t vertices;
    List *moves;
} Target;

static void add_move(const Target *target, size_t vertex, float by[3]) {
    if (vertex >= target->vertices || (by[0] == 0 && by[1] == 0 && by[2] == 0)) return;
    if (target->normalized) normalize(target->normalized, by, 3);
    *(Move *)extend(target->reader, target->moves, 1, sizeof(Move)) =
        (Move){target->target, (uint32_t)vertex, {by[0], by[1], by[2]}};
}

static void store_move(const Elements *elements, size_t index, void *target, size_t place) {
    float by[3] = {0};
    store_floats(elements, index, by, 0);
    add_move(target, place, by);
}

/* A face may have hundreds of targets, so none is kept whole, and a sparse one is never spread. */
size_t read_moves(Gltf *gltf, const cJSON *accessor, uint32_t target, size_t vertices,
                  List *moves) {
    const cJSON *json = item_at(gltf, ACCESSORS, accessor)->json;
    check_width(gltf, json, 3);
    size_t count = count_of(gltf, json);
    Target to = {gltf->reader, is_normalized(json) ? component_of(gltf, json) : NULL, target,
                 vertices, moves};
    if (cJSON_IsNumber(FIELD(json, "bufferView"))) {
        float *all = read_elements(gltf, json, store_floats);
        for (size_t i = 0; i < count; i++) add_move(&to, i, all + 3 * i);
        free(all);
    } else {
        store_sparse(gltf, json, store_move, &to);
    }
    return count;
}

List read_draco(Gltf *gltf, const cJSON *primitive, const cJSON *draco) {
    Bytes bytes = view_bytes(gltf, item_at(gltf, VIEWS, FIELD(draco, "bufferView")));
    size_t vertices = 0, triangles = 0;
    DracoMesh *mesh = draco_decode(bytes.at, bytes.size, &vertices, &triangles);
    if (!mesh) damaged(gltf, "its Draco data cannot be decoded");
    const cJSON *stored = FIELD(draco, "attributes");
    EACH(attribute, FIELD(primitive, "attributes")) {
        if (!attribute->string || !FIELD(stored, attribute->string)) continue;
        Item *accessor = item_at(gltf, ACCESSORS, attribute);
        size_t width = width_of(gltf, accessor->json);
        Values values = {zeros(gltf->reader, vertices, width * sizeof(float)), vertices, width};
        if (!draco_values(mesh, size_in(gltf, stored, attribute->string), width, values.at))
            damaged(gltf, "its Draco data lacks %s", attribute->string);
        give_values(gltf, accessor, values);
    }
    List corners = {zeros(gltf->reader, triangles, sizeof(uint32_t[3])), 3 * triangles, 0};
    draco_corners(mesh, corners.items);
    draco_free(mesh);
    return corners;
}
