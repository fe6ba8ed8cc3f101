#pragma once

// TRACKGEN_ISA names the inline namespace of all kernel code. Units compiled for different instruction
// sets, or with different floating-point flags, then link into one program without sharing a symbol.
#if defined(TRACKGEN_SCALAR) || defined(__CUDACC__) || defined(__HIPCC__)
#define TRACKGEN_ISA_NAME scalar
#elif defined(__AVX512F__)
#define TRACKGEN_ISA_NAME avx512
#elif defined(__AVX2__)
#define TRACKGEN_ISA_NAME avx2
#elif defined(__AVX__)
#define TRACKGEN_ISA_NAME avx
#elif defined(__SSE4_1__)
#define TRACKGEN_ISA_NAME sse4
#elif defined(__SSE2__)
#define TRACKGEN_ISA_NAME sse2
#elif defined(__aarch64__)
#define TRACKGEN_ISA_NAME neon
#else
#define TRACKGEN_ISA_NAME scalar
#endif

#if !defined(TRACKGEN_SCALAR) && !defined(__CUDACC__) && !defined(__HIPCC__) && \
    (defined(__SSE2__) || defined(__aarch64__))
#define TRACKGEN_HAS_SIMD
#endif

#define TRACKGEN_JOIN_TOKENS(a, b) a##b
#define TRACKGEN_JOIN(a, b) TRACKGEN_JOIN_TOKENS(a, b)
#ifdef TRACKGEN_STRICT_MATH
#define TRACKGEN_ISA TRACKGEN_JOIN(TRACKGEN_ISA_NAME, _strict)
#elif defined(__FAST_MATH__)
#define TRACKGEN_ISA TRACKGEN_JOIN(TRACKGEN_ISA_NAME, _fast)
#else
#define TRACKGEN_ISA TRACKGEN_ISA_NAME
#endif
