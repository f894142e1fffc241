#include "model/reader/packing.h"
#include "rtlua/scene.h"
#include <stdlib.h>

typedef struct {
    uint32_t *numbers; /* for each of the mesh's vertices, its new one plus 1 */
    uint32_t *sources; /* the other way */
    uint32_t count;
    bool welds;
    Table welded;  /* as `numbers`, by all that the vertex holds */
    Digest *moved; /* of each vertex's moves, or NULL: only those that move alike are welded */
} Renumbering;

static Digest *digest_moves(Reader *reader, const Packing *packing) {
    Digest *digests = NULL;
    for (int kind = 0; kind < MOVE_ARRAYS; kind++)
        for (size_t i = 0; i < packing->moves[kind].count; i++) {
            const Move *move = (const Move *)packing->moves[kind].items + i;
            if (!digests) digests = zeros(reader, packing->vertex_count, sizeof *digests);
            Digest cause = DIGEST_NUMBERS(digests[move->vertex], kind, move->target);
            digests[move->vertex] = digest_bytes(cause, move->by, sizeof move->by);
        }
    return digests;
}

static Digest digest_vertex(const Packing *packing, const Renumbering *new, size_t vertex) {
    Digest digest = new->moved ? new->moved[vertex] : 0;
    for (const Stream *stream = packing->streams; stream < packing->streams + VERTEX_ARRAYS;
         stream++)
        if (stream->first)
            digest = digest_bytes(digest, stream->first + vertex * stream->stride,
                                  stream->width * sizeof(float));
    return digest;
}

static uint32_t renumber(Reader *reader, const Packing *packing, Renumbering *new,
                         uint32_t vertex) {
    if (vertex >= packing->vertex_count)
        give_up(reader, "a face has the vertex %u, but there are only %zu", vertex,
                packing->vertex_count);
    if (new->numbers[vertex]) return new->numbers[vertex] - 1;
    uint64_t unwelded = 0, *number = &unwelded;
    if (new->welds) number = entry(reader, &new->welded, digest_vertex(packing, new, vertex));
    if (!*number) {
        new->sources[new->count] = vertex;
        *number = ++new->count;
    }
    return (new->numbers[vertex] = (uint32_t)*number) - 1;
}

static void send_stream(Reader *reader, const Stream *stream, const Renumbering *new) {
    size_t count = stream->first ? new->count : 0, size = stream->width * sizeof(float);
    float *floats = zeros(reader, count, size), *to = floats;
    for (size_t i = 0; i < count; i++, to += stream->width) {
        memcpy(to, stream->first + new->sources[i] * stream->stride, size);
        if (stream->flips_v) to[1] = 1 - to[1];
    }
    send_record(reader, RECORD_ARRAY, floats, count * size);
    free(floats);
}

static void send_moves(Reader *reader, const List *moves, const Renumbering *new) {
    Move *kept = zeros(reader, moves->count, sizeof *kept);
    size_t count = 0;
    for (size_t i = 0; i < moves->count; i++) {
        Move move = ((const Move *)moves->items)[i];
        uint32_t number = new->numbers[move.vertex];
        if (!number || new->sources[number - 1] != move.vertex) continue;
        move.vertex = number - 1;
        kept[count++] = move;
    }
    send_record(reader, RECORD_ARRAY, kept, count * sizeof *kept);
    free(kept);
}

static void send_face_sizes(Reader *reader, const Packing *packing) {
    uint32_t *sizes = zeros(reader, packing->face_count, sizeof *sizes);
    for (size_t i = 0; i < packing->face_count; i++)
        sizes[i] = packing->face_sizes ? packing->face_sizes[i] : 3;
    send_record(reader, RECORD_ARRAY, sizes, packing->face_count * sizeof *sizes);
    free(sizes);
}

/* Many files come with three vertices for each triangle, and only triangles that share theirs can
 * be traced in pairs. */
uint32_t send_packed(Reader *reader, const Packing *packing) {
    Renumbering new = {zeros(reader, packing->vertex_count, sizeof(uint32_t)),
                       zeros(reader, packing->corner_count, sizeof(uint32_t)),
                       .welds = packing->vertex_count > 2 * packing->face_count};
    if (new.welds) new.moved = digest_moves(reader, packing);
    uint32_t *corners = zeros(reader, packing->corner_count, sizeof *corners);
    for (size_t i = 0; i < packing->corner_count; i++)
        corners[i] = renumber(reader, packing, &new, packing->corners[i]);
    uint32_t number =
        send_record(reader, RECORD_MESH, &(MeshHead){packing->srgb_colors}, sizeof(MeshHead));
    send_face_sizes(reader, packing);
    send_record(reader, RECORD_ARRAY, corners, packing->corner_count * sizeof *corners);
    for (int i = ARRAY_POINTS; i < VERTEX_ARRAYS; i++)
        send_stream(reader, &packing->streams[i], &new);
    for (int i = 0; i < MOVE_ARRAYS; i++) send_moves(reader, &packing->moves[i], &new);
    free(new.moved);
    free(corners);
    free(new.numbers);
    free(new.sources);
    free(new.welded.entries);
    return number;
}

uint32_t send_cloud(Reader *reader, const Packing *packing) {
    check_count(reader, (double)packing->vertex_count, "points", RT_MAX_BALLS);
    Renumbering all = {.sources = zeros(reader, packing->vertex_count, sizeof(uint32_t))};
    for (; all.count < packing->vertex_count; all.count++) all.sources[all.count] = all.count;
    uint32_t number =
        send_record(reader, RECORD_MESH, &(MeshHead){packing->srgb_colors}, sizeof(MeshHead));
    for (int i = 0; i < MESH_ARRAYS; i++)
        if (i == ARRAY_POINTS || i == ARRAY_COLORS)
            send_stream(reader, &packing->streams[i], &all);
        else
            send_record(reader, RECORD_ARRAY, NULL, 0);
    free(all.sources);
    return number;
}

void send_part(Reader *reader, PartHead head, const List *looks, const List *instances,
               const List *weights) {
    send_record(reader, RECORD_PART, &head, sizeof head);
    send_record(reader, RECORD_ARRAY, looks->items, looks->count * sizeof(Look));
    send_record(reader, RECORD_ARRAY, instances->items, instances->count * sizeof(Transform));
    send_record(reader, RECORD_ARRAY, weights->items, weights->count * sizeof(float));
}

void send_channel(Reader *reader, ChannelHead head, const float *times, size_t time_count,
                  const float *values, size_t value_count) {
    send_record(reader, RECORD_CHANNEL, &head, sizeof head);
    send_record(reader, RECORD_ARRAY, times, time_count * sizeof *times);
    send_record(reader, RECORD_ARRAY, values, value_count * sizeof *values);
}
