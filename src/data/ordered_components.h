#pragma once

#include <vector>

#include "data/tiles.h"
#include "runtime/buffer.h"

namespace radical {

// The centred components of ordered rows, by columns in single precision, as input to a transform.
class OrderedComponents {
 public:
  // `outlier_rows` has original row indices in increasing order. Those rows are interpolated, which
  // is the same linear map in every column and so leaves the mixing matrix unchanged.
  OrderedComponents(const Context& context, const DataView& x, const Matrix& unmixing,
                    const RowIndices& outlier_rows);

  const DataView& get_view() const { return x_; }
  size_t get_component_count() const { return component_count_; }
  const float* get_component(size_t j) const { return values_.data() + j * x_.get_row_count(); }
  // The number of rows in [begin, end) that are neither outliers nor equal to the previous row.
  size_t count_informative_rows(size_t begin, size_t end) const {
    return informative_counts_[end] - informative_counts_[begin];
  }

 private:
  DataView x_;
  size_t component_count_;
  Buffer<float> values_;
  RowIndices informative_counts_;  // cumulative
};

}  // namespace radical
