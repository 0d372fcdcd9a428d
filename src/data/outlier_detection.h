// Finds the rows that are far from the others. Whether they are errors or rare events of a source
// is for the method to decide.
#pragma once

#include <optional>

#include "data/tiles.h"

namespace radical {

// The rows of x other than those, if there are any, with a value so large that the rest of its
// column is below single precision beside it. `columns` summarizes x.
std::optional<RowIndices> remove_gross_errors(const DataView& x, const ColumnSummaries& columns);

// Copies of a row that repeats far more often than all others, such as silence, are in neither
// list.
struct RowPartition {
  RowIndices inlier_rows;
  RowIndices distant_rows;
  AffineTransform whitening;  // of the inlier rows
  // Whether the distant rows had to count as inliers, because they alone span some dimension.
  bool has_essential_rows;
  // Whether the distant rows have so little variance that `whitening` is still that of all rows.
  bool has_negligible_rows;
};

// Splits the rows by their Mahalanobis distance from the inliers. `whitening` whitens x, whose
// columns have the steps `precision`. Rows are distant only if the inliers keep every dimension.
RowPartition partition_rows(const Context& context, const DataView& x,
                            const ColumnSummaries& columns, const AffineTransform& whitening,
                            const Vector& precision);

// About `size` rows in increasing order, each drawn with a probability that grows with its leverage
// under `whitening`. Unlike a uniform sample, it contains the rare events of every sparse source.
RowIndices draw_leverage_sample(const Context& context, const DataView& x,
                                const AffineTransform& whitening, size_t size);

}  // namespace radical
