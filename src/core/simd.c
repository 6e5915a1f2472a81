#include "core/simd.h"

#include <strings.h>

#include "core/memory.h"

static const char *const names[] = {"scalar", "sse2", "avx2", "avx512", "neon"};

static wold_simd best_supported(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        return WOLD_SIMD_AVX512;
    return __builtin_cpu_supports("avx2") ? WOLD_SIMD_AVX2 : WOLD_SIMD_SSE2;
#elif defined(__aarch64__)
    return WOLD_SIMD_NEON;
#else
    return WOLD_SIMD_SCALAR;
#endif
}

static int lanes(wold_simd simd)
{
    static const int counts[] = {1, 4, 8, 16, 4};
    return counts[simd];
}

wold_status wold_simd_choose(const char *cap, wold_simd *simd, wold_error *err)
{
    *simd = best_supported();
    if (!cap || !*cap)
        return WOLD_OK;
    for (size_t i = 0; i < WOLD_COUNT(names); i++) {
        if (strcasecmp(cap, names[i]) != 0)
            continue;
        /* A cap from another architecture still caps the width. */
        while (lanes(*simd) > lanes((wold_simd)i))
            *simd = *simd == WOLD_SIMD_NEON ? WOLD_SIMD_SCALAR : (wold_simd)(*simd - 1);
        return WOLD_OK;
    }
    return wold_fail(err, WOLD_INVALID,
                     "WOLD_SIMD is \"%s\"; use scalar, sse2, avx2, avx512 or neon", cap);
}

const char *wold_simd_name(wold_simd simd)
{
    return names[simd];
}
