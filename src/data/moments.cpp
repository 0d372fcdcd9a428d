#include "data/moments.h"

#include <cmath>
#include <vector>

#include "runtime/buffer.h"

namespace radical {
namespace {

// The mean of what add(tile, sums) adds to a copy of `zero`, summed in a fixed order.
template <typename Add>
Matrix compute_tile_mean(const Context& context, const DataView& x,
                         const AffineTransform& transform, const Matrix& zero, const Add& add) {
  const Tiling tiling(x.get_row_count(), x.get_column_count(), get_column_count(zero));
  std::vector<Matrix> sums(tiling.chunk_count, zero);
  for_each_tile(context, x, transform, tiling,
                [&](const Tile& tile) { add(tile, sums[tile.chunk]); });
  for (size_t chunk = 1; chunk < sums.size(); ++chunk) sums[0] += sums[chunk];
  sums[0] *= 1 / static_cast<double>(x.get_row_count());
  return sums[0];
}

}  // namespace

Matrix compute_second_moments(const Context& context, const DataView& x,
                              const AffineTransform& transform) {
  const size_t size = get_output_count(x, transform);
  Matrix moments = compute_tile_mean(
      context, x, transform, make_zero_matrix(size, size), [&](const Tile& tile, Matrix& sums) {
        context.kernels.doubles.add_cross(tile.values, tile.values, tile.row_count, sums.data());
      });
  symmetrize(moments);
  return moments;
}

Matrix compute_higher_moments(const Context& context, const DataView& x,
                              const AffineTransform& transform) {
  const auto add = [&](const Tile& tile, Matrix& sums) {
    const auto height = static_cast<Index>(tile.values.stride);
    Eigen::ArrayXd squares(height);
    for (Index j = 0; j < sums.rows(); ++j) {
      const double* values = tile.values.data + j * height;
      squares = Eigen::ArrayXd::Map(values, height).square();
      sums(j, 0) += context.kernels.doubles.dot(squares.data(), values, tile.row_count);
      sums(j, 1) += context.kernels.doubles.dot(squares.data(), squares.data(), tile.row_count);
    }
  };
  return compute_tile_mean(context, x, transform,
                           make_zero_matrix(get_output_count(x, transform), 2), add);
}

Matrix compute_correlations(const Context& context, const DataView& x, const DataView& y) {
  const Kernels& kernels = context.kernels;
  const Vector center = summarize_columns(context, y).mean;
  std::vector<Buffer<double>> thread_buffers(context.thread_pool.get_thread_count());
  // The sums are the p * q products, then the p squares of x, then the q squares of y.
  const auto p = static_cast<Index>(x.get_column_count());
  const auto q = static_cast<Index>(y.get_column_count());
  const auto add = [&](const Tile& tile, Matrix& sums) {
    const size_t height = tile.values.stride;
    double* y_tile = thread_buffers[tile.thread_index].reserve(height * y.get_column_count());
    read_tile(kernels, y, center, tile.first_row, tile.row_count,
              {y_tile, height, y.get_column_count()});
    kernels.doubles.add_cross(tile.values, {y_tile, height, y.get_column_count()}, tile.row_count,
                              sums.data());
    double* squares = sums.data() + p * q;
    for (size_t j = 0; j < x.get_column_count() + y.get_column_count(); ++j) {
      const double* values = j < x.get_column_count()
                                 ? tile.values.data + j * height
                                 : y_tile + (j - x.get_column_count()) * height;
      squares[j] += kernels.doubles.dot(values, values, tile.row_count);
    }
  };
  const Matrix means =
      compute_tile_mean(context, x, {summarize_columns(context, x).mean, Matrix()},
                        make_zero_matrix(x.get_column_count() + 1, y.get_column_count() + 1), add);
  Matrix out(p, q);
  for (Index j = 0; j < q; ++j) {
    for (Index i = 0; i < p; ++i) {
      out(i, j) =
          means(j * p + i) / (std::sqrt(means(p * q + i)) * std::sqrt(means(p * q + p + j)));
    }
  }
  return out;
}

}  // namespace radical
