#include "models/distant_row_mixture.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/context.h"

namespace radical {
namespace {

// The probability that a component is itself extreme during an event of another.
constexpr double kOverlapProbability = 0.03;
// In sd of its channel: the error at which a wrong value is as plausible as an event.
constexpr double kTypicalArtifactSize = 4;
// The difference between the tail indices of events and of artifacts.
constexpr double kArtifactTailExcess = 1.5;
// The prior counts of events, artifacts and scattered rows. Events win a tie.
constexpr std::array<double, 3> kPriorClassCounts = {1, 0.3, 0.03};
constexpr int kMixtureIterationCount = 5;

// Of a logistic value with variance 1.
double compute_logistic_cost(double y) {
  constexpr double kRate = 1.8138;  // pi / sqrt(3)
  const double exponent = kRate * std::abs(y);
  return exponent + 2 * std::log1p(std::exp(-exponent)) - std::log(kRate);
}

// Of a component that is not the extreme one: logistic, with a Cauchy tail for its own events.
double compute_background_cost(double y) {
  return -std::log((1 - kOverlapProbability) * std::exp(-compute_logistic_cost(y)) +
                   kOverlapProbability / (kPi * (1 + y * y)));
}

// By recursion, because std::lgamma() writes to a global variable.
double compute_log_sphere_area(size_t dimension) {
  double log_area = std::log(dimension % 2 == 0 ? 2 * kPi : 2);
  for (size_t d = 2 - dimension % 2; d < dimension; d += 2) {
    log_area += std::log(2 * kPi / static_cast<double>(d));
  }
  return log_area;
}

}  // namespace

Index find_dominant_component(const Matrix& y, Index column) {
  Index dominant = 0;
  for (Index j = 1; j < y.rows(); ++j) {
    if (std::abs(y(j, column)) > std::abs(y(dominant, column))) dominant = j;
  }
  return dominant;
}

std::vector<RowCosts> compute_row_costs(const Kernels& kernels, const Matrix& y,
                                        const Matrix& channels, const Vector& channel_gains,
                                        double axis_error, size_t inlier_count) {
  const auto k = static_cast<double>(y.rows());
  const Matrix projections = multiply_matrices(kernels, transpose_matrix(channels), y);
  const Vector norms = compute_column_norms(y);
  const double log_sphere_area = compute_log_sphere_area(get_row_count(y));
  std::vector<RowCosts> costs(get_column_count(y));
  for (Index row = 0; row < y.cols(); ++row) {
    const double norm = norms[row];
    const Index axis = find_dominant_component(y, row);
    const Index channel = find_dominant_component(projections, row);
    const double projection = projections.col(row)[channel];
    const double scale = std::hypot(1.0, axis_error * norm);
    RowCosts& cost = costs[static_cast<size_t>(row)];
    // The other classes have a density of about 1 / norm in the norm, which this is relative to.
    cost.ordinary = -std::log(static_cast<double>(inlier_count) * norm);
    cost.event = std::log(2 * k) + (k - 1) * std::log(scale);
    // Wrong values have a heavier tail than sources do, in the units of their channels. Where
    // whitening amplifies a source, small changes of every channel resemble its events.
    const double error = std::abs(projection) / channel_gains[channel];
    cost.artifact = std::log(2 * static_cast<double>(channels.cols())) - compute_logistic_cost(0) -
                    kArtifactTailExcess * std::log(error / kTypicalArtifactSize);
    cost.scattered = log_sphere_area + (k - 1) * std::log(norm);
    for (Index j = 0; j < y.rows(); ++j) {
      cost.ordinary += compute_background_cost(y(j, row));
      if (j != axis) cost.event += compute_background_cost(y(j, row) / scale);
      // Correcting the one value must leave an ordinary row.
      cost.artifact += compute_logistic_cost(y(j, row) - projection * channels(j, channel));
    }
  }
  return costs;
}

std::vector<bool> find_outliers(const std::vector<RowCosts>& costs) {
  using ClassWeights = std::array<double, 3>;
  std::vector<ClassWeights> probabilities(costs.size());
  ClassWeights counts = kPriorClassCounts;
  for (int iteration = 0; iteration < kMixtureIterationCount; ++iteration) {
    ClassWeights next_counts = kPriorClassCounts;
    for (size_t row = 0; row < costs.size(); ++row) {
      const RowCosts& cost = costs[row];
      const double min_cost = std::min({cost.ordinary, cost.event, cost.artifact, cost.scattered});
      ClassWeights weights = {cost.event, cost.artifact, cost.scattered};
      double total = std::exp(min_cost - cost.ordinary);
      for (size_t i = 0; i < weights.size(); ++i) {
        // A row is no evidence for its own class.
        weights[i] = (counts[i] - probabilities[row][i]) * std::exp(min_cost - weights[i]);
        total += weights[i];
      }
      for (size_t i = 0; i < weights.size(); ++i) {
        probabilities[row][i] = weights[i] / total;
        next_counts[i] += probabilities[row][i];
      }
    }
    counts = next_counts;
  }
  std::vector<bool> is_outlier(costs.size());
  for (size_t row = 0; row < costs.size(); ++row) {
    is_outlier[row] = probabilities[row][1] + probabilities[row][2] > 0.5;
  }
  return is_outlier;
}

}  // namespace radical
