/* Randomness that comes from a seed and a position or a stable id, never from shared state. */
#ifndef WOLD_CORE_RANDOM_H
#define WOLD_CORE_RANDOM_H

#include <stdint.h>

/* The SplitMix64 finaliser (Steele, Lea and Flood, 2014). */
static inline uint64_t wold_mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

static inline uint64_t wold_hash_cell(uint64_t seed, int64_t x, int64_t z)
{
    return wold_mix(wold_mix(seed) + (uint64_t)x * 0x9E3779B97F4A7C15U +
                    (uint64_t)z * 0xC2B2AE3D27D4EB4FU);
}

/* From 0 up to, but not including, 1. */
static inline double wold_unit(uint64_t hash)
{
    return (double)(int64_t)(hash >> 11) * 0x1p-53;
}

/* A sequence, for one thread's piece of work. Start from {seed}. C leaves the order of a call's
 * arguments and of an initialiser's parts open, so draw at most once in a statement. */
typedef struct wold_random {
    uint64_t state;
} wold_random;

static inline uint64_t wold_random_bits(wold_random *random)
{
    random->state += 0x9E3779B97F4A7C15U;
    return wold_mix(random->state);
}

static inline double wold_random_between(wold_random *random, double low, double high)
{
    return low + (high - low) * wold_unit(wold_random_bits(random));
}

#endif
