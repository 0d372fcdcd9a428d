#include "methods/unmix/estimate_averaging.h"

#include <algorithm>
#include <cmath>

#include "math/assignment.h"
#include "math/decompositions.h"

namespace radical {
namespace {

// The square of the inverse variance, because estimates from the same rows are correlated: a much
// less precise one adds error and no information.
double compute_estimate_weight(double error) {
  constexpr double kMinError = 1e-30;
  const double precision = 1 / std::max(error * error, kMinError);
  return precision * precision;
}

void match_to_identity(WeightEstimate& estimate) {
  const WeightEstimate unmatched = estimate;
  const size_t k = get_column_count(estimate.w);
  Matrix cost = estimate.w;
  for (Index i = 0; i < cost.size(); ++i) cost(i) *= -cost(i);
  const std::vector<size_t> columns = solve_assignment(cost.data(), k, k);
  const auto get_source_index = [&](Index j) {
    return static_cast<Index>(columns[static_cast<size_t>(j)]);
  };
  for (Index j = 0; j < cost.cols(); ++j) {
    for (Index i = 0; i < cost.rows(); ++i) {
      estimate.w(i, j) = unmatched.w(i, get_source_index(j));
      estimate.errors(i, j) = unmatched.errors(get_source_index(i), get_source_index(j));
    }
  }
}

// The weight of the initial estimate of an entry. It is 0 if that is unusable, because components
// that neither model resolves must all come from one estimate to stay linearly independent.
double compute_initial_weight(double initial_error, double error) {
  // Where the errors are alike the new estimate is preferred, since only it corrects for noise.
  constexpr double kInitialErrorFactor = 1.3;
  if (initial_error >= kMaxLinearError) return 0;
  const double weight = compute_estimate_weight(kInitialErrorFactor * initial_error);
  return weight / (weight + compute_estimate_weight(error));
}

}  // namespace

bool is_significantly_different(const Kernels& kernels, const Matrix& w,
                                const WeightEstimate& reference) {
  // In squared standard errors. Images without lossy compression stayed under it.
  constexpr double kMaxMeanSquare = 3;
  // A pair with a larger error may have stopped between two optima.
  constexpr double kMaxReferenceError = 0.1;
  WeightEstimate relative = {
      multiply_matrices(kernels, invert_matrix(kernels, reference.w, "unmixing matrix"), w),
      reference.errors};
  match_to_identity(relative);
  const Index k = w.cols();
  double sum = 0;
  for (Index j = 0; j < k; ++j) {
    for (Index i = 0; i < k; ++i) {
      if (i == j || std::max(reference.errors(i, j), reference.errors(j, i)) > kMaxReferenceError) {
        continue;
      }
      sum += std::pow(relative.w(i, j) / reference.errors(i, j), 2);
    }
  }
  return sum > kMaxMeanSquare * static_cast<double>(k * (k - 1));
}

void average_with_steps(const Kernels& kernels, const std::vector<NoiseFit>& steps,
                        WeightEstimate& estimate) {
  Matrix mean = estimate.errors;
  for (Index i = 0; i < mean.size(); ++i) {
    double sum = 0;
    double total_weight = compute_estimate_weight(estimate.errors(i));
    // A step is valid only from a point near the solution.
    const bool is_near = estimate.errors(i) < kMaxLinearError;
    for (const NoiseFit& step : steps) {
      if (!is_near || step.errors(i) >= kMaxLinearError) continue;
      const double weight = compute_estimate_weight(step.errors(i));
      sum += weight * step.leakage(i);
      total_weight += weight;
      estimate.errors(i) = std::min(estimate.errors(i), step.errors(i));
    }
    mean(i) = sum / total_weight;
  }
  add_scaled(estimate.w, -1, multiply_matrices(kernels, estimate.w, mean));
  normalize_columns(estimate.w);
}

bool average_with_identity(const Kernels& kernels, const Matrix& initial_errors,
                           WeightEstimate& estimate) {
  match_to_identity(estimate);
  const Index k = estimate.w.cols();
  // Column j has the fractions of the new components in initial component j.
  Matrix fractions = invert_matrix(kernels, estimate.w, "unmixing matrix");
  // A new component that is added to another brings its own errors along.
  Matrix added_powers = fractions;
  Matrix variances = estimate.errors;
  for (Index j = 0; j < k; ++j) {
    const double diagonal = fractions(j, j);
    for (Index i = 0; i < k; ++i) {
      fractions(i, j) /= diagonal;
      const double weight =
          i == j ? 1 : compute_initial_weight(initial_errors(i, j), estimate.errors(i, j));
      added_powers(i, j) = std::pow(weight * fractions(i, j), 2);
      variances(i, j) *= variances(i, j);
    }
  }
  variances = multiply_matrices(kernels, variances, added_powers);

  bool has_gain = false;
  for (Index j = 0; j < k; ++j) {
    for (Index i = 0; i < k; ++i) {
      if (i == j) continue;
      const double error = std::min(std::sqrt(variances(i, j)), 1.0);
      const double weight = compute_initial_weight(initial_errors(i, j), error);
      fractions(i, j) *= weight;
      estimate.errors(i, j) = 1 / (weight / initial_errors(i, j) + (1 - weight) / error);
      has_gain = has_gain || error < std::min(initial_errors(i, j), kMaxLinearError);
    }
  }
  estimate.w = multiply_matrices(kernels, estimate.w, fractions);
  normalize_columns(estimate.w);
  return has_gain;
}

}  // namespace radical
