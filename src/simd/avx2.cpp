#include "simd/kernels.h"

#ifdef RADICAL_AVX_KERNELS

#include "simd/unaligned_moves.h"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma")
#endif

#define RADICAL_VECTOR_BYTES 32
#include "simd/table.h"

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const radical::Kernels& radical::get_avx2_kernels() {
  static constexpr Kernels kKernels = make_kernels("avx2");
  return kKernels;
}

#endif
