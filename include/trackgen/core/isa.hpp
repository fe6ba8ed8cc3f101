#pragma once

// TRACKGEN_ISA names the inline namespace of all kernel code. Units compiled for different
// instruction sets then link into one program without sharing a symbol.
#if defined(TRACKGEN_SCALAR) || defined(__CUDACC__) || defined(__HIPCC__)
#define TRACKGEN_ISA scalar
#elif defined(__AVX512F__)
#define TRACKGEN_ISA avx512
#elif defined(__AVX2__)
#define TRACKGEN_ISA avx2
#elif defined(__AVX__)
#define TRACKGEN_ISA avx
#elif defined(__SSE4_1__)
#define TRACKGEN_ISA sse4
#elif defined(__SSE2__)
#define TRACKGEN_ISA sse2
#elif defined(__aarch64__)
#define TRACKGEN_ISA neon
#else
#define TRACKGEN_ISA scalar
#endif

#if !defined(TRACKGEN_SCALAR) && !defined(__CUDACC__) && !defined(__HIPCC__) && \
    (defined(__SSE2__) || defined(__aarch64__))
#define TRACKGEN_HAS_SIMD
#endif
