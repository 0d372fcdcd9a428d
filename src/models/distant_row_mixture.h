// A mixture model for the directions of distant rows, in components of unit variance on the
// inliers.
#pragma once

#include <vector>

#include "math/matrix.h"

namespace radical {

// Negative log-densities of a row, given its norm, under each explanation.
struct RowCosts {
  double ordinary;   // the tail of the inliers, which is an intensity over all rows
  double event;      // one source is extreme
  double artifact;   // one channel is wrong
  double scattered;  // any direction
};

// Each column of `y` is a row. Each column of `channels` is the direction, of norm 1, in which a
// change in one channel moves a row, and a change of one sd moves it by that element of
// `channel_gains`. `axis_error` is the sd of the cross-talk of the components.
std::vector<RowCosts> compute_row_costs(const Kernels& kernels, const Matrix& y,
                                        const Matrix& channels, const Vector& channel_gains,
                                        double axis_error, size_t inlier_count);

// Estimates the proportions of the classes by EM, and returns whether each row is more likely an
// artifact or scattered than not.
std::vector<bool> find_outliers(const std::vector<RowCosts>& costs);

// The index of the entry of largest magnitude in a column.
Index find_dominant_component(const Matrix& y, Index column);

}  // namespace radical
