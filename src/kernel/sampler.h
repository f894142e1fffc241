/* A path's random numbers. Each decision takes a point from a sample table that device/sobol.c has
 * filled for the round, and each pixel flips that point's digits by a hash of its own. That keeps
 * the points as well spread as they were, and makes pixels independent. A number depends on seed,
 * pixel, sample index and decision, and on nothing else. */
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
INLINE Square sample_square(Sampler sampler, uint32_t depth, Decision decision) {
    Words point =
        gather_words(sampler.tables->points[depth % TABLE_DEPTHS][decision], sampler.sample);
    /* A sample table that comes round again must not keep in step with its first use for ever. */
    uint32_t turn = depth < TABLE_DEPTHS ? 0 : sampler.tables->first_sample / MAX_ROUND_SAMPLES;
    point ^= mix(sampler.pixel_key ^
                 ((depth * DECISIONS + decision) * 0x9E3779B9U + turn * 0x85EBCA6BU));
    return (Square){uniform_of(point), uniform_of(point << 16 | point >> 16)};
}

/* Digits for a path that has used up those of its points. They are not stratified. */
INLINE Words spare_digits(Sampler sampler, uint32_t depth) {
    return mix(sampler.pixel_key ^ mix(sampler.sample + sampler.tables->first_sample)) + depth;
}
