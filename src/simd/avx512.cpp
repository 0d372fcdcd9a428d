#include "simd/kernels.h"

#ifdef RADICAL_AVX_KERNELS

#include "simd/unaligned_moves.h"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma,avx512f,avx512dq"))), \
                             apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma,avx512f,avx512dq")
#endif

#define RADICAL_VECTOR_BYTES 64
#include "simd/table.h"

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const radical::Kernels& radical::get_avx512_kernels() {
  static constexpr Kernels kKernels = make_kernels("avx512");
  return kKernels;
}

#endif
