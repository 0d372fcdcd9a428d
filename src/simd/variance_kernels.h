// Declarations for simd/local_variances.h; part of simd/kernels.h.
#pragma once

#include <cstddef>
#include <cstdint>

namespace radical {

template <typename T>
struct Panel;

// Tables for a DCT-IV by a complex FFT of half the size. Angles are stored as (cosine, sine).
struct Dct4Plan {
  std::size_t size;                   // a power of 2, at least 4
  const float* twiddles;              // pi (i + 1/8) / size for i < size / 2, with the scale factor
  const float* roots;                 // 4 pi i / size for i < size / 4
  const std::uint32_t* bit_reversal;  // size / 2 indices
};

// Every `n` is a multiple of kMaxLanes.
struct VarianceKernels {
  // kMaxLanes orthonormal transforms. `in` and `work` have plan.size rows of kMaxLanes values.
  void (*compute_dct4)(const Dct4Plan& plan, const float* in, float* work, float* out,
                       std::size_t out_stride);
  // values = |values| / mean. Returns mean = sum(|values|) / count + offset.
  float (*normalize_magnitudes)(float* values, std::size_t n, float count, float offset);
  // out[i] = the sum of values[i + offset] over `offsets`.
  void (*sum_shifted)(const float* values, const std::ptrdiff_t* offsets, std::size_t offset_count,
                      std::size_t n, float* out);
  // sums = log((sums - excluded) / (count_factor * counts - 1) + offset).
  void (*compute_log_means)(float* sums, const float* excluded, const float* counts,
                            float count_factor, float offset, std::size_t n);
  // out = (first feature) / max(exp(features * coefficients), min_sd).
  void (*predict_inverse_sds)(Panel<const float> features, const float* coefficients, float min_sd,
                              std::size_t n, float* out);
  // With r = y / sd clipped to +-threshold: scores = psi(y) = r / sd, and slopes = psi'(y) unless
  // null.
  void (*apply_float_score)(const float* y, const float* inverse_sds, float threshold,
                            std::size_t n, float* scores, float* slopes);
  void (*apply_double_score)(const double* y, const float* inverse_sds, float threshold,
                             std::size_t n, double* scores, double* slopes);
  // out = r^2. Returns the loss whose derivative in log(sd) is 1 - r^2, summed over the values with
  // a positive inverse_sds: the Gaussian negative log-likelihood with power-law tails.
  double (*compute_clipped_squares)(const float* y, const float* inverse_sds, float threshold,
                                    std::size_t n, float* out);
  void (*multiply_elements)(const float* a, const float* b, std::size_t n, float* out);
};

}  // namespace radical
