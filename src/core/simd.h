/* Picking a kernel at run time. A *.kernel.c file is compiled once for each instruction set:
 *
 *   thing.h          typedef void thing_fn(...);  WOLD_KERNEL_DECLARE(thing_fn, wold_thing);
 *   thing.kernel.c   void WOLD_KERNEL(wold_thing)(...) { ...the types of core/lanes.h... }
 *   a caller         WOLD_KERNEL_PICK(ctx->simd, wold_thing)(...);
 *
 * Every version must give the same bits: no sum across lanes whose order depends on their number.
 */
#ifndef WOLD_CORE_SIMD_H
#define WOLD_CORE_SIMD_H

#include <wold/base.h>

typedef enum wold_simd {
    WOLD_SIMD_SCALAR,
    WOLD_SIMD_SSE2,
    WOLD_SIMD_AVX2,
    WOLD_SIMD_AVX512,
    WOLD_SIMD_NEON
} wold_simd;

/* Arrays that a kernel reads in whole vectors can be padded to a multiple of this. */
#define WOLD_MAX_LANES 16

/* The best that the CPU has, up to cap: a name, or NULL or "" for no cap. */
wold_status wold_simd_choose(const char *cap, wold_simd *simd, wold_error *err);
const char *wold_simd_name(wold_simd simd);

#if defined(__x86_64__)
#define WOLD_KERNEL_DECLARE(type, name) type name##_scalar, name##_sse2, name##_avx2, name##_avx512
#define WOLD_KERNEL_PICK(simd, name)                                                               \
    ((simd) == WOLD_SIMD_AVX512 ? name##_avx512                                                    \
     : (simd) == WOLD_SIMD_AVX2 ? name##_avx2                                                      \
     : (simd) == WOLD_SIMD_SSE2 ? name##_sse2                                                      \
                                : name##_scalar)
#elif defined(__aarch64__)
#define WOLD_KERNEL_DECLARE(type, name) type name##_scalar, name##_neon
#define WOLD_KERNEL_PICK(simd, name) ((simd) == WOLD_SIMD_NEON ? name##_neon : name##_scalar)
#else
#define WOLD_KERNEL_DECLARE(type, name) type name##_scalar
#define WOLD_KERNEL_PICK(simd, name) ((void)(simd), name##_scalar)
#endif

#endif
