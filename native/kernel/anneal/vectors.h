/* Vector code is written once and compiled for each instruction set; the best one that the
 * machine has is picked at run time. ANNEAL_ISA=baseline or avx2 caps the choice. The number of
 * lanes and the order of sums are the same on each, and so are the results. */
#ifndef ANNEAL_VECTORS_H
#define ANNEAL_VECTORS_H

#include "chain.h"

/* The body sees `lanes`, a vector of WIDTH values of type `lane`, and `masks`, what comparing
 * two of those gives. */
#define ANNEAL_CLONE(target, name, bytes, type, parameters, ...)                                   \
    target static inline void name parameters {                                                    \
        typedef type lane;                                                                         \
        typedef lane lanes __attribute__((vector_size(bytes), aligned(1), may_alias));             \
        lanes zero = {0};                                                                          \
        typedef __typeof__(zero < zero) masks;                                                     \
        enum { WIDTH = bytes / sizeof(lane) };                                                     \
        __VA_ARGS__                                                                                \
    }

#define ANNEAL_AT(address) (*(lanes *)(address))
#define ANNEAL_SELECT(mask, a, b) ((lanes)((masks)(b) ^ (((masks)(a) ^ (masks)(b)) & (mask))))
#define ANNEAL_UNROLLED _Pragma("GCC unroll 16")

/* Sums an array of vectors into its first lane by halves, an order that no width changes. */
#define ANNEAL_FOLD(parts, count)                                                                  \
    ANNEAL_UNROLLED for (int half = (count) / 2; half > 0; half /= 2)                              \
        ANNEAL_UNROLLED for (int each = 0; each < half; each++)(parts)[each] +=                    \
        (parts)[each + half];                                                                      \
    ANNEAL_UNROLLED for (int half = WIDTH / 2; half > 0; half /= 2)                                \
        ANNEAL_UNROLLED for (int each = 0; each < half; each++)(parts)[0][each] +=                 \
        (parts)[0][each + half]

#ifdef __x86_64__

/* AVX-512 brings fused multiply-add, which would round differently from the other two. */
#ifdef __clang__
#define ANNEAL_UNFUSED
#else
#define ANNEAL_UNFUSED __attribute__((optimize("fp-contract=off")))
#endif

/* Defines a function for each instruction set, or NARROW, for those of up to 32 bytes. */
#define ANNEAL_AVX2 __attribute__((target("avx2,bmi2")))
#define ANNEAL_AVX512 __attribute__((target("avx512bw,avx512dq,avx512vl,bmi2"))) ANNEAL_UNFUSED
#define ANNEAL_NARROW(name, ...)                                                                   \
    ANNEAL_CLONE(, name##_baseline, 16, __VA_ARGS__)                                               \
    ANNEAL_CLONE(ANNEAL_AVX2, name##_avx2, 32, __VA_ARGS__)
#define ANNEAL_VECTORIZED(name, ...)                                                               \
    ANNEAL_NARROW(name, __VA_ARGS__)                                                               \
    ANNEAL_CLONE(ANNEAL_AVX512, name##_avx512, 64, __VA_ARGS__)

#define ANNEAL_PICK_NARROW(name) (anneal_isa() ? name##_avx2 : name##_baseline)
#define ANNEAL_PICK(name) (anneal_isa() == 2 ? name##_avx512 : ANNEAL_PICK_NARROW(name))

/* Vector types have no operator for these, and <immintrin.h> is slow to compile. */
#define ANNEAL_SQRT(x)                                                                             \
    if (sizeof(lanes) > 16 && sizeof(lane) == 4)                                                   \
        __asm__("vsqrtps %0, %0" : "+v"(x));                                                       \
    else if (sizeof(lanes) > 16)                                                                   \
        __asm__("vsqrtpd %0, %0" : "+v"(x));                                                       \
    else if (sizeof(lane) == 4)                                                                    \
        __asm__("sqrtps %0, %0" : "+x"(x));                                                        \
    else                                                                                           \
        __asm__("sqrtpd %0, %0" : "+x"(x))

#define ANNEAL_BOUND(name, comparison, a, b)                                                       \
    __extension__({                                                                                \
        lanes left = (a), right = (b), bound = left;                                               \
        if (sizeof(lanes) > 16 && sizeof(lane) == 1)                                               \
            __asm__("vp" name "ub %2, %1, %0" : "=v"(bound) : "v"(left), "v"(right));              \
        else if (sizeof(lanes) > 16)                                                               \
            __asm__("vp" name "uw %2, %1, %0" : "=v"(bound) : "v"(left), "v"(right));              \
        else if (sizeof(lane) == 1)                                                                \
            __asm__("p" name "ub %1, %0" : "+x"(bound) : "x"(right));                              \
        else                                                                                       \
            __asm__("p" name "sw %1, %0" : "+x"(bound) : "x"(right));                              \
        bound;                                                                                     \
    })

/* 0 for the baseline, 1 for AVX2, 2 for AVX-512. */
static inline int anneal_isa(void) {
    const char *cap = getenv("ANNEAL_ISA");
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") ||
        (cap && !strcmp(cap, "baseline")))
        return 0;
    return 1 + (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                __builtin_cpu_supports("avx512vl") && !(cap && !strcmp(cap, "avx2")));
}

#else

#define ANNEAL_NARROW(name, ...) ANNEAL_CLONE(, name##_baseline, 16, __VA_ARGS__)
#define ANNEAL_VECTORIZED ANNEAL_NARROW
#define ANNEAL_PICK_NARROW(name) name##_baseline
#define ANNEAL_PICK ANNEAL_PICK_NARROW
#define ANNEAL_SQRT(x)                                                                             \
    for (int each = 0; each < WIDTH; each++) (x)[each] = (lane)sqrt((x)[each])
#define ANNEAL_BOUND(name, comparison, a, b)                                                       \
    __extension__({                                                                                \
        lanes left = (a), right = (b);                                                             \
        ANNEAL_SELECT(left comparison right, left, right);                                         \
    })

static inline int anneal_isa(void) { return 0; }

#endif

/* For unsigned lanes of 8 bits, or of 16 bits with values below 32768. */
#define ANNEAL_LESSER(a, b) ANNEAL_BOUND("min", <, a, b)
#define ANNEAL_GREATER(a, b) ANNEAL_BOUND("max", >, a, b)

#endif
