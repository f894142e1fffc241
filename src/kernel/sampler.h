/* A path's random numbers. Each decision takes a point from a table that device/sobol.c has filled
 * for the round, and each pixel flips that point's digits by a hash of its own. That keeps the
 * points as well spread as they were, and makes pixels independent. A number depends on seed,
 * pixel, sample index, depth and dimension, and on nothing else. */
#pragma once

#include "kernel/flat/work.h"
#include "kernel/lanes/hash.h"
#include "kernel/lanes/vectors.h"

typedef struct {
    const SampleTables *tables;
    Words pixel_key;
    Words sample; /* counted from the round's first */
} Sampler;

/* `pixel` is y << 16 | x. */
INLINE Sampler sampler_start(const SampleTables *tables, Words pixel, Words sample) {
    return (Sampler){tables, mix(mix(pixel) + tables->seed), sample};
}

/* `depth` counts the rays of the path that came before this one. Each coordinate has 16 digits of
 * its own, and the other's as its last ones. */
INLINE Square sample_2d(Sampler sampler, uint32_t depth, Dimension dimension) {
    Words point =
        gather_words(sampler.tables->points[depth % TABLE_DEPTHS][dimension / 2], sampler.sample);
    /* A table that comes round again must not keep in step with its first use for ever. */
    uint32_t turn = depth < TABLE_DEPTHS ? 0 : sampler.tables->first_sample / MAX_ROUND_SAMPLES;
    point ^=
        mix(sampler.pixel_key ^ (table_key(depth, dimension) * 0x9E3779B9U + turn * 0x85EBCA6BU));
    return (Square){uniform_of(point), uniform_of(point << 16 | point >> 16)};
}

INLINE Floats sample_1d(Sampler sampler, uint32_t depth, Dimension dimension) {
    Square point = sample_2d(sampler, depth, dimension);
    return dimension % 2 ? point.v : point.u;
}

/* Digits for a path that has used up those of its points. They are not stratified. */
INLINE Words spare_digits(Sampler sampler, uint32_t depth) {
    return mix(sampler.pixel_key ^ mix(sampler.sample + sampler.tables->first_sample)) + depth;
}

/* For a decision that takes any count of numbers. */
INLINE Words sample_seed(Sampler sampler, uint32_t depth, Dimension dimension) {
    return mix(spare_digits(sampler, depth) ^ ((uint32_t)dimension / 2 * 0x9E3779B9U));
}
