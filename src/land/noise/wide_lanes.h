/* 64-bit arithmetic on a vector of 32-bit lanes, as two vectors: its even lanes and its odd ones.
 * With one lane, the odd one is unused. */
#ifndef WOLD_LAND_NOISE_WIDE_LANES_H
#define WOLD_LAND_NOISE_WIDE_LANES_H

#include "core/lanes.h"

#define WOLD_WIDE_LANES ((WOLD_LANES + 1) / 2)

typedef uint64_t vu64 __attribute__((vector_size(8 * WOLD_WIDE_LANES)));
typedef double vf64 __attribute__((vector_size(8 * WOLD_WIDE_LANES)));

/* The 32 bits from `shift` upwards of each wide lane, back in the narrow lanes' order. */
static inline vu32 v_narrow(vu64 even, vu64 odd, int shift)
{
#if WOLD_LANES == 1
    (void)odd;
    return (vu32){(uint32_t)(even[0] >> shift)};
#elif defined(__x86_64__) && WOLD_LANES == 8
    return (vu32)_mm256_blend_epi32((__m256i)(even >> shift), (__m256i)(odd << (32 - shift)), 0xAA);
#else
    return (vu32)((even >> shift & 0xFFFFFFFFU) | (odd << (32 - shift) & 0xFFFFFFFF00000000U));
#endif
}

/* The low 32 bits of each wide lane, times factor. */
static inline vu64 v_widening_product(vu64 v, uint32_t factor)
{
#if defined(__x86_64__) && WOLD_LANES == 16
    return (vu64)_mm512_mul_epu32((__m512i)v, _mm512_set1_epi64(factor));
#elif defined(__x86_64__) && WOLD_LANES == 8
    return (vu64)_mm256_mul_epu32((__m256i)v, _mm256_set1_epi64x(factor));
#elif defined(__x86_64__) && WOLD_LANES == 4
    return (vu64)_mm_mul_epu32((__m128i)v, _mm_set1_epi64x(factor));
#else
    return (v & 0xFFFFFFFFU) * factor;
#endif
}

#endif
