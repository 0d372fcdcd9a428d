#include "methods/unmix/bias.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace radical {
namespace {

// A volatility that heavy-tailed sources share causes no bias. This is the scale correlation of a
// multivariate t with 3 degrees of freedom.
constexpr double kMaxVolatilityCorrelation = 0.2;
// A large correlation that rests on a few rows, as between sparse components, has a block standard
// error of its own size. With this limit it still counts.
constexpr double kMaxCorrelationError = 0.1;
// The fit absorbs most of a distortion into its weights. Under clipping, the bias is 1 to 3
// times the root sum of squares of the correlations that remain.
constexpr double kBiasPerDependence = 1.5;

struct Correlation {
  double value;
  double error;
};

constexpr size_t kStatisticCount = 6;

std::array<Correlation, kStatisticCount> get_pair_correlations(const PairStatistics& statistics,
                                                               size_t i, size_t j) {
  const auto get_correlation = [&](const BlockMoments& moments, size_t row, size_t column) {
    const size_t index = column * statistics.scores.size() + row;
    return Correlation{moments.mean.data()[index], statistics.get_standard_error(moments, index)};
  };
  Correlation linear = get_correlation(statistics.correlation, i, j);
  linear.error =
      std::max(std::min(linear.error, kMaxCorrelationError), 1 / std::sqrt(statistics.row_count));
  Correlation scale = get_correlation(statistics.scale_correlation, i, j);
  if (statistics.is_heavy_tailed_pair(i, j)) {
    scale.value -= std::clamp(scale.value, 0.0, kMaxVolatilityCorrelation);
  }
  // A cross-talk of e gives a score the correlation e mean(r'), which is large for a sharp density.
  const auto get_score_correlation = [&](size_t source, size_t component) {
    const Correlation correlation =
        get_correlation(statistics.score_correlation, source, component);
    const double slope = std::max<double>(statistics.scores[component].weights.mean_slope, 1);
    return Correlation{correlation.value / slope, correlation.error / slope};
  };
  return {linear,
          scale,
          get_score_correlation(i, j),
          get_score_correlation(j, i),
          get_correlation(statistics.asymmetry, i, j),
          get_correlation(statistics.asymmetry, j, i)};
}

}  // namespace

// A chi-squared variable exceeds `threshold` with a probability under 1 / (e test_count) by
// the bound of Laurent and Massart (2000), and in practice a tenth of that.
double compute_significance(double chi_square, size_t degrees, size_t test_count) {
  const double log_odds = 1 + std::log(static_cast<double>(test_count));
  const auto mean = static_cast<double>(degrees);
  const double threshold = mean + 2 * std::sqrt(mean * log_odds) + 2 * log_odds;
  return shrink_to_zero(chi_square, threshold) / std::max(chi_square, 1.0);
}

Matrix estimate_bias(const PairStatistics& statistics) {
  const size_t k = statistics.scores.size();
  // The two estimating equations of a pair each remove a degree of freedom.
  const size_t degrees = (kStatisticCount - 2) * (k - 1);
  Matrix bias = make_zero_matrix(k, k);
  for (size_t j = 0; j < k; ++j) {
    double* column = get_column_data(bias, j);
    double chi_square = 0;
    for (size_t i = 0; i < k; ++i) {
      if (i == j) continue;
      for (const auto& [value, error] : get_pair_correlations(statistics, i, j)) {
        chi_square += value * value / (error * error);
        const double shrunk = shrink_to_zero(value, kShrinkageThreshold * error);
        column[i] += shrunk * shrunk;
      }
    }
    const double significance = compute_significance(chi_square, degrees, k);
    for (size_t i = 0; i < k; ++i) {
      column[i] = kBiasPerDependence * std::sqrt(significance * column[i]);
    }
  }
  return bias;
}

}  // namespace radical
