// Threaded passes over the rows of a DataView.
#pragma once

#include <algorithm>
#include <functional>

#include "data/data_view.h"
#include "math/matrix.h"
#include "runtime/context.h"

namespace radical {

// The map x -> (x - center) * weights. Empty weights stand for the identity.
struct AffineTransform {
  Vector center;
  Matrix weights;
};

inline size_t get_output_count(const DataView& x, const AffineTransform& transform) {
  return transform.weights.size() == 0 ? x.get_column_count() : get_column_count(transform.weights);
}

// Rows are processed in tiles that fit in cache, and tiles in chunks that one thread processes. The
// split depends on the shape alone, so sums over chunks do not depend on the thread count.
struct Tiling {
  Tiling(size_t row_count, size_t input_count, size_t output_count);

  size_t get_first_tile(size_t chunk) const { return chunk * tile_count / chunk_count; }
  size_t count_tile_rows(size_t tile) const { return std::min(height, row_count - tile * height); }

  size_t row_count;
  size_t height;  // depends on row_count alone
  size_t tile_count;
  size_t chunk_count;
};

struct Tile {
  Panel<const double> values;  // padded with zeros
  size_t first_row;
  size_t row_count;
  size_t chunk;
  size_t thread_index;
};

// Writes `row_count` values of one column, less `center`, to `out`.
void read_column(const Kernels& kernels, const DataView& x, size_t column, size_t first_row,
                 size_t row_count, double center, double* out);

// Copies `row_count` rows of x - center, padded with zeros.
void read_tile(const Kernels& kernels, const DataView& x, const Vector& center, size_t first_row,
               size_t row_count, Panel<double> out);

// Calls `visit`, on any thread, with each tile of the transformed x.
void for_each_tile(const Context& context, const DataView& x, const AffineTransform& transform,
                   const Tiling& tiling, const std::function<void(const Tile&)>& visit);

struct ColumnSummaries {
  Vector mean;
  Vector minimum;
  Vector maximum;
};

ColumnSummaries summarize_columns(const Context& context, const DataView& x);

// out = the transformed x, plus the row vector `offset` and the matrix `base` where they are given.
void apply_transform(const Context& context, const DataView& x, const AffineTransform& transform,
                     double* out, const double* offset = nullptr, const double* base = nullptr);

}  // namespace radical
