/* Buffers, and views of them. Each is read when it is first needed. */
#include "model/reader/gltf/gltf.h"
#include "model/reader/text.h"
#include "rtlua/model.h"
#include <meshoptimizer.h>
#include <stdlib.h>

static int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    if (c == '+' || c == '-') return 62;
    return c == '/' || c == '_' ? 63 : -1;
}

Bytes decode_data_uri(Gltf *gltf, const char *uri) {
    const char *text = strstr(uri, ";base64,");
    if (!text) return (Bytes){0};
    uint8_t *bytes = zeros(gltf->reader, strlen(text), 1);
    size_t size = 0;
    uint32_t bits = 0, count = 0;
    for (text += strlen(";base64,"); *text && *text != '='; text++) {
        int digit = base64_digit(*text);
        if (digit < 0 && is_blank(*text)) continue;
        if (digit < 0) {
            free(bytes);
            return (Bytes){0};
        }
        bits = (bits & 0xFF) << 6 | (uint32_t)digit;
        count += 6;
        if (count >= 8) bytes[size++] = (uint8_t)(bits >> (count -= 8));
    }
    return (Bytes){bytes, size};
}

static Bytes load_uri(Gltf *gltf, const char *uri) {
    if (!*uri) return gltf->chunk;
    if (starts_with(uri, "data:")) {
        Bytes bytes = decode_data_uri(gltf, uri);
        if (!bytes.at) damaged(gltf, "a data URI is not in base64");
        return bytes;
    }
    char *path = find_file(gltf->reader, gltf->reader->path, uri);
    if (!path) give_up(gltf->reader, "its buffer '%s' is missing", uri);
    Content content = read_content(gltf->reader, path);
    return (Bytes){(uint8_t *)content.bytes, content.size};
}

static Bytes remember(Gltf *gltf, Item *item, Bytes bytes) {
    item->made = zeros(gltf->reader, 1, sizeof bytes);
    return *(Bytes *)item->made = bytes;
}

static Bytes buffer_bytes(Gltf *gltf, Item *buffer) {
    if (buffer->made) return *(Bytes *)buffer->made;
    size_t size = size_in(gltf, buffer->json, "byteLength");
    check_count(gltf->reader, (double)size, "bytes in one buffer", RT_MAX_MODEL_BYTES);
    const char *uri = text_in(buffer->json, "uri");
    Bytes bytes = load_uri(gltf, uri);
    if (bytes.size >= size) return remember(gltf, buffer, bytes);
    if (!*uri || starts_with(uri, "data:"))
        give_up(gltf->reader, "it is cut short: its buffer has %zu of its %zu bytes", bytes.size,
                size);
    give_up(gltf->reader, "its buffer '%s' is cut short: it has %zu of its %zu bytes", uri,
            bytes.size, size);
}

static Bytes slice_of(Gltf *gltf, const cJSON *view) {
    Bytes buffer = buffer_bytes(gltf, item_at(gltf, BUFFERS, FIELD(view, "buffer")));
    size_t offset = size_in(gltf, view, "byteOffset"), size = size_in(gltf, view, "byteLength");
    if (!buffer.at || offset + size > buffer.size)
        damaged(gltf, "a buffer view runs past its buffer");
    return (Bytes){buffer.at + offset, size};
}

/* This and the next check what meshoptimizer only asserts. */
static bool decode_meshopt(const cJSON *view, Bytes packed, void *to, size_t count, size_t stride) {
    if (says(view, "mode", "ATTRIBUTES"))
        return stride % 4 == 0 &&
               meshopt_decodeVertexBuffer(to, count, stride, packed.at, packed.size) == 0;
    if (stride != 2 && stride != 4) return false;
    if (says(view, "mode", "INDICES"))
        return meshopt_decodeIndexSequence(to, count, stride, packed.at, packed.size) == 0;
    return says(view, "mode", "TRIANGLES") && count % 3 == 0 &&
           meshopt_decodeIndexBuffer(to, count, stride, packed.at, packed.size) == 0;
}

static bool undo_filter(const cJSON *view, void *bytes, size_t count, size_t stride) {
    if (says(view, "filter", "OCTAHEDRAL") && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(bytes, count, stride);
    else if (says(view, "filter", "QUATERNION") && stride == 8)
        meshopt_decodeFilterQuat(bytes, count, stride);
    else if (says(view, "filter", "EXPONENTIAL") && stride % 4 == 0)
        meshopt_decodeFilterExp(bytes, count, stride);
    else
        return says(view, "filter", "") || says(view, "filter", "NONE");
    return true;
}

static Bytes decompress(Gltf *gltf, const cJSON *view) {
    Bytes packed = slice_of(gltf, view);
    size_t count = size_in(gltf, view, "count"), stride = size_in(gltf, view, "byteStride");
    if (stride == 0 || stride > 256) damaged(gltf, "a 'byteStride' is %zu", stride);
    check_count(gltf->reader, (double)(count * stride), "bytes in one buffer", RT_MAX_MODEL_BYTES);
    uint8_t *bytes = zeros(gltf->reader, count, stride);
    if (!decode_meshopt(view, packed, bytes, count, stride) ||
        !undo_filter(view, bytes, count, stride))
        damaged(gltf, "its meshopt data cannot be decoded");
    return (Bytes){bytes, count * stride};
}

Bytes view_bytes(Gltf *gltf, Item *view) {
    if (view->made) return *(Bytes *)view->made;
    const cJSON *packed = extension_in(view->json, "EXT_meshopt_compression");
    return remember(gltf, view, packed ? decompress(gltf, packed) : slice_of(gltf, view->json));
}
