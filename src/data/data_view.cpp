#include "data/data_view.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace radical {
namespace {

std::vector<RowRange> split_segments(const std::vector<RowRange>& segments, size_t row_count,
                                     const RowIndices& indices) {
  std::vector<RowRange> result;
  if (segments.empty()) return result;
  std::vector<bool> starts_segment(row_count);
  for (const RowRange& segment : segments) starts_segment[segment.begin] = true;
  for (size_t i = 0; i < indices.size(); ++i) {
    if (i == 0 || indices[i] != indices[i - 1] + 1 || starts_segment[indices[i]]) {
      result.push_back({i, i});
    }
    ++result.back().end;
  }
  return result;
}

}  // namespace

DataView::DataView(const double* data, size_t row_count, size_t column_count, RowLayout layout,
                   std::shared_ptr<const void> owner)
    : data_(data),
      stride_(row_count),
      column_count_(column_count),
      layout_(std::move(layout)),
      owner_(std::move(owner)) {}

bool DataView::is_contiguous(size_t first_row, size_t row_count) const {
  return is_increasing_ &&
         get_original_row(first_row + row_count - 1) - get_original_row(first_row) < row_count;
}

DataView DataView::select_rows(RowIndices indices) const {
  DataView result(data_, stride_, column_count_, layout_, owner_);
  result.layout_.segments = split_segments(layout_.segments, get_row_count(), indices);
  if (row_indices_) {
    for (std::uint32_t& index : indices) index = (*row_indices_)[index];
  }
  result.is_increasing_ =
      std::adjacent_find(indices.begin(), indices.end(), std::greater_equal<>()) == indices.end();
  if (!result.is_increasing_ || indices.size() < stride_) {
    result.row_indices_ = std::make_shared<const RowIndices>(std::move(indices));
  }
  return result;
}

DataView DataView::assume_ordered() const {
  DataView result = *this;
  if (!layout_.segments.empty() || get_row_count() == 0) return result;
  result.layout_.segments = {{0, stride_}};
  if (row_indices_) {
    result.layout_.segments = split_segments(result.layout_.segments, stride_, *row_indices_);
  }
  return result;
}

std::vector<RowRange> DataView::list_consecutive_runs() const {
  std::vector<RowRange> segments = assume_ordered().layout_.segments;
  if (!layout_.image_size) return segments;
  const size_t height = layout_.image_size->height;
  std::vector<RowRange> runs;
  for (const RowRange& segment : segments) {
    for (size_t row = segment.begin; row < segment.end; row = runs.back().end) {
      runs.push_back({row, std::min(segment.end, row + height - get_original_row(row) % height)});
    }
  }
  return runs;
}

DataView DataView::replace_values(const double* data, std::shared_ptr<const void> owner) const {
  DataView result = *this;
  result.data_ = data;
  result.owner_ = std::move(owner);
  return result;
}

}  // namespace radical
