#include "solvers/deflation.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace radical {
namespace {

// The first steps may reverse while they cross the plateau, so they are not damped.
constexpr size_t kUndampedStepCount = 20;
// A step that undoes more than this fraction of the previous one halves the damping factor.
constexpr double kMaxStepReversal = 0.5;
constexpr double kMinDamping = 0.05;
// Slow enough that the oscillation does not resume at once.
constexpr double kDampingRecovery = 1.05;
// A column of a converged fit moves by less than this multiple of the tolerance, or than
// kMinStationaryStep if that fit had a coarser tolerance.
constexpr double kStationaryToleranceRatio = 10;
constexpr double kMinStationaryStep = 1e-3;
// A unit vector with a shorter square remainder is in the span of the earlier columns.
constexpr double kMinRemainderSquare = 1e-12;

Matrix apply_fixed_point_map(const Context& context, const WhitenedData& z, const Matrix& w,
                             const std::vector<Score>& scores) {
  ScoreMoments moments = z.compute_score_moments(context, w, scores);
  for (Index j = 0; j < w.cols(); ++j) {
    moments.cross.col(j) -= moments.means[static_cast<size_t>(j)].slope * w.col(j);
  }
  return moments.cross;
}

// Removes from w its projection on `basis`. Twice, because once leaves rounding error in the span.
Matrix orthogonalize_vector(const std::vector<Matrix>& basis, Matrix w) {
  for (size_t i = 0; i < 2 * basis.size(); ++i) {
    const Matrix& column = basis[i % basis.size()];
    add_scaled(w, -compute_inner_product(column, w), column);
  }
  return w;
}

Matrix orthonormalize_vector(const std::vector<Matrix>& basis, const Matrix& w) {
  Matrix remainder = orthogonalize_vector(basis, w);
  normalize_columns(remainder);
  return remainder;
}

// The step from w to the orthonormalized `update`, ignoring a change of sign.
Matrix compute_deflation_step(const std::vector<Matrix>& basis, const Matrix& w,
                              const Matrix& update) {
  Matrix step = orthonormalize_vector(basis, update);
  if (compute_inner_product(step, w) < 0) step *= -1;
  add_scaled(step, -1, w);
  return step;
}

// Damps steps that oscillate, which leaves the fixed points unchanged.
Matrix fit_deflation_column(const Context& context, const WhitenedData& z,
                            const std::vector<Matrix>& basis, Matrix w, const Score& score,
                            ConvergenceMonitor& monitor) {
  Matrix last_step = make_zero_matrix(get_row_count(w), 1);
  double damping = 1;
  while (true) {
    const Matrix step =
        compute_deflation_step(basis, w, apply_fixed_point_map(context, z, w, {score}));
    const bool should_continue = monitor.record_step(compute_column_norms(step)[0]);
    if (monitor.get_step_count() > kUndampedStepCount) {
      const bool is_reversal = compute_inner_product(step, last_step) <
                               -kMaxStepReversal * compute_inner_product(last_step, last_step);
      damping = is_reversal ? std::max(damping / 2, kMinDamping)
                            : std::min(damping * kDampingRecovery, 1.0);
    }
    add_scaled(w, damping, step);
    if (damping < 1) w = orthonormalize_vector(basis, w);
    if (!should_continue) return w;
    last_step = step;
  }
}

}  // namespace

std::vector<Index> find_deflation_order(const Context& context, const WhitenedData& z,
                                        const Matrix& start, const std::vector<Score>& scores,
                                        double tolerance) {
  const Matrix updates = apply_fixed_point_map(context, z, start, scores);
  const double max_step = std::max(kStationaryToleranceRatio * tolerance, kMinStationaryStep);
  std::vector<Index> order(get_column_count(start));
  std::iota(order.begin(), order.end(), 0);
  std::vector<Matrix> basis;
  for (size_t rank = 0; rank < order.size(); ++rank) {
    double shortest = kInfinity;
    for (size_t i = rank; i < order.size(); ++i) {
      const double length = compute_column_norms(
          compute_deflation_step(basis, start.col(order[i]), updates.col(order[i])))[0];
      if (!(length < shortest)) continue;
      shortest = length;
      std::swap(order[rank], order[i]);
    }
    if (shortest > max_step) {
      std::iota(order.begin(), order.end(), 0);
      break;
    }
    basis.emplace_back(start.col(order[rank]));
  }
  return order;
}

Matrix solve_by_deflation(const Context& context, const WhitenedData& z, const Matrix& start,
                          const std::vector<Score>& scores, const std::vector<Index>& order,
                          ConvergenceMonitor& monitor) {
  Matrix result = start;
  std::vector<Matrix> basis;
  for (const Index j : order) {
    // The earlier components may span this column of `start`, but not all of its columns.
    Matrix w = orthogonalize_vector(basis, start.col(j));
    for (Index i = 0; i < start.cols() && compute_inner_product(w, w) < kMinRemainderSquare; ++i) {
      w = orthogonalize_vector(basis, start.col(i));
    }
    normalize_columns(w);
    if (j != order.back()) {
      ConvergenceMonitor part(context, monitor.get_tolerance(), monitor.get_max_step_count());
      w = fit_deflation_column(context, z, basis, w, scores[static_cast<size_t>(j)], part);
      monitor.merge_partial_fit(part);
    }
    result.col(j) = w.col(0);
    basis.push_back(w);
  }
  return result;
}

}  // namespace radical
