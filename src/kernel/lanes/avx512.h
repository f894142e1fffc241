/* 16 lanes of AVX-512. lanes.h says what each function does. */
#pragma once

#include <immintrin.h>

INLINE Floats square_root(Floats a) { return _mm512_sqrt_ps(a); }
INLINE Floats round_down(Floats a) { return _mm512_floor_ps(a); }
INLINE Floats minimum(Floats a, Floats b) { return _mm512_min_ps(a, b); }
INLINE Floats maximum(Floats a, Floats b) { return _mm512_max_ps(a, b); }
INLINE Floats mul_add(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
INLINE uint32_t bits_of(Mask mask) { return _mm512_movepi32_mask((__m512i)mask); }
INLINE uint32_t count_bits(uint32_t bits) { return (uint32_t)__builtin_popcount(bits); }
INLINE uint32_t bits_at_most(Floats a, Floats b) { return _mm512_cmple_ps_mask(a, b); }

INLINE Words choose_words(Mask mask, Words yes, Words no) {
    return ((Words)mask & yes) | (~(Words)mask & no);
}

INLINE Words permute(Words a, Words from) {
    return (Words)_mm512_permutexvar_epi32((__m512i)from, (__m512i)a);
}

/* Merges into `a`: on Zen, the zeroing form waits for whatever its register held before. */
INLINE Words pack(Words a, uint32_t bits) {
    return (Words)_mm512_mask_compress_epi32((__m512i)a, (__mmask16)bits, (__m512i)a);
}

INLINE Words unpack(Words a, uint32_t bits) {
    return (Words)_mm512_mask_expand_epi32((__m512i)a, (__mmask16)bits, (__m512i)a);
}

INLINE Floats every_fourth(const Places *places, size_t offset, int first) {
    Floats rows = _mm512_castps128_ps512(read4(places, first, offset));
    rows = _mm512_insertf32x4(rows, read4(places, first + 4, offset), 1);
    rows = _mm512_insertf32x4(rows, read4(places, first + 8, offset), 2);
    return _mm512_insertf32x4(rows, read4(places, first + 12, offset), 3);
}

/* Plain loads and a transpose take a fraction of the time of four gather instructions. */
INLINE Floats4 gather4(const Places *places, size_t offset) {
    Floats a = every_fourth(places, offset, 0), b = every_fourth(places, offset, 1);
    Floats c = every_fourth(places, offset, 2), d = every_fourth(places, offset, 3);
    Floats xy_ab = _mm512_unpacklo_ps(a, b), xy_cd = _mm512_unpacklo_ps(c, d);
    Floats zw_ab = _mm512_unpackhi_ps(a, b), zw_cd = _mm512_unpackhi_ps(c, d);
    return (Floats4){_mm512_shuffle_ps(xy_ab, xy_cd, 0x44), _mm512_shuffle_ps(xy_ab, xy_cd, 0xEE),
                     _mm512_shuffle_ps(zw_ab, zw_cd, 0x44), _mm512_shuffle_ps(zw_ab, zw_cd, 0xEE)};
}
