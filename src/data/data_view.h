#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace radical {

using std::size_t;
using RowIndices = std::vector<std::uint32_t>;

// The rows [begin, end) of a view.
struct RowRange {
  size_t begin;
  size_t end;
};

struct ImageSize {
  size_t height;
  size_t width;
};

enum class SignalType { kPlain, kSeries, kSound, kImage };

struct RowLayout {
  // Runs of consecutive samples. Empty if the order of the rows has no meaning.
  std::vector<RowRange> segments;
  // Original row r is pixel r % height of image column r / height. Colour planes are consecutive.
  std::optional<ImageSize> image_size;
  SignalType type = SignalType::kPlain;
  std::optional<double> sample_rate;  // in Hz
};

// Some or all rows of a column-major matrix, with their layout. Copies share the values.
class DataView {
 public:
  // `data` must outlive the view and its copies, unless `owner` keeps it allocated.
  DataView(const double* data, size_t row_count, size_t column_count, RowLayout layout = {},
           std::shared_ptr<const void> owner = nullptr);

  size_t get_row_count() const { return row_indices_ ? row_indices_->size() : stride_; }
  size_t get_column_count() const { return column_count_; }
  size_t get_original_row_count() const { return stride_; }
  const RowLayout& get_layout() const { return layout_; }

  // The index of `row` in the underlying matrix.
  size_t get_original_row(size_t row) const { return row_indices_ ? (*row_indices_)[row] : row; }
  const double* get_original_column(size_t column) const { return data_ + column * stride_; }
  double get_value(size_t row, size_t column) const {
    return get_original_column(column)[get_original_row(row)];
  }
  // Whether the rows [first_row, first_row + row_count) are consecutive in the underlying matrix.
  bool is_contiguous(size_t first_row, size_t row_count) const;

  // `indices` refers to the rows of this view. Segments are split at each gap.
  DataView select_rows(RowIndices indices) const;
  // The same rows, with a segment for each run of consecutive original rows if they have none.
  DataView assume_ordered() const;
  // The segments of assume_ordered(), split between the columns of an image.
  std::vector<RowRange> list_consecutive_runs() const;
  // The same rows and layout of another matrix of the original shape, which `owner` keeps
  // allocated.
  DataView replace_values(const double* data, std::shared_ptr<const void> owner) const;

 private:
  const double* data_;
  size_t stride_;
  size_t column_count_;
  RowLayout layout_;
  std::shared_ptr<const void> owner_;
  std::shared_ptr<const RowIndices> row_indices_;
  bool is_increasing_ = true;
};

}  // namespace radical
