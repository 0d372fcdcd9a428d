// Classification of a component by the means of t = tanh(scale y) that a pass returns.
#pragma once

#include <cstddef>

#include "simd/kernels.h"

namespace radical {

// What a function g shows of a component y with standard deviation s.
struct ContrastStatistic {
  // s mean(g'(y)) - mean(y g(y)) / s. It is 0 for a Gaussian, and y is stable under the score g if
  // it is positive.
  double signal;
  // The variance of g(y) apart from its constant and linear parts.
  double variance;

  // The error of a component that is estimated with g is inversely proportional to this.
  double compute_signal_to_noise() const;
  // `signal` in standard errors, for independent rows.
  double compute_z_score(size_t row_count) const;
};

struct ShapeStatistics {
  ContrastStatistic tails;     // for g = t: positive if super-Gaussian
  ContrastStatistic skewness;  // for g = t^2: positive if the left tail is longer
  double sd;

  bool has_significant_skewness(size_t row_count) const;
};

// `means` is from a score of kind kTanh with this `scale`.
ShapeStatistics compute_shape_statistics(const ScoreSums& means, double scale = 1);

enum class SourceShape { kSuper, kSub, kRightSkewed, kLeftSkewed };

inline bool is_skewed(SourceShape shape) {
  return shape == SourceShape::kRightSkewed || shape == SourceShape::kLeftSkewed;
}

// A skewed shape if the tails separate the component poorly, and skewness would do far better.
SourceShape classify_shape(const ShapeStatistics& statistics, size_t row_count);

// t, -t, -t^2 or t^2, under which a component of that shape is stable.
Score make_shape_score(SourceShape shape);

}  // namespace radical
