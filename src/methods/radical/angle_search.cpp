#include "methods/radical/angle_search.h"

#include <algorithm>
#include <cmath>

#include "math/sampling.h"

namespace radical {
namespace {

// An angle is excluded if its sum exceeds another by this many standard errors of the difference.
constexpr double kMarginInSds = 4.5;
// With a smaller m, bins that resolve a spacing take as long as sorting.
constexpr size_t kMinScreenedSpacing = 8;
// From this m, sorting takes about ten times as long as screening, so the remaining candidates are
// first screened again with narrower bins.
constexpr size_t kMinRescreenedSpacing = 128;
constexpr double kRescreenBinRatio = 4;
// Resolves the harmonics of the entropy that smooth densities have.
constexpr size_t kMinCoarseAngleCount = 16;
// A subsample has 1 / 32 of the points, but enough for this m.
constexpr size_t kMaxSubsampleRatio = 32;
constexpr size_t kMinSubsampleSpacing = 16;
// A subsample is worth its time if it has at most 1 / 4 of the points.
constexpr size_t kMinSubsampleRatio = 4;
// The relative error of a feature of the sum that is measured on a subsample.
constexpr double kSubsampleRelativeError = 0.3;

std::vector<size_t> select_evenly_spaced(size_t count, size_t total_count) {
  std::vector<size_t> indices(count);
  for (size_t i = 0; i < count; ++i) indices[i] = i * total_count / count;
  return indices;
}

// The width in radians of the narrowest minimum of the sum. In whitened points, noise leaves no
// feature much narrower than noise_sd / 2. A distant row, though, lowers the sum only while its
// projection is among the others.
double compute_min_feature_width(const CenteredPoints& points) {
  const auto [xx, xy, yy] = points.covariance;
  const double min_variance = (xx + yy) / 2 - std::hypot((xx - yy) / 2, xy);
  return std::min(points.noise_sd / 2, std::sqrt(std::max(min_variance, 0.0)) / points.max_norm);
}

}  // namespace

double compute_grid_angle(size_t index, size_t angle_count) {
  return static_cast<double>(index) / static_cast<double>(angle_count - 1) * kPi / 2 - kPi / 4;
}

AngleSearch::AngleSearch(const Context& context, AugmentedPair& pair, size_t m)
    : context_(context), pair_(pair), m_(m) {
  while (screens_.size() < context.thread_pool.get_thread_count()) {
    screens_.emplace_back(context.kernels);
    sorters_.emplace_back(context.kernels);
  }
}

size_t AngleSearch::find_optimal_angle(size_t angle_count, bool is_exhaustive) {
  grid_.assign(angle_count - 1, Angle{});
  if (is_exhaustive) {
    evaluate_angles(kExact, select_evenly_spaced(grid_.size(), grid_.size()));
  } else {
    if (pair_.get_density_grid().is_available()) {
      search_intervals(kSmoothed);
      const Indices candidates = find_candidate_angles(kSmoothed);
      if (candidates.size() == 1) return candidates[0];
      screen_smoothed_candidates();
    } else {
      search_intervals(kScreened);
    }
    Indices candidates = find_candidate_angles(kScreened);
    if (candidates.size() > 1 && m_ >= kMinRescreenedSpacing) {
      for (const size_t index : candidates) {
        for (double& spread : grid_[index].spreads) spread /= kRescreenBinRatio;
      }
      evaluate_angles(kScreened, candidates);
      candidates = find_candidate_angles(kScreened);
    }
    if (candidates.size() == 1) return candidates[0];
    for (; !candidates.empty(); candidates = find_candidate_angles(kScreened)) {
      evaluate_angles(kExact, candidates);
    }
  }
  return static_cast<size_t>(find_best_angle(kExact) - grid_.data());
}

Estimate AngleSearch::estimate_axis(Level level, size_t index, size_t axis, size_t thread_index) {
  const double angle = compute_grid_angle(index, grid_.size() + 1);
  const double a = axis == 0 ? std::cos(angle) : std::sin(angle);
  const double b = axis == 0 ? -std::sin(angle) : std::cos(angle);
  const CenteredPoints& points = pair_.get_points();
  Screen& screen = screens_[thread_index];
  double& spread = grid_[index].spreads[axis];
  if (level == kSmoothed) {
    const SmoothedEstimate smoothed =
        pair_.get_density_grid().estimate_spacing_sum(a, b, thread_index);
    spread = smoothed.spread;
    return smoothed.spacing_sum;
  }
  if (level == kExact || m_ < kMinScreenedSpacing) {
    return {sorters_[thread_index].compute_spacing_sum(points, a, b, m_), 0};
  }
  if (spread == 0) spread = points.covariance.compute_sd(a, b);
  if (level == kScreened) return screen.estimate_spacing_sum(points, a, b, m_, spread);

  const Estimate estimate = screen.estimate_spacing_sum(subsample_, a, b, subsample_m_, spread);
  const double weight = static_cast<double>(points.high.n) / static_cast<double>(subsample_.high.n);
  const double variance = compute_sampling_variance(subsample_.high.n, subsample_m_);
  return {weight * estimate.value, weight * weight * (estimate.error_variance + variance)};
}

void AngleSearch::evaluate_angles(Level level, const Indices& indices) {
  std::vector<Estimate> axes(2 * indices.size());
  context_.thread_pool.run(axes.size(), [&](size_t task_index, size_t thread_index) {
    axes[task_index] = estimate_axis(level, indices[task_index / 2], task_index % 2, thread_index);
  });
  for (size_t i = 0; i < indices.size(); ++i) {
    Angle& angle = grid_[indices[i]];
    angle.estimates[level] = {axes[2 * i].value + axes[2 * i + 1].value,
                              axes[2 * i].error_variance + axes[2 * i + 1].error_variance};
    angle.is_evaluated[level] = true;
  }
}

// Without noise the sum can have a minimum that is one grid step wide. A subsample, with m reduced
// in proportion, resolves it. Its error is large, but changes little between adjacent angles.
void AngleSearch::draw_subsample() {
  subsample_ = pair_.get_points();
  const Plane<float> points = subsample_.high;
  subsample_m_ = std::max(kMinSubsampleSpacing, m_ / kMaxSubsampleRatio);
  const size_t n = points.n * subsample_m_ / m_;
  float* values = subsample_values_.reserve(2 * n);
  for (size_t i = 0; i < n; ++i) {
    const size_t row = get_sampled_row(i, n, points.n);
    values[i] = points.x[row];
    values[n + i] = points.y[row];
  }
  subsample_.high = {values, values + n, n};
}

// Evaluates a coarse grid, then bisects each interval that may contain the minimum.
void AngleSearch::search_intervals(Level level) {
  const CenteredPoints& points = pair_.get_points();
  const size_t size = grid_.size();
  const bool uses_subsample = points.noise_sd == 0 &&
                              m_ >= kMinSubsampleRatio * kMinSubsampleSpacing &&
                              size > 2 * kMinCoarseAngleCount;
  size_t coarse_count = kMinCoarseAngleCount;
  if (uses_subsample) {
    draw_subsample();
    evaluate_angles(kSubsampled, select_evenly_spaced(size, size));
  } else {
    const double needed_count = std::ceil(kPi / 2 / compute_min_feature_width(points));
    coarse_count = std::max(coarse_count, needed_count < static_cast<double>(size)
                                              ? static_cast<size_t>(needed_count)
                                              : size);
  }
  Indices indices = select_evenly_spaced(std::min(coarse_count, size), size);
  evaluate_angles(level, indices);
  if (indices.size() == size) return;
  const double curvature_bound = uses_subsample ? 0 : compute_curvature_bound(level, indices);
  while (!(indices = find_candidate_intervals(level, curvature_bound)).empty()) {
    evaluate_angles(level, indices);
  }
}

// The maximum second derivative of the sum, per squared grid step. The grid is periodic.
double AngleSearch::compute_curvature_bound(Level level, const Indices& coarse) const {
  const size_t count = coarse.size();
  const auto compute_slope = [&](size_t i) {
    const size_t first = coarse[i % count];
    const size_t last = coarse[(i + 1) % count];
    return (grid_[last].estimates[level].value - grid_[first].estimates[level].value) /
           static_cast<double>((last + grid_.size() - first) % grid_.size());
  };
  double maximum = 0;
  for (size_t i = 0; i < count; ++i) {
    if (grid_[coarse[i]].estimates[level].error_variance == kInfinity) return kInfinity;
    maximum = std::max(maximum, std::abs(compute_slope(i + 1) - compute_slope(i)));
  }
  return maximum * static_cast<double>(count) / static_cast<double>(grid_.size());
}

// A lower bound on the sum at `first + offset`, between evaluated angles `width` steps apart: their
// linear interpolation, less twice the effect of `curvature_bound`, plus the deviation of the
// subsample from its own interpolation, less the margin.
double AngleSearch::compute_lower_bound(Level level, size_t first, size_t offset, size_t width,
                                        double curvature_bound, double error_variance) const {
  const auto& left = grid_[first].estimates;
  const auto& right = grid_[(first + width) % grid_.size()].estimates;
  const Estimate& subsampled = grid_[first + offset].estimates[kSubsampled];
  const double fraction = static_cast<double>(offset) / static_cast<double>(width);
  const auto interpolate = [&](Level source) {
    return Estimate{left[source].value + fraction * (right[source].value - left[source].value),
                    std::max(left[source].error_variance, right[source].error_variance)};
  };
  const double deviation = subsampled.value - interpolate(kSubsampled).value;
  error_variance += interpolate(level).error_variance + subsampled.error_variance +
                    interpolate(kSubsampled).error_variance;
  return interpolate(level).value -
         curvature_bound * static_cast<double>(offset * (width - offset)) + deviation -
         kSubsampleRelativeError * std::abs(deviation) - kMarginInSds * std::sqrt(error_variance);
}

// The midpoint of each interval of unevaluated angles that may contain the minimum.
AngleSearch::Indices AngleSearch::find_candidate_intervals(Level level,
                                                           double curvature_bound) const {
  const Estimate best = find_best_angle(level)->estimates[level];
  // The variance of a smoothed estimate already includes the sampling variance.
  const double sampling_variance =
      level == kSmoothed ? 0 : 2 * compute_sampling_variance(pair_.get_points().high.n, m_);
  Indices midpoints;
  for (size_t first = 0, last = 1; first < grid_.size(); first = last++) {
    while (last < grid_.size() && !grid_[last].is_evaluated[level]) ++last;
    for (size_t offset = 1; first + offset < last; ++offset) {
      const double bound = compute_lower_bound(level, first, offset, last - first, curvature_bound,
                                               best.error_variance + sampling_variance);
      if (bound > best.value) continue;
      midpoints.push_back((first + last) / 2);
      break;
    }
  }
  return midpoints;
}

// The first evaluated angle with the minimum of value + standard error, or null if there is none.
const AngleSearch::Angle* AngleSearch::find_best_angle(Level level) const {
  const Angle* best = nullptr;
  double minimum = kInfinity;
  for (const Angle& angle : grid_) {
    if (!angle.is_evaluated[level]) continue;
    const Estimate& estimate = angle.estimates[level];
    const double upper_bound = estimate.value + std::sqrt(estimate.error_variance);
    if (best != nullptr && !(upper_bound < minimum)) continue;
    minimum = upper_bound;
    best = &angle;
  }
  return best;
}

// The angles that `level` cannot exclude, and that the next level has not evaluated.
AngleSearch::Indices AngleSearch::find_candidate_angles(Level level) const {
  const Estimate best = find_best_angle(level)->estimates[level];
  const double margin = compute_margin(level);
  Indices candidates;
  for (size_t i = 0; i < grid_.size(); ++i) {
    if (!grid_[i].is_evaluated[level] || grid_[i].is_evaluated[level + 1]) continue;
    const Estimate& estimate = grid_[i].estimates[level];
    const double standard_error = std::sqrt(estimate.error_variance + best.error_variance);
    if (!(estimate.value - best.value > margin * standard_error)) candidates.push_back(i);
  }
  return candidates;
}

// Screens the most promising candidates first, because a low screened sum excludes others.
void AngleSearch::screen_smoothed_candidates() {
  const auto get_smoothed = [&](size_t i) { return grid_[i].estimates[kSmoothed]; };
  for (Indices candidates = find_candidate_angles(kSmoothed); !candidates.empty();) {
    std::stable_sort(candidates.begin(), candidates.end(), [&](size_t i, size_t j) {
      return get_smoothed(i).value < get_smoothed(j).value;
    });
    candidates.resize(divide_rounding_up(candidates.size(), 3));
    evaluate_angles(kScreened, candidates);

    const Estimate best = find_best_angle(kScreened)->estimates[kScreened];
    const double margin = compute_margin(kSmoothed);
    const auto is_excluded = [&](size_t i) {
      return get_smoothed(i).value - best.value >
             margin * std::sqrt(get_smoothed(i).error_variance + best.error_variance);
    };
    candidates = find_candidate_angles(kSmoothed);
    candidates.erase(std::remove_if(candidates.begin(), candidates.end(), is_excluded),
                     candidates.end());
  }
}

// In standard errors. It increases if the next level shows larger errors than `level` reported.
double AngleSearch::compute_margin(Level level) const {
  // The weight of the reported variance, as a count of angles.
  constexpr double kPriorCount = 2;
  double square_sum = kPriorCount;
  double count = kPriorCount;
  for (const Angle& angle : grid_) {
    if (!angle.is_evaluated[level] || !angle.is_evaluated[level + 1]) continue;
    const Estimate& coarse = angle.estimates[level];
    const Estimate& fine = angle.estimates[level + 1];
    const double variance = coarse.error_variance + fine.error_variance;
    if (!(variance > 0) || variance == kInfinity) continue;
    square_sum += (fine.value - coarse.value) * (fine.value - coarse.value) / variance;
    ++count;
  }
  return kMarginInSds * std::sqrt(std::max(1.0, square_sum / count));
}

}  // namespace radical
