#pragma once

#include "runtime/buffer.h"
#include "simd/kernels.h"

namespace radical {

// The piecewise linear quantile function Q(rank) of a histogram with fractional counts.
class QuantileFunction {
 public:
  struct Bin {
    double mass;
    double density;
    double end_rank;
    double intercept;  // Q(rank) = intercept + slope * rank
    double slope;
  };

  void reset(size_t max_bin_count) {
    bins_.reserve(max_bin_count);
    bin_count_ = 0;
    total_mass_ = 0;
  }

  // In increasing order of `edge`. Skips a bin of negligible mass.
  void append_bin(double edge, double width, double mass) {
    constexpr double kMinMass = 1e-3;
    if (mass < kMinMass) return;
    const double slope = width / mass;
    bins_.data()[bin_count_++] = {mass, mass / width, total_mass_ + mass,
                                  edge - total_mass_ * slope, slope};
    total_mass_ += mass;
  }

  const Bin* begin() const { return bins_.data(); }
  const Bin* end() const { return bins_.data() + bin_count_; }

  // The mean over all ranks of log(Q(rank + m) - Q(rank)).
  double compute_mean_log_spacing(const Kernels& kernels, double m);

 private:
  Buffer<Bin> bins_;
  size_t bin_count_ = 0;
  double total_mass_ = 0;
  Buffer<float> terms_;
};

}  // namespace radical
