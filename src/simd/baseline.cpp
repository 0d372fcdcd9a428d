// SSE2 or NEON, which need no target option.
#include "simd/kernels.h"

#define RADICAL_VECTOR_BYTES 16
#include "simd/table.h"

const radical::Kernels& radical::get_baseline_kernels() {
  static constexpr Kernels kKernels = make_kernels("baseline");
  return kKernels;
}
