#include "models/score_estimation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "models/score_matching.h"

namespace radical {
namespace {

// This group of constants minimises the Amari error on the 18 densities of Bach and Jordan (2002),
// from 250 to 2000 rows. The optimum is flat: halving or doubling one costs about 1%.
constexpr std::array<size_t, 10> kSigmoidCounts = {0, 1, 2, 3, 4, 6, 9, 13, 19, 28};
// With one at each end of the density.
constexpr size_t kMaxSigmoidCount = kSigmoidCounts.back() + 2;
constexpr size_t kMinRowsPerSigmoid = 30;
// Of a sigmoid, as multiples of the distance between sigmoids and of the width of a bin.
constexpr double kWidthPerSpacing = 1.3;
constexpr double kMinWidthPerBin = 1.5;
// An end of the density is measured on kEndRowFactor sqrt(n) rows, and is sharp if the square of
// their extent is under their fraction of the variance, divided by kMinEndSharpness.
constexpr double kEndRowFactor = 0.8;
constexpr double kMaxEndFraction = 0.25;
constexpr double kMinEndSharpness = 0.6;
// Many sigmoids give the rotation many ways to fit noise, so their optimism has a larger weight.
constexpr double kPenaltyPerRootCount = 0.8;

// The rotation was chosen for its non-Gaussianity too, which at least doubles the optimism.
constexpr double kMinInformationPenalty = 2;
// From this count on, a fit this many optimisms behind the best ends the sequence.
constexpr size_t kMinEarlyStopCount = 9;
constexpr double kEarlyStopMargin = 5;
// In units of u. Sharper scores gain nothing, and oscillate between the atoms of a discrete source.
constexpr double kMinScoreBandwidth = 0.02;
// In sd: a lower limit on the bandwidth plus the mean deviation. The events of a sparse source
// would saturate a sharper score while the cross-talk is still large, and the steps would stall.
constexpr double kMinScoreScale = 0.25;

std::vector<SigmoidBasis> place_quantile_sigmoids(const Histogram& sample, size_t count) {
  std::vector<SigmoidBasis> sigmoids;
  sigmoids.reserve(count + 2);
  const double gap = 1 / static_cast<double>(count + 1);
  double lower = count > 0 ? sample.compute_quantile(gap / 2) : 0;
  for (size_t i = 1; i <= count; ++i) {
    const double p = gap * static_cast<double>(i);
    const double location = sample.compute_quantile(p);
    const double upper = sample.compute_quantile(p + gap / 2);
    const double spacing = upper - std::exchange(lower, upper);
    sigmoids.push_back({location, std::max(kWidthPerSpacing * spacing,
                                           kMinWidthPerBin * sample.get_bin_width_at(location))});
  }
  return sigmoids;
}

// A discontinuity at an end of the density determines its component better than any smooth feature.
std::vector<SigmoidBasis> place_end_sigmoids(const Histogram& sample, double variance) {
  const double fraction =
      std::min(kMaxEndFraction, kEndRowFactor / std::sqrt(sample.get_sample_size()));
  std::vector<SigmoidBasis> sigmoids;
  for (const bool is_upper : {false, true}) {
    const double end = is_upper ? sample.get_grid().maximum : sample.get_grid().minimum;
    const double extent =
        std::abs(end - sample.compute_quantile(is_upper ? 1 - fraction : fraction));
    if (fraction * variance > kMinEndSharpness * extent * extent) {
      sigmoids.push_back({end, std::max(extent / 2, sample.get_bin_width_at(end))});
    }
  }
  return sigmoids;
}

struct ScoreCandidate {
  MatchedScore fit;
  double penalty;

  double compute_selection_criterion() const { return fit.information - penalty * fit.optimism; }
};

std::vector<ScoreCandidate> fit_score_candidates(ScoreMatcher matcher, const Histogram& sample,
                                                 double variance) {
  const std::vector<SigmoidBasis> ends = place_end_sigmoids(sample, variance);
  std::vector<ScoreCandidate> candidates;
  candidates.reserve(kSigmoidCounts.size());
  size_t best = 0;
  for (const size_t count : kSigmoidCounts) {
    if (count > 2 && static_cast<double>(count * kMinRowsPerSigmoid) > sample.get_sample_size()) {
      break;
    }
    std::vector<SigmoidBasis> sigmoids = place_quantile_sigmoids(sample, count);
    sigmoids.insert(sigmoids.end(), ends.begin(), ends.end());
    candidates.push_back({matcher.fit_score(sigmoids),
                          1 + kPenaltyPerRootCount * std::sqrt(static_cast<double>(count))});
    const double shortfall = candidates[best].compute_selection_criterion() -
                             candidates.back().compute_selection_criterion();
    if (shortfall < 0) best = candidates.size() - 1;
    if (count >= kMinEarlyStopCount &&
        shortfall > kEarlyStopMargin * candidates[best].fit.optimism) {
      break;
    }
  }
  return candidates;
}

// `psi` holds the score at each edge, in units of u.
std::vector<ScoreLine> tabulate_score(const Histogram& sample, const double* psi, double variance) {
  const size_t bin_count = sample.get_grid().bin_count;
  const double scale = sample.get_grid().inverse_scale;
  std::vector<ScoreLine> lines(bin_count);
  for (size_t bin = 0; bin < bin_count; ++bin) {
    double slope = (psi[bin + 1] - psi[bin]) / sample.get_bin_width(bin);
    // The outer bins are unbounded, and the density must decay there at least as a Gaussian's does.
    if (bin == 0 || bin + 1 == bin_count) slope = std::max(slope, 1 / variance);
    const size_t edge = std::max<size_t>(bin, 1);
    lines[bin] = {static_cast<float>(scale * (psi[edge] - slope * sample.get_edges()[edge])),
                  static_cast<float>(scale * slope)};
  }
  return lines;
}

// About the centre of the grid, which is the median, in units of u.
double compute_mean_deviation(const Histogram& sample) {
  const std::vector<double>& edges = sample.get_edges();
  double sum = 0;
  for (size_t bin = 0; bin + 1 < edges.size(); ++bin) {
    sum += sample.get_probability(bin) * std::abs(edges[bin] + edges[bin + 1]) / 2;
  }
  return sum;
}

}  // namespace

ScoreEstimate estimate_score(const Kernels& kernels, const Histogram& sample, double bandwidth) {
  const double variance = sample.compute_variance();
  const double sd = std::sqrt(variance);
  const double mean_deviation = compute_mean_deviation(sample);
  bandwidth =
      std::min(sd / 2, std::max({bandwidth * sample.get_grid().inverse_scale, kMinScoreBandwidth,
                                 kMinScoreScale * sd - mean_deviation}));
  const std::vector<ScoreCandidate> candidates = fit_score_candidates(
      ScoreMatcher(kernels, sample, bandwidth, kMaxSigmoidCount), sample, variance);
  const ScoreCandidate& best =
      *std::max_element(candidates.begin(), candidates.end(), [](const auto& a, const auto& b) {
        return a.compute_selection_criterion() < b.compute_selection_criterion();
      });

  Vector psi = Vector::Zero(best.fit.values.size());
  double total_weight = 0;
  double information = 0;
  for (const ScoreCandidate& candidate : candidates) {
    const MatchedScore& fit = candidate.fit;
    const double weight =
        std::exp((candidate.compute_selection_criterion() - best.compute_selection_criterion()) /
                 (2 * best.fit.optimism));
    kernels.doubles.add_scaled(psi.data(), weight, fit.values.data(),
                               static_cast<size_t>(psi.size()));
    information += weight * (fit.information -
                             std::max(candidate.penalty, kMinInformationPenalty) * fit.optimism);
    total_weight += weight;
  }
  psi *= 1 / total_weight;
  return {sample.get_grid(), tabulate_score(sample, psi.data(), variance),
          std::max(1.0, (variance + bandwidth * bandwidth) * information / total_weight),
          mean_deviation / sd};
}

}  // namespace radical
