#include "solvers/joint_diagonalization.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace radical {
namespace {

// The matrices are statistics of white data, of order 1. If the criterion of a pair varies by less
// than this with the angle, its entries are rounding error.
constexpr double kMinCriterionRange = 1e-24;
// Smaller angles than this fraction of the tolerance are not applied.
constexpr double kSkippedAngleRatio = 0.1;

// Applies the optimal rotation of the pair (i, j), unless it is under `min_angle`. Returns its
// magnitude. `differences` is workspace for one entry of all matrices.
double rotate_matrix_pair(const DenseKernels<double>& kernels, SymmetricMatrixSet& matrices,
                          size_t i, size_t j, double min_angle, double* differences,
                          Matrix& rotation) {
  const size_t count = matrices.get_stride();
  double* first = matrices.get_entries(i, i);
  double* second = matrices.get_entries(j, j);
  double* coupling = matrices.get_entries(i, j);
  // The rotation turns each point ((A_ii - A_jj) / 2, A_ij) by twice its angle, so the optimum
  // aligns their principal axis with the first coordinate.
  kernels.standardize(first, second, count, 0, 0.5, differences);
  const double cosine_term =
      kernels.dot(differences, differences, count) - kernels.dot(coupling, coupling, count);
  const double sine_term = 2 * kernels.dot(differences, coupling, count);
  if (std::abs(cosine_term) + std::abs(sine_term) < kMinCriterionRange) return 0;
  const double angle = -std::atan2(sine_term, cosine_term) / 4;
  if (std::abs(angle) < min_angle) return std::abs(angle);

  const double cosine = std::cos(angle);
  const double sine = std::sin(angle);
  kernels.add_scaled(first, -1, differences, count);
  kernels.add_scaled(second, 1, differences, count);
  kernels.rotate(differences, coupling, count, cosine * cosine - sine * sine, 2 * sine * cosine);
  kernels.add_scaled(first, 1, differences, count);
  kernels.add_scaled(second, -1, differences, count);
  const size_t k = matrices.get_size();
  for (size_t other = 0; other < k; ++other) {
    if (other == i || other == j) continue;
    kernels.rotate(matrices.get_entries(i, other), matrices.get_entries(j, other), count, cosine,
                   sine);
  }
  kernels.rotate(get_column_data(rotation, i), get_column_data(rotation, j), k, cosine, sine);
  return std::abs(angle);
}

}  // namespace

Matrix diagonalize_jointly(const Context& context, SymmetricMatrixSet matrices,
                           ConvergenceMonitor& monitor) {
  const size_t k = matrices.get_size();
  const double min_angle = kSkippedAngleRatio * monitor.get_tolerance();
  Matrix rotation = make_identity_matrix(k);
  Buffer<double> differences(matrices.get_stride());
  double max_angle = 0;
  do {
    max_angle = 0;
    for (size_t i = 0; i < k; ++i) {
      // A sweep over hundreds of components takes seconds, so interrupts are checked within it.
      context.progress(0);
      for (size_t j = i + 1; j < k; ++j) {
        max_angle =
            std::max(max_angle, rotate_matrix_pair(context.kernels.doubles, matrices, i, j,
                                                   min_angle, differences.data(), rotation));
      }
    }
  } while (monitor.record_step(max_angle));
  return rotation;
}

}  // namespace radical
