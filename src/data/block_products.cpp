#include "data/block_products.h"

#include <vector>

#include "runtime/buffer.h"

namespace radical {
namespace {

// A block of x of this size stays in the L2 cache. The height is a multiple of every kernel's.
constexpr size_t kProductBlockHeight = 720;
constexpr size_t kProductBlockWidth = 48;

// The centred block at (first_row, first_column), padded with zero rows.
Panel<const double> read_block(const Kernels& kernels, const DataView& x, const Vector& center,
                               size_t first_row, size_t first_column, double* out) {
  const size_t height = std::min(kProductBlockHeight, x.get_row_count() - first_row);
  const size_t width = std::min(kProductBlockWidth, x.get_column_count() - first_column);
  for (size_t j = 0; j < width; ++j) {
    double* column = out + j * kProductBlockHeight;
    read_column(kernels, x, first_column + j, first_row, height, center.data()[first_column + j],
                column);
    std::fill(column + height, column + round_up(height, kMaxLanes), 0.0);
  }
  return {out, kProductBlockHeight, width};
}

// Copies `row_count` rows from `in`, whose columns are `in_stride` apart, to `out`.
void copy_rows(const double* in, size_t in_stride, size_t row_count, Panel<double> out) {
  for (size_t j = 0; j < out.columns; ++j) {
    std::copy_n(in + j * in_stride, row_count, out.data + j * out.stride);
  }
}

}  // namespace

Matrix multiply_centered(const Context& context, const DataView& x, const Vector& center,
                         const Matrix& b) {
  const size_t n = x.get_row_count();
  const size_t p = x.get_column_count();
  const size_t k = get_column_count(b);
  Buffer<double> packed(p * k);
  for (size_t first = 0; first < p; first += kProductBlockWidth) {
    const size_t width = std::min(kProductBlockWidth, p - first);
    copy_rows(b.data() + first, p, width, {packed.data() + first * k, width, k});
  }
  Matrix out = make_zero_matrix(n, k);
  std::vector<Buffer<double>> thread_buffers(context.thread_pool.get_thread_count());
  const DenseKernels<double>& kernels = context.kernels.doubles;
  const size_t task_count = divide_rounding_up(n, kProductBlockHeight);
  context.thread_pool.run(task_count, [&](size_t task, size_t thread_index) {
    const size_t first_row = task * kProductBlockHeight;
    const size_t height = std::min(kProductBlockHeight, n - first_row);
    double* product =
        thread_buffers[thread_index].reserve(kProductBlockHeight * (k + kProductBlockWidth));
    for (size_t first = 0; first < p; first += kProductBlockWidth) {
      kernels.multiply(read_block(context.kernels, x, center, first_row, first,
                                  product + kProductBlockHeight * k),
                       packed.data() + first * k, {product, kProductBlockHeight, k},
                       round_up(height, kMaxLanes));
      for (size_t j = 0; j < k; ++j) {
        kernels.add_scaled(get_column_data(out, j) + first_row, 1,
                           product + j * kProductBlockHeight, height);
      }
    }
  });
  return out;
}

Matrix multiply_centered_transposed(const Context& context, const DataView& x, const Vector& center,
                                    const Matrix& b) {
  const size_t n = x.get_row_count();
  const size_t p = x.get_column_count();
  const size_t k = get_column_count(b);
  Buffer<double> packed;
  packed.reserve_zeroed(round_up(n, kProductBlockHeight) * k);
  for (size_t first = 0; first < n; first += kProductBlockHeight) {
    copy_rows(b.data() + first, n, std::min(kProductBlockHeight, n - first),
              {packed.data() + first * k, kProductBlockHeight, k});
  }
  Matrix out = make_zero_matrix(p, k);
  std::vector<Buffer<double>> thread_buffers(context.thread_pool.get_thread_count());
  const size_t task_count = divide_rounding_up(p, kProductBlockWidth);
  context.thread_pool.run(task_count, [&](size_t task, size_t thread_index) {
    const size_t first_column = task * kProductBlockWidth;
    const size_t width = std::min(kProductBlockWidth, p - first_column);
    double* block = thread_buffers[thread_index].reserve(kProductBlockHeight * kProductBlockWidth);
    Matrix sums = make_zero_matrix(width, k);
    for (size_t first = 0; first < n; first += kProductBlockHeight) {
      context.kernels.doubles.add_cross(
          read_block(context.kernels, x, center, first, first_column, block),
          {packed.data() + first * k, kProductBlockHeight, k},
          std::min(kProductBlockHeight, n - first), sums.data());
    }
    copy_rows(sums.data(), width, width, {out.data() + first_column, p, k});
  });
  return out;
}

}  // namespace radical
