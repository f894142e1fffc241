/* Four floats in one register: a point or a colour, with a lane to spare. */
#pragma once

#ifdef __SSE__
#include <xmmintrin.h>
#endif

typedef float Float4 __attribute__((vector_size(16)));
typedef int Int4 __attribute__((vector_size(16)));

/* Both return `b` if either is NaN. */
static inline Float4 float4_min(Float4 a, Float4 b) {
#ifdef __SSE__
    return _mm_min_ps(a, b);
#else
    for (int i = 0; i < 4; i++) a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
#endif
}

static inline Float4 float4_max(Float4 a, Float4 b) {
#ifdef __SSE__
    return _mm_max_ps(a, b);
#else
    for (int i = 0; i < 4; i++) a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
#endif
}
