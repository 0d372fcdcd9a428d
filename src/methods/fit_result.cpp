#include "methods/fit_result.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/moments.h"
#include "math/decompositions.h"
#include "runtime/buffer.h"

namespace radical {
namespace {

RowIndices list_absent_rows(const DataView& x) {
  RowIndices rows;
  if (x.get_row_count() == x.get_original_row_count()) return rows;
  std::vector<bool> is_present(x.get_original_row_count());
  for (size_t row = 0; row < x.get_row_count(); ++row) is_present[x.get_original_row(row)] = true;
  for (std::uint32_t row = 0; row < is_present.size(); ++row) {
    if (!is_present[row]) rows.push_back(row);
  }
  return rows;
}

// The k x p covariance of the components x * unmixing with the columns of x.
Matrix compute_component_loadings(const Context& context, const DataView& x,
                                  const Matrix& unmixing) {
  const size_t p = x.get_column_count();
  const size_t k = get_column_count(unmixing);
  const Tiling tiling(x.get_row_count(), p, k);
  std::vector<Matrix> sums(tiling.chunk_count, make_zero_matrix(k, p));
  std::vector<Buffer<double>> thread_buffers(context.thread_pool.get_thread_count());
  const AffineTransform centering = {summarize_columns(context, x).mean, Matrix()};
  for_each_tile(context, x, centering, tiling, [&](const Tile& tile) {
    const size_t height = tile.values.stride;
    double* components = thread_buffers[tile.thread_index].reserve(height * k);
    context.kernels.doubles.multiply(tile.values, unmixing.data(), {components, height, k}, height);
    context.kernels.doubles.add_cross({components, height, k}, tile.values, tile.row_count,
                                      sums[tile.chunk].data());
  });
  Matrix loadings = make_zero_matrix(k, p);
  for (const Matrix& sum : sums) {
    add_scaled(loadings, 1 / static_cast<double>(x.get_row_count()), sum);
  }
  return loadings;
}

}  // namespace

Components arrange_components(const Context& context, const FitInput& input, const FitResult& fit) {
  const DataView x = remove_original_rows(input.x, fit.outlier_rows);
  const Whitening& whitening = input.whitening;
  const Matrix& unmixing = fit.unmixing;
  const Kernels& kernels = context.kernels;
  const Index k = unmixing.cols();
  // The mixing matrix is the regression of the included rows on the components. If it is square,
  // that is the inverse of `unmixing` for any rows.
  const Matrix loadings =
      fit.outlier_rows.empty() || k == unmixing.rows()
          ? whitening.loadings
          : compute_component_loadings(
                context, remove_original_rows(input.passband, fit.outlier_rows), unmixing);
  const Matrix w = multiply_matrices(kernels, loadings, unmixing);
  const Matrix patterns = transpose_matrix(
      multiply_matrices(kernels, invert_matrix(kernels, w, "unmixing matrix"), loadings));

  Components out = {{whitening.transform.center, unmixing}, patterns, {}, {}, list_absent_rows(x)};
  Vector sd(k);
  if (fit.outlier_rows.empty() && !input.is_filtered) {
    for (Index j = 0; j < k; ++j) sd[j] = w.col(j).norm();
  } else {
    out.transform.center = summarize_columns(context, x).mean;
    const Matrix moments = compute_second_moments(context, x, out.transform);
    for (Index j = 0; j < k; ++j) sd[j] = std::sqrt(moments(j, j));
  }

  std::vector<std::pair<double, Index>> order;
  for (Index j = 0; j < k; ++j) order.emplace_back(-sd[j] * patterns.col(j).norm(), j);
  std::sort(order.begin(), order.end());
  for (Index to = 0; to < k; ++to) {
    const Index from = order[static_cast<size_t>(to)].second;
    const bool flip = -patterns.col(from).minCoeff() > patterns.col(from).maxCoeff();
    const double scale = flip ? -sd[from] : sd[from];
    out.transform.weights.col(to) = (1 / scale) * unmixing.col(from);
    out.mixing.col(to) = scale * patterns.col(from);
    out.permutation.push_back(static_cast<std::uint32_t>(from));
    out.sd.push_back(sd[from]);
  }
  out.mixing = transpose_matrix(out.mixing);
  return out;
}

}  // namespace radical
