#include "models/adaptive_density.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/quantization.h"

namespace radical {
namespace {

// Where a few events hold the variance of a source, its other rows may be mostly sensor noise. The
// likelihood then gains by adding the source to other components to cancel their noise, and an
// estimated density absorbs the leaked events at almost no cost. A penalty on the correlations of
// such a component prevents that. It rises from 0 at the mean deviation of a voice.
constexpr double kMaxSparseMeanDeviation = 0.5;
// In nats per row, for a correlation of 1. Cancelling noise gains about 1.
constexpr double kMaxCorrelationPenalty = 10;

double compute_correlation_penalty(const ScoreEstimate& estimate) {
  const double sparsity = std::max(0.0, 1 - estimate.mean_deviation / kMaxSparseMeanDeviation);
  return kMaxCorrelationPenalty * sparsity * sparsity;
}

// The builders of the k components of Z W, once for each thread.
std::vector<HistogramBuilder> count_component_values(const Context& context, const WhitenedData& z,
                                                     const WhitenedData& grid_sample,
                                                     const Matrix& w) {
  // In sd: the unit of a grid if most values are equal.
  constexpr double kMinGridScale = 2e-3;
  const size_t k = get_column_count(w);
  const size_t size = grid_sample.get_row_count();
  Matrix y = make_zero_matrix(size, k);
  grid_sample.project(context, w, y.data());
  // No value of a sample with variance 1 exceeds sqrt(n). The rows may be nearly white only.
  const double limit = 1.5 * std::sqrt(static_cast<double>(z.get_row_count()));
  std::vector<HistogramBuilder> builders;
  builders.reserve(k * context.thread_pool.get_thread_count());
  for (size_t j = 0; j < k; ++j) {
    builders.emplace_back(std::vector<double>(get_column_data(y, j), get_column_data(y, j) + size),
                          z.get_row_count(), Range{-limit, limit}, kMinGridScale);
  }
  for (size_t j = k; j < k * context.thread_pool.get_thread_count(); ++j) {
    builders.push_back(builders[j - k]);
  }
  z.for_each_component(
      context, w, [&](size_t thread_index, size_t j, size_t, const double* values, size_t count) {
        builders[thread_index * k + j].add_values(context.kernels, values, count);
      });
  return builders;
}

}  // namespace

AdaptiveDensityModel::AdaptiveDensityModel(const Context& context, const WhitenedData& z,
                                           Matrix whitening_weights, Vector quantization_steps)
    : z_(z),
      whitening_weights_(std::move(whitening_weights)),
      quantization_steps_(std::move(quantization_steps)),
      grid_sample_(context, z, HistogramBuilder::kGridSampleSize),
      estimates_(z.get_column_count()),
      current_model_(z) {}

bool AdaptiveDensityModel::update_parameters(const Context& context, const Matrix& w,
                                             double bandwidth) {
  // Noise of variance v lowers the Fisher information I by about the fraction I v.
  constexpr double kMaxInformationLoss = 0.1;
  const size_t k = estimates_.size();
  std::vector<HistogramBuilder> builders = count_component_values(context, z_, grid_sample_, w);
  // A bandwidth of half a step removes a lattice that would otherwise be a maximum of the
  // likelihood.
  const Vector steps = project_quantization_steps(
      quantization_steps_, multiply_matrices(context.kernels, whitening_weights_, w));
  std::vector<Score> scores(estimates_.size());
  context.thread_pool.run(scores.size(), [&](size_t j, size_t) {
    for (size_t copy = j + k; copy < builders.size(); copy += k) {
      builders[j].merge_counts(builders[copy]);
    }
    estimates_[j] = estimate_score(context.kernels, Histogram(builders[j]),
                                   std::max(steps.data()[j] / 2, bandwidth));
    scores[j] = estimates_[j].get_score();
  });
  current_model_.set_scores(std::move(scores));
  return std::any_of(estimates_.begin(), estimates_.end(), [&](const ScoreEstimate& estimate) {
    return estimate.information * bandwidth * bandwidth > kMaxInformationLoss;
  });
}

Derivatives AdaptiveDensityModel::compute_derivatives(const Context& context,
                                                      const Matrix& w) const {
  Derivatives derivatives = current_model_.compute_derivatives(context, w);
  std::vector<double> penalties(estimates_.size());
  std::transform(estimates_.begin(), estimates_.end(), penalties.begin(),
                 compute_correlation_penalty);
  if (*std::max_element(penalties.begin(), penalties.end()) == 0) return derivatives;
  const Matrix correlations = multiply_transposed(context.kernels, w, w);
  Matrix weighted = correlations;
  for (size_t j = 0; j < penalties.size(); ++j) {
    for (size_t i = 0; i < penalties.size(); ++i) {
      const double penalty = i == j ? 0 : std::max(penalties[i], penalties[j]);
      get_column_data(weighted, j)[i] *= penalty;
      get_column_data(derivatives.curvature, j)[i] += penalty;
    }
  }
  add_scaled(derivatives.gradient, 1, multiply_matrices(context.kernels, correlations, weighted));
  return derivatives;
}

// The Cramer-Rao bound var(E_ij) = kappa_i / (n (kappa_i kappa_j - 1)), capped at 1.
Matrix AdaptiveDensityModel::compute_standard_errors() const {
  const size_t k = estimates_.size();
  const auto n = static_cast<double>(get_row_count());
  Matrix errors = make_zero_matrix(k, k);
  for (size_t j = 0; j < k; ++j) {
    for (size_t i = 0; i < k; ++i) {
      const double kappa = estimates_[i].information;
      const double excess = n * (kappa * estimates_[j].information - 1);
      if (i != j) get_column_data(errors, j)[i] = std::sqrt(kappa / std::max(excess, kappa));
    }
  }
  return errors;
}

}  // namespace radical
