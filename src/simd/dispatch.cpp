#include "simd/kernels.h"

namespace radical {

const Kernels* get_supported_kernels(size_t index) {
#ifdef RADICAL_AVX_KERNELS
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const bool avx512 =
      avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
  if (avx512 && index-- == 0) return &get_avx512_kernels();
  if (avx2 && index-- == 0) return &get_avx2_kernels();
#endif
  return index == 0 ? &get_baseline_kernels() : nullptr;
}

}  // namespace radical
