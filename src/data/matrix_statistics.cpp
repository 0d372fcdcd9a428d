#include "data/matrix_statistics.h"

#include <algorithm>
#include <cmath>

namespace radical {
namespace {

// The sums of all chunks together have about this many values at most (64 MB).
constexpr size_t kMaxPartialSumCount = size_t{1} << 23;

// The total of the `size` values that add(tile, workspace, sums) adds to `sums`, in a fixed order.
template <typename Add>
std::vector<double> sum_over_tiles(const Context& context, const DataView& x,
                                   const AffineTransform& transform, size_t size,
                                   size_t workspace_column_count, const Add& add) {
  const size_t k = get_output_count(x, transform);
  Tiling tiling(x.get_row_count(), x.get_column_count(), k);
  tiling.chunk_count =
      std::min(tiling.chunk_count, round_up(kMaxPartialSumCount / (size + 1) + 1, 2));
  std::vector<std::vector<double>> sums(tiling.chunk_count);
  std::vector<Buffer<double>> thread_buffers(context.thread_pool.get_thread_count());
  for_each_tile(context, x, transform, tiling, [&](const Tile& tile) {
    // A chunk can take many seconds, so interrupts are checked within it.
    if (tile.thread_index == 0) context.progress(0);
    sums[tile.chunk].resize(size);
    add(tile, thread_buffers[tile.thread_index].reserve(tiling.height * workspace_column_count),
        sums[tile.chunk].data());
  });
  for (size_t chunk = 1; chunk < sums.size(); ++chunk) {
    context.kernels.doubles.add_scaled(sums[0].data(), 1, sums[chunk].data(), size);
  }
  return std::move(sums[0]);
}

// Writes the rows of z that are `lag` after those of `tile` in the same segment, and 0 for others.
void read_lagged_tile(const DataView& x, const double* z, const Tile& tile, size_t lag,
                      double* out) {
  const std::vector<RowRange>& segments = x.get_layout().segments;
  const size_t height = tile.values.stride;
  const size_t end_row = tile.first_row + tile.row_count;
  auto segment = std::partition_point(segments.begin(), segments.end(), [&](const RowRange& range) {
    return range.end <= tile.first_row;
  });
  if (tile.row_count < height || segment->end < end_row + lag) {
    std::fill_n(out, height * tile.values.columns, 0.0);
  }
  for (; segment != segments.end() && segment->begin < end_row; ++segment) {
    const size_t first = std::max(segment->begin, tile.first_row);
    const size_t end = std::min(segment->end, end_row + lag);
    for (size_t j = 0; first + lag < end && j < tile.values.columns; ++j) {
      const double* column = z + j * x.get_row_count();
      std::copy(column + first + lag, column + end, out + j * height + first - tile.first_row);
    }
  }
}

// Each distinct fourth moment has indices a <= b <= c <= d. Those with one value of c form a block,
// with a row for each pair (a, b) and a column for each d. Returns k + 1 offsets of the blocks.
std::vector<size_t> compute_moment_offsets(size_t k) {
  std::vector<size_t> offsets = {0};
  for (size_t c = 0; c < k; ++c) {
    offsets.push_back(offsets.back() + count_unordered_pairs(c + 1) * (k - c));
  }
  return offsets;
}

std::vector<double> sum_fourth_moments(const Context& context, const DataView& x,
                                       const AffineTransform& transform,
                                       const std::vector<size_t>& offsets) {
  const DenseKernels<double>& kernels = context.kernels.doubles;
  const size_t k = offsets.size() - 1;
  const auto add = [&](const Tile& tile, double* workspace, double* sums) {
    const size_t height = tile.values.stride;
    double* left = workspace;
    double* right = workspace + count_unordered_pairs(k) * height;
    const auto multiply_columns = [&](size_t i, size_t j, double* out) {
      const auto size = static_cast<Index>(height);
      Vector::Map(out, size) = Vector::Map(tile.values.data + i * height, size)
                                   .cwiseProduct(Vector::Map(tile.values.data + j * height, size));
    };
    for (size_t c = 0; c < k; ++c) {
      for (size_t a = 0; a <= c; ++a) multiply_columns(a, c, left + get_pair_index(a, c) * height);
      for (size_t d = c; d < k; ++d) multiply_columns(c, d, right + (d - c) * height);
      kernels.add_cross({left, height, count_unordered_pairs(c + 1)}, {right, height, k - c},
                        tile.row_count, sums + offsets[c]);
    }
  };
  return sum_over_tiles(context, x, transform, offsets.back(), count_unordered_pairs(k) + k, add);
}

}  // namespace

size_t count_lagged_pairs(const DataView& x, size_t lag) {
  size_t count = 0;
  for (const auto& [begin, end] : x.get_layout().segments) {
    count += end - std::min(begin + lag, end);
  }
  return count;
}

SymmetricMatrixSet compute_lagged_covariances(const Context& context, const DataView& x,
                                              const AffineTransform& transform,
                                              const std::vector<size_t>& lags) {
  const size_t k = get_output_count(x, transform);
  Buffer<double> z(x.get_row_count() * k);
  apply_transform(context, x, transform, z.data());
  const auto add = [&](const Tile& tile, double* lagged, double* sums) {
    for (size_t m = 0; m < lags.size(); ++m) {
      read_lagged_tile(x, z.data(), tile, lags[m], lagged);
      context.kernels.doubles.add_cross(tile.values, {lagged, tile.values.stride, k},
                                        tile.row_count, sums + m * k * k);
    }
  };
  const std::vector<double> sums =
      sum_over_tiles(context, DataView(z.data(), x.get_row_count(), k),
                     {make_zero_matrix(k, 1).col(0), {}}, lags.size() * k * k, k, add);
  SymmetricMatrixSet matrices(k, lags.size());
  for (size_t m = 0; m < lags.size(); ++m) {
    const auto count = static_cast<double>(std::max<size_t>(count_lagged_pairs(x, lags[m]), 1));
    const double* sum = sums.data() + m * k * k;
    for (size_t j = 0; j < k; ++j) {
      for (size_t i = 0; i <= j; ++i) {
        matrices.get_entries(i, j)[m] = (sum[j * k + i] + sum[i * k + j]) / (2 * count);
      }
    }
  }
  return matrices;
}

SymmetricMatrixSet compute_cumulant_matrices(const Context& context, const DataView& x,
                                             const AffineTransform& transform) {
  const size_t k = get_output_count(x, transform);
  const std::vector<size_t> offsets = compute_moment_offsets(k);
  const std::vector<double> sums = sum_fourth_moments(context, x, transform, offsets);
  const auto get_cumulant = [&](size_t a, size_t b, size_t c, size_t d) {
    const int gaussian_moment =
        (a == b && c == d ? 1 : 0) + (a == c && b == d ? 1 : 0) + (a == d && b == c ? 1 : 0);
    // Merges the sorted pairs (a, b) and (c, d).
    const auto [second, third] = std::minmax({std::max(a, c), std::min(b, d)});
    const size_t index = offsets[third] +
                         (std::max(b, d) - third) * count_unordered_pairs(third + 1) +
                         get_pair_index(std::min(a, c), second);
    return sums[index] / static_cast<double>(x.get_row_count()) - gaussian_moment;
  };
  SymmetricMatrixSet matrices(k, count_unordered_pairs(k));
  context.thread_pool.run(k, [&](size_t b, size_t) {
    for (size_t a = 0; a <= b; ++a) {
      double* entry = matrices.get_entries(a, b);
      for (size_t d = 0; d < k; ++d) {
        for (size_t c = 0; c <= d; ++c) {
          *entry++ = (c < d ? std::sqrt(2.0) : 1) * get_cumulant(a, b, c, d);
        }
      }
    }
  });
  return matrices;
}

}  // namespace radical
