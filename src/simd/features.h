// Bounded functions of a component y, built on b = exp(-y^2 / 2).
#pragma once

#include "simd/vector.h"

namespace radical {
namespace {

// The lower limit keeps b^2 y^4 and every other product clear of subnormal floats.
RADICAL_INLINE Floats compute_bell(Floats y) {
  return compute_exp<float>(-min(0.5F * y * y, splat<Floats>(20.0F)));
}

inline void add_bell_sums(const float* values, size_t n, BellSums& sums) {
  Floats bell_sums[3] = {};
  Floats square_sums[5] = {};
  for (size_t i = 0; i < n; i += kLanes<float>) {
    const auto y = load_partial_vector<Floats>(values + i, n - i);
    Floats term = mask_trailing_lanes<float>(n - i, compute_bell(y));
    Floats square_term = term * term;
    RADICAL_UNROLL
    for (Floats& sum : bell_sums) {
      sum += term;
      term *= y;
    }
    RADICAL_UNROLL
    for (Floats& sum : square_sums) {
      sum += square_term;
      square_term *= y;
    }
  }
  for (size_t p = 0; p < 3; ++p) sums.bell[p] += sum_lanes<float>(bell_sums[p]);
  for (size_t p = 0; p < 5; ++p) sums.squared_bell[p] += sum_lanes<float>(square_sums[p]);
}

inline void compute_features(const float* values, size_t n, const FeatureWeights& weights,
                             float* out, size_t stride) {
  const FeatureWeights w = weights;
  for (size_t i = 0; i < n; i += kLanes<float>) {
    const auto y = load_partial_vector<Floats>(values + i, n - i);
    const Floats bell = compute_bell(y);
    const Floats nonlinear_part = (w.odd * y + w.even) * bell;
    const auto write = [&](Feature feature, Floats value) {
      store(out + feature * stride + i, mask_trailing_lanes<float>(n - i, value));
    };
    write(kValueFeature, y);
    write(kSquareFeature, y * y - 1.0F);
    write(kScoreFeature, nonlinear_part + w.linear * y + w.constant);
    write(kSlopeFeature, w.odd * bell - y * nonlinear_part + (w.linear - w.mean_slope));
    write(kBellFeature, (bell - w.bell_mean) * w.bell_scale);
  }
}

}  // namespace
}  // namespace radical
