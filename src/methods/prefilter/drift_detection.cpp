#include "methods/prefilter/drift_detection.h"

#include <algorithm>
#include <cmath>

#include "data/moments.h"
#include "math/decompositions.h"
#include "runtime/buffer.h"
#include "solvers/rotation_search.h"

namespace radical {
namespace {

Matrix undo_whitening(const Kernels& kernels, const FilteredSample& sample, const Matrix& right) {
  return multiply_matrices(
      kernels, invert_matrix(kernels, sample.whitening.weights, "whitening matrix"), right);
}

// The geometric mean of the k non-zero eigenvalues of the correlation matrix of the columns.
double compute_mean_correlation_eigenvalue(const Kernels& kernels, Matrix loadings) {
  const Vector norms = compute_column_norms(loadings);
  for (Index j = 0; j < norms.size(); ++j) loadings.col(j) *= norms[j] > 0 ? 1 / norms[j] : 0;
  const Matrix transposed = transpose_matrix(loadings);
  const Vector values =
      compute_eigenpairs(kernels, multiply_transposed(kernels, transposed, transposed)).values;
  double log_sum = 0;
  for (Index j = 0; j < values.size(); ++j) log_sum += std::log(std::abs(values[j]));
  return std::exp(log_sum / static_cast<double>(values.size()));
}

// For each component, the fraction of its variance that is not rounding error. That error is not
// Gaussian, so it would pass for a source or for dependence.
Vector compute_signal_fractions(const Kernels& kernels, const FilteredSample& sample,
                                const Matrix& whitened_weights, const Matrix& rounding_covariance) {
  const Matrix weights = multiply_matrices(kernels, sample.whitening.weights, whitened_weights);
  const Matrix rounding = multiply_transposed(
      kernels, weights, multiply_matrices(kernels, rounding_covariance, weights));
  const double noise_gain = compute_noise_gain(sample.filter);
  Vector fractions(weights.cols());
  for (Index j = 0; j < fractions.size(); ++j) {
    fractions[j] = std::max(1 - noise_gain * rounding(j, j), 0.0);
  }
  return fractions;
}

}  // namespace

bool are_components_non_gaussian(const Context& context, const FilteredSample& filtered,
                                 const Matrix& unmixing, const Matrix& rounding_covariance) {
  // Against a Gaussian density. With half of it, noise passed for a source in simulations.
  constexpr double kMinLogLikelihoodRatio = 10;
  const WhitenedData z(context, filtered.rows, filtered.whitening, Precision::kSingle);
  const Matrix w = convert_to_sample_weights(context.kernels, filtered, unmixing);
  const Vector negentropies = compute_negentropies(context, z, w);
  const Vector fractions =
      compute_signal_fractions(context.kernels, filtered, w, rounding_covariance);
  for (Index j = 0; j < w.cols(); ++j) {
    const double log_likelihood_ratio = negentropies[j] * static_cast<double>(z.get_row_count());
    if (log_likelihood_ratio * fractions[j] * fractions[j] < kMinLogLikelihoodRatio) return false;
  }
  return true;
}

// Uses the cumulants cum(y_i, y_i, y_j, y_j). Sensor noise correlates the filtered components, but
// Gaussian noise adds nothing to a fourth-order cumulant.
bool has_passband_dependence(const Context& context, const FilteredSample& filtered,
                             const Matrix& unmixing, const Matrix& rounding_covariance) {
  // In standard errors for independent rows. EEG gave 8 or more.
  constexpr double kMinCumulantZScore = 4;
  const Kernels& kernels = context.kernels;
  const size_t n = filtered.rows.get_row_count();
  const size_t k = filtered.rows.get_column_count();
  const Matrix whitened_weights = convert_to_sample_weights(kernels, filtered, unmixing);
  const Matrix correlations = multiply_transposed(kernels, whitened_weights, whitened_weights);
  const Matrix weights = multiply_matrices(kernels, filtered.whitening.weights, whitened_weights);

  Buffer<double> squares(n * k);
  apply_transform(context, filtered.rows, {filtered.whitening.center, weights}, squares.data());
  std::transform(squares.data(), squares.data() + n * k, squares.data(),
                 [](double value) { return value * value; });
  const Matrix square_covariances = compute_second_moments(
      context, DataView(squares.data(), n, k), {Vector::Ones(static_cast<Index>(k)), Matrix()});

  const Vector fractions =
      compute_signal_fractions(kernels, filtered, whitened_weights, rounding_covariance);
  for (Index j = 1; j < weights.cols(); ++j) {
    for (Index i = 0; i < j; ++i) {
      const double cumulant =
          square_covariances(i, j) - 2 * correlations(i, j) * correlations(i, j);
      const double standard_error =
          std::sqrt(square_covariances(i, i) * square_covariances(j, j) / static_cast<double>(n));
      if (std::abs(cumulant) * fractions[i] * fractions[j] > kMinCumulantZScore * standard_error) {
        return true;
      }
    }
  }
  return false;
}

Vector compute_retained_variances(const Kernels& kernels, const FilteredSample& filtered,
                                  const FilteredSample& unfiltered) {
  const Matrix gains = undo_whitening(kernels, filtered, unfiltered.whitening.weights);
  return compute_eigenpairs(kernels, multiply_transposed(kernels, gains, gains)).values;
}

bool has_additive_drift(const Kernels& kernels, const FilteredSample& filtered,
                        const FilteredSample& unfiltered, const Matrix& loadings) {
  // Removing a source makes the columns more collinear, and removing shared drift less so.
  constexpr double kMinEigenvalueGain = 2;
  // Drift in each electrode dominates more directions than a recording has slow sources.
  constexpr Index kMinDriftingDirectionCount = 6;
  constexpr double kMaxRetainedVariance = 0.1;
  const Vector retained = compute_retained_variances(kernels, filtered, unfiltered);
  const Index index = retained.size() - kMinDriftingDirectionCount;
  return (index >= 0 && retained[index] < kMaxRetainedVariance) ||
         compute_mean_correlation_eigenvalue(kernels, undo_whitening(kernels, filtered, loadings)) >
             kMinEigenvalueGain * compute_mean_correlation_eigenvalue(
                                      kernels, undo_whitening(kernels, unfiltered, loadings));
}

}  // namespace radical
