#include "methods/unmix/structured_start.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "data/filters.h"
#include "data/matrix_statistics.h"
#include "data/moments.h"
#include "data/whitening.h"
#include "solvers/joint_diagonalization.h"

namespace radical {
namespace {

// The lagged covariances of the white z (Belouchrani et al., 1997), followed by the covariances of
// consecutive blocks of rows (Pham and Cardoso, 2001), scaled to the same sampling error.
SymmetricMatrixSet compute_structure_covariances(const Context& context, const DataView& x,
                                                 const AffineTransform& whitening) {
  constexpr size_t kMaxBlockCount = 32;
  constexpr size_t kMinBlockRowCount = 32;
  // Nearly geometric, so that both fast and slow sources differ at some lag.
  const std::vector<size_t> lags = {1, 2, 3, 4, 6, 10, 19, 41};
  const size_t n = x.get_row_count();
  const size_t k = get_output_count(x, whitening);
  const size_t block_count = std::min(kMaxBlockCount, n / kMinBlockRowCount);
  SymmetricMatrixSet lagged = compute_lagged_covariances(context, x, whitening, lags);
  SymmetricMatrixSet matrices(k, lags.size() + block_count);
  for (size_t j = 0; j < k; ++j) {
    for (size_t i = 0; i <= j; ++i) {
      std::copy_n(lagged.get_entries(i, j), lags.size(), matrices.get_entries(i, j));
    }
  }
  for (size_t block = 0; block < block_count; ++block) {
    RowIndices rows(n / block_count);
    std::iota(rows.begin(), rows.end(), static_cast<std::uint32_t>(block * rows.size()));
    const Matrix covariance =
        compute_second_moments(context, x.select_rows(std::move(rows)), whitening);
    for (size_t j = 0; j < k; ++j) {
      for (size_t i = 0; i <= j; ++i) {
        matrices.get_entries(i, j)[lags.size() + block] =
            get_column_data(covariance, j)[i] / std::sqrt(2 * static_cast<double>(block_count));
      }
    }
  }
  return matrices;
}

}  // namespace

Matrix compute_structured_start(const Context& context, const DataView& x, const Matrix& unmixing) {
  // Under the standard error of a resolved pair. Pairs without structure never converge.
  constexpr double kAngleTolerance = 1e-3;
  constexpr size_t kMaxSweepCount = 20;
  const size_t k = get_column_count(unmixing);
  const DataView y =
      copy_transformed_rows(context, x, {summarize_columns(context, x).mean, unmixing});
  const auto whitening = whiten_subspace(context, y, make_identity_matrix(k));
  if (!whitening) return make_identity_matrix(k);
  ConvergenceMonitor monitor(context, kAngleTolerance, kMaxSweepCount);
  return multiply_matrices(
      context.kernels, whitening->weights,
      diagonalize_jointly(context, compute_structure_covariances(context, y, *whitening), monitor));
}

}  // namespace radical
