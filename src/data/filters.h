// Linear filters along the rows. A filter that all columns share leaves the mixing matrix
// unchanged. No filter crosses the boundary of a segment or of an image column.
#pragma once

#include "data/tiles.h"

namespace radical {

// In the order of `filter_names` in R.
enum class FilterType { kNone, kDifference, kHighpass };

struct RowFilter {
  FilterType type = FilterType::kNone;
  double cutoff = 0;  // of kHighpass, in cycles per row
};

// The transformed rows of x in a matrix of their own, with a segment for each run that a filter
// may span.
DataView copy_transformed_rows(const Context& context, const DataView& x,
                               const AffineTransform& transform);

// The difference x[i] - x[i - 1] has the original row index of x[i]. Unordered rows are taken in
// the order given.
DataView apply_filter(const Context& context, const DataView& x, const RowFilter& filter);

// The increasing original indices of single rows in which some column departs far from its
// neighbours, relative to both its mean step and the steps around them.
RowIndices find_spike_rows(const Context& context, const DataView& x);

// A second-order Butterworth filter run forwards and backwards, with a gain of 1/2 at `cutoff`
// cycles per row. Writes the rows of `x` to `out`, a matrix of its original shape. Spikes bypass
// the filter, which would spread them over other rows. All columns get the same linear map.
void apply_highpass(const Context& context, const DataView& x, double cutoff, double* out);

// The factor by which the filter multiplies the variance of white noise.
double compute_noise_gain(const RowFilter& filter);

// The rows of `x` that contribute only to `outlier_rows` of `filtered`, the result of the filter.
// Both lists are increasing original indices.
RowIndices map_outlier_rows(const DataView& x, const DataView& filtered, const RowFilter& filter,
                            const RowIndices& outlier_rows);

}  // namespace radical
