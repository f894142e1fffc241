#include "caustics/maps.h"
#include "base/memory.h"
#include "base/parallel.h"
#include <stdlib.h>
#include <string.h>

enum { LEAST_CAPACITY = 1 << 15, CELLS_TO_CLEAR = 1 << 13 };

bool map_open(PhotonMap *map, double cells, uint32_t most, RtError *error) {
    map->capacity = map->room = LEAST_CAPACITY;
    while (map->room < most && map->room < cells) map->room *= 2;
    return (map->cells = allocate_aligned(map->room, sizeof *map->cells, error)) &&
           (map->filter = allocate_aligned(map->room, FILTER_BITS / 8, error));
}

void map_close(PhotonMap *map) {
    free(map->cells);
    free(map->filter);
}

static bool clear_some(void *context, size_t job, int worker) {
    const PhotonMap *map = context;
    (void)worker;
    memset(map->cells + job * CELLS_TO_CLEAR, 0, CELLS_TO_CLEAR * sizeof *map->cells);
    memset((char *)map->filter + job * CELLS_TO_CLEAR * FILTER_BITS / 8, 0,
           CELLS_TO_CLEAR * FILTER_BITS / 8);
    return true;
}

void map_clear(PhotonMap *map, int threads) {
    parallel_for(threads, map->capacity / CELLS_TO_CLEAR, clear_some, map);
    *map->used = 0;
}

static void file_again(const PhotonMap *map, PhotonCell *cell) {
    PhotonCell moved;
    memcpy(&moved, cell, sizeof moved);
    memset(cell, 0, sizeof *cell);
    uint32_t hash = (uint32_t)moved.key, at = home_of(map, hash);
    while (map->cells[at].key) at = (at + 1) & (map->capacity - 1);
    memcpy(&map->cells[at], &moved, sizeof moved);
    add_to_filter(map, hash);
}

/* It starts at a free cell. So no cell comes to lie behind one that has yet to move, which would
 * leave a gap between it and its home. */
void map_grow(PhotonMap *map) {
    if (map->capacity == map->room) return;
    uint32_t old = map->capacity, first = 0;
    map->capacity *= 2;
    memset(map->cells + old, 0, old * sizeof *map->cells);
    memset(map->filter, 0, (size_t)map->capacity * FILTER_BITS / 8);
    while (first < old && map->cells[first].key) first++;
    for (uint32_t i = 0; i < old; i++) {
        PhotonCell *cell = &map->cells[(first + i) & (old - 1)];
        if (cell->key) file_again(map, cell);
    }
}
