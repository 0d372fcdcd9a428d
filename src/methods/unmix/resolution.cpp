#include "methods/unmix/resolution.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace radical {
namespace {

// In Gaussian noise, the z-score of the non-Gaussianity of a projection is a Gaussian field on the
// sphere of directions. In m dimensions, a field of Hermite degree 4 has a maximum near 1.8 sqrt(m)
// (Auffinger, Ben Arous and Cerny, 2013), which fluctuates by under 1.
constexpr double kNullSlope = 1.8;
constexpr double kNullMargin = 2;
// Whitening and the search each use up one effective row per dimension.
constexpr double kRowsPerDimension = 2;

// Twice the negentropy is the sum of the squared Hermite coefficients of a density, and the excess
// information weights each by its degree. Far from a Gaussian, log(information) bounds the former.
double compute_smooth_z_score(const SmoothScore& score, double row_count) {
  constexpr double kHermiteDegree = 4;
  return std::sqrt(row_count * std::log1p(std::max(score.excess_information, 0.0)) /
                   kHermiteDegree);
}

// From the likelihood ratio of a histogram to a Gaussian, less the part that `smooth_z_score`
// explains. It detects several modes, to which the smooth score can be blind. Each value is shared
// between its two nearest bins.
double compute_histogram_z_score(const float* y, size_t n, double smooth_z_score) {
  constexpr size_t kBinCount = 31;
  constexpr float kBinWidth = 0.4F;
  constexpr float kCenterBin = (kBinCount - 1) / 2.0F;
  // The mean of the statistic for a Gaussian sample, plus one standard deviation.
  constexpr double kNullStatistic = 10;
  std::array<double, kBinCount + 1> counts{};
  for (size_t i = 0; i < n; ++i) {
    const float position =
        std::min(2 * kCenterBin, std::max(0.0F, y[i] * (1 / kBinWidth) + kCenterBin));
    const auto bin = static_cast<std::uint32_t>(position);
    const double fraction = position - static_cast<float>(bin);
    counts[bin] += 1 - fraction;
    counts[bin + 1] += fraction;
  }
  // In squared bins. Sharing a value between bins adds 1 / 6.
  const double variance = 1 / double{kBinWidth * kBinWidth} + 1.0 / 6;
  const double peak_count = static_cast<double>(n) / std::sqrt(2 * kPi * variance);
  double statistic = 0;
  for (size_t bin = 0; bin < kBinCount; ++bin) {
    if (!(counts[bin] > 0)) continue;
    const double distance = static_cast<double>(bin) - kCenterBin;
    statistic +=
        counts[bin] * (2 * std::log(counts[bin] / peak_count) + distance * distance / variance);
  }
  return std::sqrt(std::max(statistic - kNullStatistic - smooth_z_score * smooth_z_score, 0.0));
}

// Harmonics of the directions of the rows in the plane of a pair. Heavy tails put mass on the four
// half-axes, and skewness adds a third harmonic.
struct AngularSums {
  double third_cosine = 0;
  double third_sine = 0;
  double third_variance = 0;
  double fourth_cosine = 0;
  double fourth_variance = 0;

  void add_row(float first, float second) {
    // Rows near the origin say little. The power for Laplace and t sources is flat from 2 to 6.
    constexpr float kHalfWeightSquaredRadius = 3;
    const float scale = 1 / std::sqrt(kHalfWeightSquaredRadius + first * first + second * second);
    const float x = scale * first;
    const float y = scale * second;
    const float weight = x * x + y * y;
    third_cosine += x * (x * x - 3 * y * y);
    third_sine += y * (3 * x * x - y * y);
    third_variance += weight * weight * weight;
    fourth_cosine += weight * weight - 8 * (x * x) * (y * y);
    fourth_variance += (weight * weight) * (weight * weight);
  }

  // Each term is bounded, so for any spherical distribution a harmonic exceeds t with a probability
  // of about exp(-t).
  double compute_rayleigh_statistic() const {
    return std::max((third_cosine * third_cosine + third_sine * third_sine) / third_variance,
                    fourth_cosine * std::abs(fourth_cosine) / fourth_variance);
  }
};

bool has_uniform_directions(const PairStatistics& statistics, size_t i, size_t j, double limit) {
  // No prefix of a spherical sample exceeds this multiple of the limit, so the test can end there.
  constexpr double kConclusiveFactor = 8;
  constexpr size_t kBatchSize = 256;
  const auto n = static_cast<size_t>(statistics.row_count);
  const float* values = statistics.components.data();
  AngularSums sums;
  for (size_t first_row = 0; first_row < n; first_row += kBatchSize) {
    for (size_t row = first_row; row < std::min(first_row + kBatchSize, n); ++row) {
      sums.add_row(values[i * n + row], values[j * n + row]);
    }
    if (sums.compute_rayleigh_statistic() > kConclusiveFactor * limit) return false;
  }
  return sums.compute_rayleigh_statistic() < limit;
}

// Whether a shared volatility alone can explain the pair. Heavy tails make the curvature too noisy
// to show that reliably.
bool is_spherical_pair(const PairStatistics& statistics, size_t i, size_t j) {
  // A multivariate t4 has twice this ratio. Independent spikes, which are too rare to affect the
  // directions, have far less.
  constexpr double kMinScaleToSmoothRatio = 0.2;
  // Leaves 1 to 2% of the pairs of a multivariate t unmarked.
  constexpr double kMaxRayleighStatistic = 4;
  // A spherical pair must also have dependent scales, so weak evidence of those lowers the limit.
  constexpr double kLimitPerSquaredZScore = 0.6;
  // Each pair takes a pass over the rows. With more components the test has little power.
  constexpr size_t kMaxTestedComponentCount = 8;
  const size_t k = statistics.scores.size();
  if (k > kMaxTestedComponentCount || !statistics.is_heavy_tailed_pair(i, j)) return false;
  const double z_score = std::max(statistics.get_scale_z_score(i, j), 0.0);
  const double smooth_z_score =
      std::max(compute_smooth_z_score(statistics.scores[i], statistics.row_count),
               compute_smooth_z_score(statistics.scores[j], statistics.row_count));
  if (z_score < kMinScaleToSmoothRatio * smooth_z_score) return false;
  // Any of the k - 1 pairs of a component would mark it.
  const double limit = std::min(kMaxRayleighStatistic, kLimitPerSquaredZScore * z_score * z_score) -
                       std::log(static_cast<double>(k - 1));
  if (!(limit > 0)) return false;
  const double* variances = statistics.score_correlation.variance.data();
  const double variance_ratio =
      statistics.row_count * (variances[j * k + i] + variances[i * k + j]) / 2;
  return has_uniform_directions(statistics, i, j, std::max(variance_ratio, 1.0) * limit);
}

// Of one component, summed over those that it is tested against.
struct Evidence {
  double curvature_ratio = 0;
  double variance_ratio = 0;        // of the smooth score, to that for independent rows
  double correlation_variance = 0;  // 1 / the effective row count
  double count = 0;

  // The z-score, corrected for dependence between rows and between components, as a multiple of
  // its maximum in noise.
  double compute_strength(double z_score) const {
    const double dimension = count + 1;
    const double free_fraction =
        std::max(1 - kRowsPerDimension * dimension * correlation_variance / count, 0.0);
    // The mean curvature of few pairs is noisy, and is_spherical_pair() tests those better.
    const double curvature = std::min(curvature_ratio / count * dimension / count, 1.0);
    return z_score * curvature * std::sqrt(free_fraction / std::max(variance_ratio / count, 1.0)) /
           (kNullSlope * std::sqrt(dimension) + kNullMargin);
  }
};

// The strongest component is tested against the maximum in the subspace that remains, and leaves
// that subspace if it is resolved.
class StepDownTest {
 public:
  StepDownTest(const PairStatistics& statistics, const Matrix& curvature_ratios)
      : statistics_(statistics),
        curvature_ratios_(curvature_ratios),
        evidence_(statistics.scores.size()),
        remaining_components_(evidence_.size()) {
    std::iota(remaining_components_.begin(), remaining_components_.end(), size_t{0});
    for (const size_t j : remaining_components_) {
      for (const size_t i : remaining_components_) {
        if (i != j) evidence_[j] = add_pair(evidence_[j], i, j, 1);
      }
    }
  }

  const std::vector<size_t>& get_remaining_components() const { return remaining_components_; }

  // The last component is resolved by the others, even if it is Gaussian.
  void remove_resolved_components(const std::vector<double>& z_scores) {
    while (remaining_components_.size() > 1) {
      auto strongest = remaining_components_.end();
      double max_strength = 1;
      for (auto j = remaining_components_.begin(); j != remaining_components_.end(); ++j) {
        const double strength = evidence_[*j].compute_strength(z_scores[*j]);
        if (!(strength > max_strength)) continue;
        max_strength = strength;
        strongest = j;
      }
      if (strongest == remaining_components_.end()) return;
      const size_t resolved = *strongest;
      remaining_components_.erase(strongest);
      for (const size_t j : remaining_components_) {
        evidence_[j] = add_pair(evidence_[j], resolved, j, -1);
      }
    }
    remaining_components_.clear();
  }

  double compute_pair_strength(size_t i, size_t j, const std::vector<double>& z_scores) const {
    return add_pair({}, i, j, 1).compute_strength(z_scores[j]) +
           add_pair({}, j, i, 1).compute_strength(z_scores[i]);
  }

 private:
  Evidence add_pair(Evidence evidence, size_t i, size_t j, double weight) const {
    const size_t index = j * evidence_.size() + i;
    evidence.curvature_ratio += weight * curvature_ratios_.data()[index];
    evidence.variance_ratio +=
        weight * statistics_.row_count * statistics_.score_correlation.variance.data()[index];
    evidence.correlation_variance += weight * statistics_.correlation.variance.data()[index];
    evidence.count += weight;
    return evidence;
  }

  const PairStatistics& statistics_;
  const Matrix& curvature_ratios_;
  std::vector<Evidence> evidence_;
  std::vector<size_t> remaining_components_;
};

}  // namespace

PairFlags find_unresolved_pairs(const PairStatistics& statistics, const Matrix& curvature_ratios) {
  const size_t k = statistics.scores.size();
  const auto n = static_cast<size_t>(statistics.row_count);
  std::vector<double> z_scores(k);
  for (size_t j = 0; j < k; ++j) {
    z_scores[j] = compute_smooth_z_score(statistics.scores[j], statistics.row_count);
  }
  StepDownTest test(statistics, curvature_ratios);
  test.remove_resolved_components(z_scores);
  // A histogram costs more, so only the components that remain get one.
  for (const size_t j : test.get_remaining_components()) {
    z_scores[j] = std::max(z_scores[j], compute_histogram_z_score(
                                            statistics.components.data() + j * n, n, z_scores[j]));
  }
  test.remove_resolved_components(z_scores);

  PairFlags is_unresolved(k * k);
  for (const size_t j : test.get_remaining_components()) {
    for (const size_t i : test.get_remaining_components()) is_unresolved[j * k + i] = i != j;
  }
  // Non-Gaussian components can still form a pair that is spherical, slow or at a wrong optimum.
  // The estimates for one pair are noisier, so it is marked only if its summed strength is low.
  for (size_t j = 0; j < k; ++j) {
    for (size_t i = 0; i < j; ++i) {
      if (is_unresolved[j * k + i]) continue;
      if (test.compute_pair_strength(i, j, z_scores) > 1 && !is_spherical_pair(statistics, i, j)) {
        continue;
      }
      is_unresolved[j * k + i] = is_unresolved[i * k + j] = true;
    }
  }
  return is_unresolved;
}

}  // namespace radical
