#include "models/source_shape.h"

#include <algorithm>
#include <cmath>

namespace radical {
namespace {

// The variance is 0 for a binary source, and rounding error below this in single precision.
constexpr double kMinContrastVariance = 1e-6;
// For a Gaussian, the ratio of the standard deviations of g' - y g and g: the square root of 4 for
// a cubic g, and of 3 for a quadratic one.
constexpr double kSignalSdRatio = 2;
// Rarely exceeded by chance among hundreds of symmetric components.
constexpr double kMinSkewnessZScore = 4;
// The standard contrast is kept if its signal per standard deviation exceeds this, at which it
// separates well (the Laplace density has about 0.1), or unless skewness would halve the error.
constexpr double kAdequateTailSignal = 0.06;
constexpr double kMinSkewnessAdvantage = 2;

}  // namespace

double ContrastStatistic::compute_signal_to_noise() const { return signal / std::sqrt(variance); }

double ContrastStatistic::compute_z_score(size_t row_count) const {
  return compute_signal_to_noise() * std::sqrt(static_cast<double>(row_count)) / kSignalSdRatio;
}

bool ShapeStatistics::has_significant_skewness(size_t row_count) const {
  return std::abs(skewness.compute_z_score(row_count)) > kMinSkewnessZScore;
}

ShapeStatistics compute_shape_statistics(const ScoreSums& means, double scale) {
  const double sd = std::sqrt(std::max(means.square, kMinContrastVariance));
  const auto summarize = [sd](double slope, double product, double mean, double mean_square) {
    const double linear_part = product / sd;
    return ContrastStatistic{
        sd * slope - linear_part,
        std::max(mean_square - mean * mean - linear_part * linear_part, kMinContrastVariance)};
  };
  const double* powers = means.tanh_powers;
  return {
      summarize(scale * (1 - powers[1]), means.tanh_products[0], powers[0], powers[1]),
      summarize(2 * scale * (powers[0] - powers[2]), means.tanh_products[1], powers[1], powers[3]),
      sd};
}

SourceShape classify_shape(const ShapeStatistics& statistics, size_t row_count) {
  const double skewness = statistics.skewness.compute_signal_to_noise();
  const double tails = statistics.tails.compute_signal_to_noise();
  if (statistics.has_significant_skewness(row_count) &&
      std::abs(statistics.tails.signal) < kAdequateTailSignal * statistics.sd &&
      std::abs(skewness) > kMinSkewnessAdvantage * std::abs(tails)) {
    return skewness < 0 ? SourceShape::kRightSkewed : SourceShape::kLeftSkewed;
  }
  return tails < 0 ? SourceShape::kSub : SourceShape::kSuper;
}

Score make_shape_score(SourceShape shape) {
  const auto indicate = [shape](SourceShape positive, SourceShape negative) {
    return shape == positive ? 1.0 : shape == negative ? -1.0 : 0.0;
  };
  Score score = {ScoreKind::kTanh, {}, nullptr};
  score.coefficients.odd = indicate(SourceShape::kSuper, SourceShape::kSub);
  score.coefficients.even = indicate(SourceShape::kLeftSkewed, SourceShape::kRightSkewed);
  return score;
}

}  // namespace radical
