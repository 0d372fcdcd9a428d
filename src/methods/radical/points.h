#pragma once

#include <cmath>

#include "simd/kernels.h"

namespace radical {

// The covariance of points in a plane, with the distant ones downweighted.
struct RobustCovariance {
  double xx, xy, yy;

  // Of a x + b y.
  double compute_sd(double a, double b) const {
    return std::sqrt(a * a * xx + 2 * a * b * xy + b * b * yy);
  }
};

// Points relative to their median. Each coordinate is high + low.
struct CenteredPoints {
  Plane<float> high;
  Plane<float> low;
  RobustCovariance covariance;
  double max_norm;
  double noise_sd;  // of the Gaussian noise in every point, or 0
};

// An estimate of a sum of log m-spacings. `error_variance` is infinite if `value` is unknown.
struct Estimate {
  double value;
  double error_variance;
};

// The variance of a sum of log m-spacings of n values that is due to their exact positions, given
// their density.
inline double compute_sampling_variance(size_t n, size_t m) {
  return static_cast<double>(n) / (3 * static_cast<double>(m));
}

}  // namespace radical
