#pragma once

#include <array>
#include <vector>

#include "methods/radical/augment.h"
#include "methods/radical/exact_sum.h"
#include "methods/radical/screen.h"
#include "runtime/context.h"

namespace radical {

// One of `angle_count` equally spaced angles from -45 to 45 degrees, rounded as published.
double compute_grid_angle(size_t index, size_t angle_count);

// Finds the grid angle that minimizes the sum of the log m-spacings of the two rotated coordinates.
// The last angle is never chosen, since it has the same sum as the first.
//
// Three estimates of the sum have increasing cost and accuracy: a smoothed one (from a DensityGrid,
// or without noise from a subsample), a screened one, and the exact sum. Each is computed only at
// the angles that the previous one cannot exclude. Exclusion is a statistical test, with a margin
// of 4.5 standard errors.
class AngleSearch {
 public:
  AngleSearch(const Context& context, AugmentedPair& pair, size_t m);

  // For the current points of the pair. If `is_exhaustive`, computes the exact sum at every angle.
  size_t find_optimal_angle(size_t angle_count, bool is_exhaustive);

 private:
  using Indices = std::vector<size_t>;

  enum Level : size_t { kSubsampled, kSmoothed, kScreened, kExact, kLevelCount };

  struct Angle {
    std::array<Estimate, kLevelCount> estimates{};
    std::array<bool, kLevelCount> is_evaluated{};
    std::array<double, 2> spreads{};  // of each axis, which set the bin widths of its screen
  };

  Estimate estimate_axis(Level level, size_t index, size_t axis, size_t thread_index);
  void evaluate_angles(Level level, const Indices& indices);
  void draw_subsample();
  void search_intervals(Level level);
  double compute_curvature_bound(Level level, const Indices& coarse) const;
  double compute_lower_bound(Level level, size_t first, size_t offset, size_t width,
                             double curvature_bound, double error_variance) const;
  Indices find_candidate_intervals(Level level, double curvature_bound) const;
  const Angle* find_best_angle(Level level) const;
  Indices find_candidate_angles(Level level) const;
  void screen_smoothed_candidates();
  double compute_margin(Level level) const;

  const Context& context_;
  AugmentedPair& pair_;
  size_t m_;
  std::vector<Screen> screens_;
  std::vector<ProjectionSorter> sorters_;
  std::vector<Angle> grid_;
  Buffer<float> subsample_values_;
  CenteredPoints subsample_{};
  size_t subsample_m_ = 0;
};

}  // namespace radical
