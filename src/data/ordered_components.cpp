#include "data/ordered_components.h"

#include <algorithm>

#include "data/fit_input.h"

namespace radical {
namespace {

// Replaces values[gap] by a line between its neighbours within `segment`.
void interpolate_gap(RowRange gap, RowRange segment, float* values) {
  const bool has_left = gap.begin > segment.begin;
  const bool has_right = gap.end < segment.end;
  float left = has_left ? values[gap.begin - 1] : 0;
  const float right = has_right ? values[gap.end] : left;
  if (!has_left) left = right;
  const float slope = (right - left) / static_cast<float>(gap.end - gap.begin + 1);
  for (size_t row = gap.begin; row < gap.end; ++row) {
    values[row] = left + slope * static_cast<float>(row - gap.begin + 1);
  }
}

std::vector<std::uint8_t> flag_rows(const DataView& x, const RowIndices& original_rows) {
  std::vector<std::uint8_t> is_listed(x.get_original_row_count());
  for (const std::uint32_t row : original_rows) is_listed[row] = 1;
  std::vector<std::uint8_t> flags(x.get_row_count());
  for (size_t row = 0; row < flags.size(); ++row) flags[row] = is_listed[x.get_original_row(row)];
  return flags;
}

}  // namespace

OrderedComponents::OrderedComponents(const Context& context, const DataView& x,
                                     const Matrix& unmixing, const RowIndices& outlier_rows)
    : x_(x.assume_ordered()),
      component_count_(get_column_count(unmixing)),
      informative_counts_(x.get_row_count() + 1) {
  const size_t n = x.get_row_count();
  const size_t k = component_count_;
  const std::vector<std::uint8_t> is_outlier = flag_rows(x, outlier_rows);
  const AffineTransform transform = {
      summarize_columns(context, outlier_rows.empty() ? x : remove_original_rows(x, outlier_rows))
          .mean,
      unmixing};

  float* values = values_.reserve(n * k);
  for_each_tile(context, x, transform, Tiling(n, x.get_column_count(), k), [&](const Tile& tile) {
    for (size_t j = 0; j < k; ++j) {
      context.kernels.floats.standardize(tile.values.data + j * tile.values.stride, nullptr,
                                         tile.row_count, 0, 1, values + j * n + tile.first_row);
    }
  });

  for (const RowRange& segment : x_.get_layout().segments) {
    for (size_t row = segment.begin; row < segment.end; ++row) {
      if (is_outlier[row] == 0) continue;
      RowRange gap = {row, row};
      while (gap.end < segment.end && is_outlier[gap.end] != 0) ++gap.end;
      for (size_t j = 0; j < k; ++j) interpolate_gap(gap, segment, values + j * n);
      row = gap.end;
    }
  }

  for (size_t row = 0; row < n; ++row) {
    bool has_changed = row == 0;
    for (size_t j = 0; j < k && !has_changed; ++j) {
      has_changed = values[j * n + row] != values[j * n + row - 1];
    }
    informative_counts_[row + 1] =
        informative_counts_[row] + (has_changed && is_outlier[row] == 0 ? 1 : 0);
  }
}

}  // namespace radical
