// Blocked Gauss-Jordan elimination with partial pivoting.
#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "math/decompositions.h"
#include "runtime/errors.h"

namespace radical {
namespace {

// A panel of this many columns stays in the level 2 cache while it updates the other columns.
constexpr size_t kInversePanelWidth = 32;

// Eliminates columns [first, last) in place, which leaves in them the matching columns of the
// transformation. Row exchanges are applied to these columns only, and recorded in `pivots`.
void eliminate_panel(const Kernels& kernels, Matrix& a, size_t first, size_t last,
                     std::vector<size_t>& pivots, const char* name) {
  const size_t n = get_row_count(a);
  for (size_t k = first; k < last; ++k) {
    double* pivot_column = get_column_data(a, k);
    size_t pivot_row = k;
    for (size_t i = k + 1; i < n; ++i) {
      if (std::abs(pivot_column[i]) > std::abs(pivot_column[pivot_row])) pivot_row = i;
    }
    const double pivot = pivot_column[pivot_row];
    if (pivot == 0) {
      throw SingularMatrixError("Cannot invert the " + std::to_string(n) + " x " +
                                std::to_string(n) + " " + name + ": pivot " +
                                std::to_string(k + 1) + " is zero.");
    }
    pivots[k] = pivot_row;
    pivot_column[pivot_row] = pivot_column[k];
    for (size_t i = 0; i < n; ++i) pivot_column[i] /= -pivot;
    pivot_column[k] = 1 / pivot;
    for (size_t j = first; j < last; ++j) {
      if (j == k) continue;
      double* column = get_column_data(a, j);
      std::swap(column[k], column[pivot_row]);
      kernels.doubles.add_scaled(column, std::exchange(column[k], 0), pivot_column, n);
    }
  }
}

}  // namespace

Matrix invert_matrix(const Kernels& kernels, Matrix a, const char* name) {
  const size_t n = get_row_count(a);
  std::vector<size_t> pivots(n);
  for (size_t first = 0; first < n; first += kInversePanelWidth) {
    const size_t last = std::min(n, first + kInversePanelWidth);
    eliminate_panel(kernels, a, first, last, pivots, name);
    for (size_t j = 0; j < n; ++j) {
      if (j >= first && j < last) continue;
      double* column = get_column_data(a, j);
      for (size_t k = first; k < last; ++k) std::swap(column[k], column[pivots[k]]);
      double factors[kInversePanelWidth];
      for (size_t k = first; k < last; ++k) factors[k - first] = std::exchange(column[k], 0);
      for (size_t k = first; k < last; ++k) {
        kernels.doubles.add_scaled(column, factors[k - first], get_column_data(a, k), n);
      }
    }
  }
  for (size_t k = n; k-- > 0;) swap_columns(a, k, pivots[k]);
  return a;
}

}  // namespace radical
