// Predicts the variance of each transform coefficient of a component from its neighbours.
#pragma once

#include <array>
#include <vector>

#include "models/neighborhoods.h"

namespace radical {

// The log standard deviation is linear in a constant, the log mean magnitude of the coefficient's
// bin and of the adjacent bins, and the log mean magnitudes of the neighbourhoods. Every mean
// leaves the coefficient itself out, so that its noise is independent of its weight.
constexpr size_t kVarianceFeatureCount = 3 + kNeighborhoodCount;

// In standard deviations. Up to it the score is linear, so that the correction for Gaussian sensor
// noise is nearly exact; beyond it, a click or an onset has a bounded score.
constexpr float kHuberThreshold = 2.75F;

struct VarianceParameters {
  std::array<float, kVarianceFeatureCount> coefficients;
  double loss;  // the negative log-likelihood per transform coefficient, up to a constant
};

class VarianceRegression {
 public:
  // `data` must outlive the regression.
  VarianceRegression(const Kernels& kernels, const Coefficients& data);

  static VarianceParameters get_initial_parameters();

  const std::vector<RowRange>& get_bands() const { return bands_; }

  // For the component with the column of weights `w`: writes a plane of inverse standard deviations
  // under `parameters` to `inverse_sds` unless it is null, and then refits `parameters` to a
  // sample.
  void update(const float* w, float min_sd, VarianceParameters& parameters, float* inverse_sds,
              Buffer<float>& buffer) const;

 private:
  void compute_features(const float* magnitudes, const std::vector<float>& means, size_t bin,
                        float min_sd, float* bin_sums, float* features) const;
  void fit_parameters(float* sample, float min_sd, VarianceParameters& parameters) const;

  const Kernels& kernels_;
  const Coefficients& data_;
  std::vector<RowRange> bands_;
  std::vector<Neighborhood> neighborhoods_;
  size_t margin_;                       // zeros on each side of a row of sums over bins
  std::vector<size_t> sample_offsets_;  // of runs of kMaxLanes coefficients, in increasing order
};

}  // namespace radical
