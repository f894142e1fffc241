/* After Burley, "Practical Hash-based Owen Scrambling". Each decision along a path takes Sobol's
 * first two dimensions, the best spread there are, in an order of its own and with its digits
 * scrambled afresh. So any first 2^k samples of a decision are stratified. */
#include "device/sobol.h"

enum { SHUFFLE_BITS = 10 };

/* The orders for the decisions that matter most. With them the decisions are also well spread
 * against each other, which takes a tenth off the variance that random orders give. Each is a
 * matrix of bits, by columns, as tools/find_shuffles.lua prints them. */
static const uint16_t SHUFFLES[][SHUFFLE_BITS] = {
    {1, 2, 4, 8, 16, 32, 64, 128, 256, 512},    {1, 2, 5, 13, 26, 52, 72, 209, 400, 531},
    {1, 3, 5, 11, 18, 40, 111, 181, 322, 1021}, {1, 3, 7, 10, 24, 50, 86, 149, 444, 857},
    {1, 2, 7, 9, 21, 47, 118, 179, 473, 840},   {1, 3, 4, 8, 18, 47, 81, 235, 371, 714},
    {1, 2, 7, 8, 23, 61, 92, 229, 375, 756},    {1, 2, 6, 14, 23, 57, 98, 218, 510, 539},
    {1, 3, 6, 13, 16, 38, 100, 177, 272, 919},  {1, 2, 7, 10, 26, 60, 99, 214, 328, 730},
    {1, 3, 4, 12, 25, 33, 106, 175, 493, 849},  {1, 3, 6, 8, 21, 60, 80, 177, 324, 895},
};

/* Rows of that table, counted from 1, by depth. */
#define TABLE(dimension) [DIM_##dimension / 2]
static const uint8_t SHUFFLE_NUMBERS[TABLE_DEPTHS][DIMENSIONS / 2] = {
    {TABLE(PIXEL) = 1, TABLE(BSDF) = 2, TABLE(LENS) = 3, TABLE(LIGHT) = 4, TABLE(LIGHT_CHOICE) = 9,
     TABLE(FREE_PATH) = 11, TABLE(SKY) = 4, TABLE(CATCHER_SKY) = 2, TABLE(CATCHER_BRIGHT_SKY) = 4,
     TABLE(CATCHER_LIGHT) = 4, TABLE(CATCHER_LIGHT_CHOICE) = 9, TABLE(SHAFT) = 3},
    {TABLE(BSDF) = 5, TABLE(LIGHT) = 6, TABLE(LIGHT_CHOICE) = 10, TABLE(SKY) = 6},
    {TABLE(BSDF) = 7, TABLE(LIGHT) = 8, TABLE(LIGHT_CHOICE) = 12, TABLE(SKY) = 8},
};

static uint32_t hash(uint32_t a, uint32_t b) {
    uint64_t x = ((uint64_t)a << 32 | b) * 0x9E3779B97F4A7C15U;
    return (uint32_t)((x ^ x >> 32) * 0xBF58476D1CE4E5B9U >> 32);
}

static uint32_t swap_bits(uint32_t x, int distance, uint32_t lower) {
    return (x >> distance & lower) | (x << distance & ~lower);
}

static uint32_t reverse_bits(uint32_t x) {
    return swap_bits(swap_bits(swap_bits(__builtin_bswap32(x), 4, 0x0F0F0F0FU), 2, 0x33333333U), 1,
                     0x55555555U);
}

/* Flips each bit by a hash of the bits below it. On a number whose digits are reversed, that is
 * Owen's scramble. The multipliers are Vegdahl's, from "Building a Better LK Hash". */
static uint32_t scramble(uint32_t x, uint32_t key) {
    x ^= x * 0x3D20ADEAU;
    x = (x + key) * (key >> 16 | 1);
    x ^= x * 0x05526C56U;
    return x ^ x * 0x53A22864U;
}

/* Sobol's second dimension, digits reversed. Its matrix is Pascal's triangle modulo 2, which
 * factors into five shifts. (The first dimension, reversed, is the index itself.) */
static uint32_t second_dimension(uint32_t x) {
    x ^= x >> 1 & 0x55555555U;
    x ^= x >> 2 & 0x33333333U;
    x ^= x >> 4 & 0x0F0F0F0FU;
    x ^= x >> 8 & 0x00FF00FFU;
    return x ^ x >> 16;
}

/* Each run of 2^k samples that starts at a multiple of 2^k stays such a run. */
static uint32_t shuffled(uint32_t index, int number, uint32_t key) {
    if (number == 0) return reverse_bits(scramble(reverse_bits(index), key));
    uint32_t high = index >> SHUFFLE_BITS, low = hash(key, high) % (1U << SHUFFLE_BITS);
    for (int bit = 0; bit < SHUFFLE_BITS; bit++)
        low ^= (index >> bit & 1) * SHUFFLES[number - 1][bit];
    return high << SHUFFLE_BITS | low;
}

static void fill_table(uint32_t *points, uint32_t key, int shuffle, int first, int count) {
    for (int i = 0; i < count; i++) {
        uint32_t index = shuffled((uint32_t)(first + i), shuffle, key);
        uint32_t u = reverse_bits(scramble(index, hash(key, 1))),
                 v = reverse_bits(scramble(second_dimension(index), hash(key, 2)));
        points[i] = (u & 0xFFFF0000U) | v >> 16;
    }
}

void sobol_fill(SampleTables *tables, uint32_t seed, int first, int count) {
    tables->seed = seed;
    tables->first_sample = (uint32_t)first;
    for (uint32_t depth = 0; depth < TABLE_DEPTHS; depth++)
        for (Dimension dimension = depth ? DIM_BSDF : 0; dimension < DIMENSIONS; dimension += 2)
            fill_table(tables->points[depth][dimension / 2],
                       hash(seed, table_key(depth, dimension)),
                       SHUFFLE_NUMBERS[depth][dimension / 2], first, count);
}
