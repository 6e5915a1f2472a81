/* Vector types and operations for *.kernel.c files, WOLD_LANES floats wide. See core/simd.h. */
#ifndef WOLD_CORE_LANES_H
#define WOLD_CORE_LANES_H

#include <string.h>

#include "core/simd.h"

#if defined(__x86_64__) && WOLD_LANES > 1
#include <immintrin.h>
#endif

#define WOLD_JOIN_(name, isa) name##_##isa
#define WOLD_JOIN(name, isa) WOLD_JOIN_(name, isa)
#define WOLD_KERNEL(name) WOLD_JOIN(name, WOLD_ISA)

typedef float vf32 __attribute__((vector_size(4 * WOLD_LANES)));
typedef int32_t vi32 __attribute__((vector_size(4 * WOLD_LANES)));
typedef uint32_t vu32 __attribute__((vector_size(4 * WOLD_LANES)));

static inline vf32 v_splat(float value)
{
    return value - (vf32){0};
}

/* 0, 1, 2 and so on. */
static inline vi32 v_iota(void)
{
    vi32 v = {0};
    for (int lane = 0; lane < WOLD_LANES; lane++)
        v[lane] = lane;
    return v;
}

static inline vf32 v_load(const float *values)
{
    vf32 v;
    memcpy(&v, values, sizeof v);
    return v;
}

static inline void v_store(float *values, vf32 v)
{
    memcpy(values, &v, sizeof v);
}

static inline vf32 v_to_float(vi32 v)
{
    return __builtin_convertvector(v, vf32);
}

/* Towards zero; v must fit. */
static inline vi32 v_to_int(vf32 v)
{
    return __builtin_convertvector(v, vi32);
}

/* a where mask, the result of a comparison, is set; else b. */
static inline vf32 v_select(vi32 mask, vf32 a, vf32 b)
{
    return (vf32)((mask & (vi32)a) | (~mask & (vi32)b));
}

/* The x86 instructions are defined as the portable forms are: b when equal or unordered. */
#if defined(__x86_64__) && WOLD_LANES == 16
#define WOLD_X86(operation) _mm512_##operation##_ps
#elif defined(__x86_64__) && WOLD_LANES == 8
#define WOLD_X86(operation) _mm256_##operation##_ps
#elif defined(__x86_64__) && WOLD_LANES == 4
#define WOLD_X86(operation) _mm_##operation##_ps
#endif

static inline vf32 v_min(vf32 a, vf32 b)
{
#ifdef WOLD_X86
    return WOLD_X86(min)(a, b);
#else
    return v_select(a < b, a, b);
#endif
}

static inline vf32 v_max(vf32 a, vf32 b)
{
#ifdef WOLD_X86
    return WOLD_X86(max)(a, b);
#else
    return v_select(a > b, a, b);
#endif
}

static inline vf32 v_sqrt(vf32 v)
{
#ifdef WOLD_X86
    return WOLD_X86(sqrt)(v);
#else
    for (int lane = 0; lane < WOLD_LANES; lane++)
        v[lane] = __builtin_sqrtf(v[lane]);
    return v;
#endif
}

static inline vf32 v_abs(vf32 v)
{
    return (vf32)((vi32)v & 0x7FFFFFFF);
}

static inline vf32 v_clamp(vf32 v, float low, float high)
{
    return v_min(v_max(v, v_splat(low)), v_splat(high));
}

/* The largest whole number not above v, which must fit. */
static inline vi32 v_floor_to_int(vf32 v)
{
    const vi32 whole = v_to_int(v);
    return whole + (v_to_float(whole) > v);
}

/* Smoothstep of t clamped to 0..1. */
static inline vf32 v_smoothstep(vf32 t)
{
    t = v_clamp(t, 0, 1);
    return t * t * (3.0F - 2.0F * t);
}

#endif
