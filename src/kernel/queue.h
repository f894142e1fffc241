/* A queue holds the work items of one stage as a struct of arrays, with a row for each number.
 *
 * Its fields are declared once, in a list of X(type, name, is_needed, otherwise). The macros here
 * make from that the rows, the struct that holds LANES items in registers, and the code that loads,
 * stores and moves them. A field that is not needed in this world costs nothing: it is not stored,
 * and reads as `otherwise`. */
#pragma once

#include "kernel/flat/work.h"
#include "kernel/lanes/vectors.h"

/* The spare lanes take the junk of a packed store, and keep the rows out of step in the cache. */
typedef float FloatsRow[MAX_BATCH_PATHS + 16];
typedef uint32_t WordsRow[MAX_BATCH_PATHS + 16];
typedef FloatsRow VecsRow[3];

/* `rows` is a VecsRow. C11 has no type for that which would take both const and not. */
INLINE Vecs load3(const void *rows, uint32_t at) {
    const char *from = (const char *)rows + at * sizeof(float);
    return (Vecs){load(from), load(from + sizeof(FloatsRow)), load(from + 2 * sizeof(FloatsRow))};
}

INLINE Vecs gather3(const void *rows, Words at) {
    const float *x = rows, *y = x + sizeof(FloatsRow) / sizeof *x, *z = y + (y - x);
    return (Vecs){gather_floats(x, at), gather_floats(y, at), gather_floats(z, at)};
}

INLINE void store3(VecsRow rows, uint32_t at, Vecs v) {
    store(&rows[0][at], v.x);
    store(&rows[1][at], v.y);
    store(&rows[2][at], v.z);
}

/* Each writes the chosen lanes side by side from `at` on. Packing a row into itself is safe,
 * because the writing never gets ahead of the reading. */
INLINE void pack_words(WordsRow row, uint32_t at, Words words, uint32_t bits) {
    store_packed(&row[at], words, bits);
}

INLINE void pack_floats(FloatsRow row, uint32_t at, Floats floats, uint32_t bits) {
    store_packed(&row[at], (Words)floats, bits);
}

INLINE void pack_vecs(VecsRow rows, uint32_t at, Vecs v, uint32_t bits) {
    pack_floats(rows[0], at, v.x, bits);
    pack_floats(rows[1], at, v.y, bits);
    pack_floats(rows[2], at, v.z, bits);
}

#define LOAD_Words(row, at) load_words(&(row)[at])
#define LOAD_Floats(row, at) load(&(row)[at])
#define LOAD_Vecs load3
#define GATHER_Words gather_words
#define GATHER_Floats gather_floats
#define GATHER_Vecs gather3
#define PACK_Words pack_words
#define PACK_Floats pack_floats
#define PACK_Vecs pack_vecs
#define ALL_Words splat_word
#define ALL_Floats splat
#define ALL_Vecs(value) grey(splat(value))

#define DECLARE_ROW(Type, name, ...) Type##Row name;
#define DECLARE_LANES(Type, name, ...) Type name;

/* These go in functions that have `queue`, `at` and whatever `is_needed` reads. The last two also
 * need `bits`, and `lanes` or `from`. */
#define DEFAULT_FIELD(Type, name, is_needed, otherwise) .name = ALL_##Type(otherwise),
#define LOAD_FIELD(Type, name, is_needed, otherwise)                                               \
    .name = (is_needed) ? LOAD_##Type(queue->name, at) : ALL_##Type(otherwise),
#define GATHER_FIELD(Type, name, is_needed, otherwise)                                             \
    .name = (is_needed) ? GATHER_##Type(queue->name, at) : ALL_##Type(otherwise),
#define PACK_FIELD(Type, name, is_needed, otherwise)                                               \
    if (is_needed) PACK_##Type(queue->name, at, lanes->name, bits);
#define MOVE_FIELD(Type, name, is_needed, otherwise)                                               \
    if (is_needed) PACK_##Type(queue->name, at, LOAD_##Type(queue->name, from), bits);
