#include "solvers/lbfgs.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace radical {
namespace {

// More secant pairs save no further passes on EEG.
constexpr size_t kMemorySize = 10;
// Keeps the step finite between two Gaussian components, whose Hessian block is singular.
constexpr double kMinBlockEigenvalue = 0.01;
// The same for the curvature in the angle between two components.
constexpr double kMinAngleCurvature = 0.01;
// A contrast repeats every quarter turn, so its quadratic model fails beyond about this angle.
constexpr double kMaxPairAngle = 0.25;
// Keeps a Hessian block positive where a mismatched score has a negative mean derivative.
constexpr double kMinCurvature = 1e-3;
// Beyond this the quadratic model is invalid, and so is the series for exp(-E).
constexpr double kMaxStepNorm = 0.4;
// A step is accepted unless the slope has reversed by more than this fraction, as in Wolfe's rule.
constexpr double kMaxSlopeReversal = 0.7;
// A secant estimate from a distant point can be far too short.
constexpr double kMinBacktrackFactor = 0.1;
constexpr int kMaxTrialCount = 12;
// A secant pair with less curvature than this fraction of the decrease would give huge steps.
constexpr double kMinSecantCurvature = 0.01;

// Makes the gradient antisymmetric, and sets curvature(i, j) to its derivative in the angle E_ij.
void restrict_to_rotations(Derivatives& derivatives) {
  Matrix& gradient = derivatives.gradient;
  Matrix& curvature = derivatives.curvature;
  for (Index j = 0; j < gradient.cols(); ++j) {
    for (Index i = 0; i < j; ++i) {
      const double slope = (gradient(i, j) - gradient(j, i)) / 2;
      const double pair_curvature =
          (curvature(i, j) + curvature(j, i) - gradient(i, i) - gradient(j, j)) / 2 - 1;
      gradient(i, j) = slope;
      gradient(j, i) = -slope;
      curvature(i, j) = curvature(j, i) =
          std::max({pair_curvature, kMinAngleCurvature, std::abs(slope) / kMaxPairAngle});
    }
  }
  for (Index j = 0; j < gradient.cols(); ++j) {
    gradient(j, j) = 0;
    curvature(j, j) = 1;
  }
}

}  // namespace

LbfgsSolver::LbfgsSolver(const Context& context, const SourceModel& model, Matrix w, Scales scales)
    : context_(context), model_(model), scales_(scales), current_point_{std::move(w), {}} {}

LbfgsSolver::Point LbfgsSolver::evaluate_point(Matrix w) const {
  if (scales_ == Scales::kUnit) normalize_columns(w);
  if (scales_ == Scales::kOrthogonal) w = orthogonalize_symmetrically(context_.kernels, w);
  Derivatives derivatives = model_.compute_derivatives(context_, w);
  if (scales_ == Scales::kOrthogonal) restrict_to_rotations(derivatives);
  if (scales_ == Scales::kUnit) {
    // Adding a correlated component changes the variance, and restoring it is a step of its own.
    const Matrix correlation = multiply_transposed(context_.kernels, w, w);
    Matrix& gradient = derivatives.gradient;
    for (Index j = 0; j < w.cols(); ++j) {
      const double scale_gradient = gradient(j, j);
      for (Index i = 0; i < w.cols(); ++i) gradient(i, j) -= scale_gradient * correlation(i, j);
    }
  }
  return {std::move(w), std::move(derivatives)};
}

void LbfgsSolver::restart() {
  memory_.clear();
  current_point_ = evaluate_point(current_point_.w);
  update_direction();
}

void LbfgsSolver::update_scales() {
  const Derivatives& derivatives = current_point_.derivatives;
  for (Index j = 0; j < current_point_.w.cols(); ++j) {
    const double gradient = derivatives.gradient(j, j);
    current_point_.w.col(j) *= 1 - gradient / (derivatives.curvature(j, j) + gradient + 1);
  }
  restart();
}

// Solves [a 1; 1 b] (E_ij, E_ji) = (G_ij, G_ji) for each pair.
Matrix LbfgsSolver::precondition_gradient(const Matrix& gradient) const {
  const Matrix& curvature = current_point_.derivatives.curvature;
  Matrix out(gradient.rows(), gradient.cols());
  if (scales_ == Scales::kOrthogonal) {
    for (Index i = 0; i < out.size(); ++i) out(i) = gradient(i) / curvature(i);
    return out;
  }
  for (Index j = 0; j < out.cols(); ++j) {
    out(j, j) = gradient(j, j) / (1 + std::max(curvature(j, j), 0.0));
    for (Index i = 0; i < j; ++i) {
      double a = std::max(curvature(i, j), kMinCurvature);
      double b = std::max(curvature(j, i), kMinCurvature);
      const double regularizer = std::max(1.0, (1 + kMinBlockEigenvalue) / std::sqrt(a * b));
      a *= regularizer;
      b *= regularizer;
      out(i, j) = (b * gradient(i, j) - gradient(j, i)) / (a * b - 1);
      out(j, i) = (a * gradient(j, i) - gradient(i, j)) / (a * b - 1);
    }
  }
  return out;
}

// The two-loop recursion.
void LbfgsSolver::update_direction() {
  Matrix residual = get_gradient();
  std::vector<double> alphas(memory_.size());
  for (size_t i = memory_.size(); i-- > 0;) {
    alphas[i] = compute_inner_product(memory_[i].step, residual) / memory_[i].curvature;
    residual -= alphas[i] * memory_[i].gradient_change;
  }
  direction_ = precondition_gradient(residual);
  if (!memory_.empty()) {
    // The preconditioner is exact for independent sources only. The last secant pair measures its
    // error in one direction, so half of that correction, on a log scale, is applied to all.
    const Matrix& change = memory_.back().gradient_change;
    direction_ *= std::sqrt(memory_.back().curvature /
                            compute_inner_product(change, precondition_gradient(change)));
  }
  for (size_t i = 0; i < memory_.size(); ++i) {
    const double beta =
        compute_inner_product(memory_[i].gradient_change, direction_) / memory_[i].curvature;
    direction_ += (alphas[i] - beta) * memory_[i].step;
  }
}

Matrix LbfgsSolver::standardize_direction() const {
  Vector sd = current_point_.derivatives.variances;
  for (Index j = 0; j < sd.size(); ++j) sd[j] = std::sqrt(sd[j]);
  Matrix out = direction_;
  for (Index j = 0; j < out.cols(); ++j) {
    for (Index i = 0; i < out.rows(); ++i) out(i, j) *= sd[i] / sd[j];
  }
  return out;
}

double LbfgsSolver::compute_step_size() const { return get_max_magnitude(standardize_direction()); }

// The line search uses slopes alone. Near the optimum, rounding error exceeds changes in the
// likelihood long before it exceeds the gradient.
void LbfgsSolver::take_step() {
  const double slope = compute_inner_product(get_gradient(), direction_);
  const Matrix square = multiply_matrices(context_.kernels, direction_, direction_);
  const Matrix standardized = standardize_direction();
  const double norm = std::max(compute_column_norms(standardized).maxCoeff(),
                               compute_column_norms(transpose_matrix(standardized)).maxCoeff());
  double length = std::min(1.0, kMaxStepNorm / norm);
  Point trial_point;
  int trial_count = 0;
  while (true) {
    // exp(-length E) to second order. Along it the direction stays E, and an antisymmetric E leaves
    // the covariance unchanged, so that steps can follow the flat valleys of Gaussian pairs.
    Matrix factor = make_identity_matrix(get_row_count(square));
    add_scaled(factor, -length, direction_);
    add_scaled(factor, length * length / 2, square);
    trial_point = evaluate_point(multiply_matrices(context_.kernels, current_point_.w, factor));
    const double trial_slope = compute_inner_product(trial_point.derivatives.gradient, direction_);
    if (trial_slope >= -kMaxSlopeReversal * slope || ++trial_count == kMaxTrialCount) break;
    length *= std::max(kMinBacktrackFactor, slope / (slope - trial_slope));
  }

  SecantPair pair = {direction_, get_gradient(), 0};
  pair.step *= length;
  pair.gradient_change -= trial_point.derivatives.gradient;
  pair.curvature = compute_inner_product(pair.step, pair.gradient_change);
  if (trial_count > 1) memory_.clear();
  if (pair.curvature > kMinSecantCurvature * length * slope) memory_.push_back(std::move(pair));
  if (memory_.size() > kMemorySize) memory_.pop_front();
  current_point_ = std::move(trial_point);
  update_direction();
}

}  // namespace radical
