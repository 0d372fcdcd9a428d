#include "methods/unmix/sensor_noise.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "methods/unmix/bias.h"

namespace radical {
namespace {

struct Estimate {
  double value;
  double variance;
};

// The fraction of source i in component j. With m = mean(r_i'), the function m y_i - r_i has a mean
// slope of 0, so by Stein's lemma it is uncorrelated with Gaussian noise in y_j. This is one step
// of one-unit FastICA, whose variance is that for independent rows or, if larger, that of the
// blocks.
Estimate estimate_one_unit_crosstalk(const PairStatistics& statistics, size_t i, size_t j) {
  const size_t index = i * statistics.scores.size() + j;
  // A slope under its own standard error is indistinguishable from 0.
  const double slope = std::max<double>(statistics.scores[i].weights.mean_slope,
                                        1 / std::sqrt(statistics.row_count));
  return {statistics.correlation.mean.data()[index] -
              statistics.score_correlation.mean.data()[index] / slope,
          statistics.get_variance(statistics.correlation, index) +
              statistics.get_variance(statistics.score_correlation, index) / (slope * slope)};
}

// The covariance of the components of noise that is equal in all columns, up to a factor.
Matrix compute_noise_covariance(const Kernels& kernels, Matrix unmixing) {
  normalize_exponent(unmixing, 0);
  return multiply_transposed(kernels, unmixing, unmixing);
}

// The fraction of each component's variance that is noise, at the highest level that the densities
// allow: by Stam's inequality, noise is at most 1 / information of any component.
Vector compute_max_noise_fractions(const Matrix& covariance, const Vector& information) {
  // One power iteration from each axis. It is exact where an axis is the leading eigenvector.
  double max_eigenvalue = 0;
  for (Index j = 0; j < covariance.cols(); ++j) {
    double sum = 0;
    for (Index i = 0; i < covariance.rows(); ++i) {
      sum += information[i] * covariance(i, j) * covariance(i, j);
    }
    max_eigenvalue = std::max(max_eigenvalue, sum / covariance(j, j));
  }
  Vector fractions(covariance.cols());
  for (Index j = 0; j < covariance.cols(); ++j) fractions[j] = covariance(j, j) / max_eigenvalue;
  return fractions;
}

}  // namespace

Matrix compute_rounding_bias(const Kernels& kernels, Matrix unmixing, const Vector& steps) {
  // Keeps the result finite for a component that is all rounding error.
  constexpr double kMinSignalFraction = 0.01;
  for (Index j = 0; j < unmixing.cols(); ++j) {
    for (Index i = 0; i < unmixing.rows(); ++i) unmixing(i, j) *= steps[i] / std::sqrt(12.0);
  }
  const Matrix covariance = multiply_transposed(kernels, unmixing, unmixing);
  const auto get_signal_fraction = [&](Index j) {
    return std::max(1 - covariance(j, j), kMinSignalFraction);
  };
  Matrix bias = covariance;
  for (Index j = 0; j < bias.cols(); ++j) {
    for (Index i = 0; i < bias.rows(); ++i) {
      const double signal_product = get_signal_fraction(i) * get_signal_fraction(j);
      bias(i, j) = i == j ? 0 : std::abs(covariance(i, j)) / std::sqrt(signal_product);
    }
  }
  return bias;
}

Matrix estimate_noise_bias(const PairStatistics& statistics, const Matrix& standard_errors) {
  // An estimate with a larger variance than this, that of a random rotation, says little.
  constexpr double kPriorVariance = 0.1;
  const size_t k = statistics.scores.size();
  Matrix bias = make_zero_matrix(k, k);
  double chi_square = 0;
  for (size_t j = 0; j < k; ++j) {
    for (size_t i = 0; i < k; ++i) {
      if (i == j) continue;
      const auto [value, total_variance] = estimate_one_unit_crosstalk(statistics, i, j);
      // The fit's own error is part of that of the estimate (Hausman, 1978). Between two sources of
      // one density it is at most half.
      const double fit_error = standard_errors.data()[j * k + i];
      const double variance = std::max(total_variance - fit_error * fit_error, total_variance / 2);
      // The two estimates of a pair share one degree of freedom.
      chi_square += value * value / (2 * variance);
      get_column_data(bias, j)[i] =
          std::abs(shrink_to_zero(value, kShrinkageThreshold * std::sqrt(variance))) *
          kPriorVariance / (kPriorVariance + variance);
    }
  }
  // Noise affects every pair, so there is one test for all.
  bias *= std::sqrt(compute_significance(chi_square, k * (k - 1) / 2, 1));
  return bias;
}

Matrix estimate_masked_source_bias(const Kernels& kernels, const Matrix& unmixing,
                                   const Vector& information, const PairStatistics& statistics) {
  // With less noise than this, a source remains non-Gaussian enough for the one-unit estimate.
  constexpr double kMinNoiseFraction = 0.75;
  // The probability that random mixing aligns a Gaussian source as well with the weakest direction.
  constexpr double kFalseAlarmRate = 0.05;
  const size_t k = statistics.scores.size();
  Matrix bias = make_zero_matrix(k, k);
  const double min_fraction =
      std::max(kMinNoiseFraction, 1 - std::pow(kFalseAlarmRate, 2 / static_cast<double>(k - 1)));
  if (*std::min_element(information.data(), information.data() + k) * min_fraction > 1) return bias;
  const Vector fractions =
      compute_max_noise_fractions(compute_noise_covariance(kernels, unmixing), information);
  std::vector<size_t> noise_components;
  for (size_t i = 0; i < k; ++i) {
    if (fractions.data()[i] > min_fraction) noise_components.push_back(i);
  }
  // So many dimensions of noise mean that the sensors outnumber the sources.
  if (2 * noise_components.size() > k) return bias;
  for (const size_t i : noise_components) {
    for (size_t j = 0; j < k; ++j) {
      if (i == j) continue;
      // A masked source can be as strong in component j as the noise is, unless the one-unit
      // estimate would have shown it.
      const double prior = fractions.data()[j] / static_cast<double>(noise_components.size());
      const double variance = estimate_one_unit_crosstalk(statistics, i, j).variance;
      bias.data()[j * k + i] = bias.data()[i * k + j] =
          std::sqrt(prior * variance / (prior + variance));
    }
  }
  return bias;
}

}  // namespace radical
