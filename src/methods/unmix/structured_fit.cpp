#include "methods/unmix/structured_fit.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "data/quantization.h"
#include "methods/unmix/estimate_averaging.h"
#include "methods/unmix/structured_start.h"
#include "solvers/lbfgs.h"

namespace radical {
namespace {

// The standard deviation of the rounding error of each component, which has variance 1.
Vector compute_rounding_sds(const FitInput& input, const Matrix& unmixing) {
  constexpr double kSinglePrecisionError = 1e-6;  // of a transform coefficient
  Vector sds = project_quantization_steps(input.whitening.precision, unmixing);
  for (Index j = 0; j < sds.size(); ++j) {
    sds[j] = std::max(sds[j] * std::sqrt(input.noise_gain / 12), kSinglePrecisionError);
  }
  return sds;
}

// The standard deviation of the error that lossy compression may have added to each component.
Vector compute_compression_sds(const FitInput& input, const Matrix& unmixing) {
  // Of the standard deviation of a channel. At JPEG qualities of 50 to 95, 0.04 to 0.1 were best.
  constexpr double kCompressionError = 0.07;
  Vector sds = project_quantization_steps(compute_column_norms(input.whitening.loadings), unmixing);
  const Vector rounding_sds = compute_rounding_sds(input, unmixing);
  for (Index j = 0; j < sds.size(); ++j) {
    sds[j] = std::max(kCompressionError * sds[j], rounding_sds[j]);
  }
  return sds;
}

bool is_step_within_errors(const NoiseFit& step) {
  // The maximum of more entries is larger.
  const double max_ratio = std::max(1.0, std::log2(static_cast<double>(step.errors.cols())) / 2);
  for (Index i = 0; i < step.errors.size(); ++i) {
    if (std::abs(step.leakage(i)) > max_ratio * step.errors(i)) return false;
  }
  return true;
}

// The estimate before the step of `fit`, which counts as an error.
WeightEstimate make_unrefined_estimate(const Matrix& w, const NoiseFit& fit) {
  WeightEstimate estimate = {w, fit.errors};
  for (Index i = 0; i < w.size(); ++i) {
    estimate.errors(i) = std::max(fit.errors(i), std::abs(fit.leakage(i)));
  }
  return estimate;
}

// Returns whether the step size fell to a tolerance within `max_step_count` steps. The errors of
// clean recordings are below the default tolerance, so one step is always taken.
bool take_steps(LbfgsSolver& solver, size_t max_step_count, double coarse_tolerance,
                ConvergenceMonitor& monitor) {
  for (size_t step = 0; step < max_step_count; ++step) {
    if (!std::isfinite(solver.compute_step_size())) return false;
    const bool is_needed = monitor.record_step(solver.compute_step_size(), coarse_tolerance);
    if (!is_needed && step > 0) return true;
    solver.take_step();
  }
  return false;
}

struct StructuredEstimate {
  WeightEstimate estimate;
  ConvergenceMonitor monitor;  // without steps if the alternation diverged
};

// Alternates between the parameters of `model` and W, from the identity, until new parameters move
// W by less than its standard errors. Without `is_start_resolved`, the noise term is optional
// until the first convergence.
//
// Sources that the model does not describe, such as isolated spikes, can make the alternation
// diverge. The result is then its best point, with errors that include the step from there.
StructuredEstimate maximize_likelihood(const Context& context, LocalVarianceModel& model, size_t k,
                                       bool is_start_resolved, const ConvergenceMonitor& monitor) {
  // Twice what resolvable components need.
  constexpr size_t kMaxAlternationCount = 16;
  constexpr size_t kMaxFinalStepCount = 60;
  constexpr double kFinalCoarseTolerance = 1e-4;  // from here on, convergence is superlinear
  // More accuracy under parameters that are about to change is wasted.
  constexpr size_t kMaxRoundStepCount = 8;
  constexpr double kStepReduction = 10;
  ConvergenceMonitor steps(context, monitor.get_tolerance(), monitor.get_max_step_count());
  LbfgsSolver solver(context, model, make_identity_matrix(k), LbfgsSolver::Scales::kUnit);
  bool is_noise_optional = !is_start_resolved;
  WeightEstimate best;
  double min_variance = kInfinity;
  for (size_t round = 0; round < kMaxAlternationCount; ++round) {
    const NoiseFit& fit = model.update_parameters(context, solver.get_weights(), is_noise_optional);
    WeightEstimate estimate = make_unrefined_estimate(solver.get_weights(), fit);
    const double variance = compute_inner_product(estimate.errors, estimate.errors);
    if (round == 0 || variance < min_variance) {
      best = estimate;
      min_variance = variance;
    }
    solver.restart();
    // The first round may start at a saddle point, where the errors are large.
    const bool has_settled = round > 0 && is_step_within_errors(fit);
    const bool is_last = has_settled && fit.has_noise_term;
    const bool has_converged =
        is_last ? take_steps(solver, kMaxFinalStepCount, kFinalCoarseTolerance, steps)
                : take_steps(solver, kMaxRoundStepCount,
                             solver.compute_step_size() / kStepReduction, steps);
    if (!std::isfinite(solver.compute_step_size())) break;
    if (steps.has_reached_limit() || (is_last && has_converged)) {
      while (steps.record_step(solver.compute_step_size())) solver.take_step();
      estimate.w = solver.get_weights();
      return {estimate, steps};
    }
    if (is_last) break;
    is_noise_optional = is_noise_optional && !has_settled;
  }
  return {best, {context, monitor.get_tolerance(), monitor.get_max_step_count()}};
}

Matrix select_submatrix(const Matrix& a, const RowIndices& indices) {
  Matrix out = make_zero_matrix(indices.size(), indices.size());
  for (Index j = 0; j < out.cols(); ++j) {
    for (Index i = 0; i < out.rows(); ++i) {
      out(i, j) = a(indices[static_cast<size_t>(i)], indices[static_cast<size_t>(j)]);
    }
  }
  return out;
}

void assign_submatrix(const Matrix& values, const RowIndices& indices, Matrix& a) {
  for (Index j = 0; j < values.cols(); ++j) {
    for (Index i = 0; i < values.rows(); ++i) {
      a(indices[static_cast<size_t>(i)], indices[static_cast<size_t>(j)]) = values(i, j);
    }
  }
}

// A component that was resolved stays so, and the others are classified by their new errors.
void update_reliability(const Matrix& errors, const RowIndices& indices, Reliability& reliability) {
  assign_submatrix(errors, indices, reliability.crosstalk);
  const RowIndices candidates = std::exchange(reliability.unresolved_components, {});
  const Reliability part = classify_components(select_submatrix(reliability.crosstalk, candidates));
  assign_submatrix(part.crosstalk, candidates, reliability.crosstalk);
  for (const size_t index : part.unresolved_components) {
    reliability.unresolved_components.push_back(candidates[index]);
  }
}

}  // namespace

bool refine_by_structure(const Context& context, const FitInput& input, RowStructure structure,
                         const RowIndices& indices, ConvergenceMonitor& monitor, UnmixFit& fit) {
  const size_t k = indices.size();
  if (k < 2) return false;
  Matrix unmixing = make_zero_matrix(get_row_count(fit.result.unmixing), k);
  for (Index j = 0; j < unmixing.cols(); ++j) {
    unmixing.col(j) = fit.result.unmixing.col(indices[static_cast<size_t>(j)]);
  }
  const RowIndices& outlier_rows = fit.result.outlier_rows;
  const bool is_start_resolved = indices != fit.reliability.unresolved_components;
  // Images are correlated by chance at every lag, which would displace a better start.
  const bool is_spatial = structure == RowStructure::kSpatial;
  const Matrix start =
      is_start_resolved || is_spatial
          ? make_identity_matrix(k)
          : compute_structured_start(context, remove_original_rows(input.filtered, outlier_rows),
                                     unmixing);
  const Matrix start_unmixing = multiply_matrices(context.kernels, unmixing, start);
  LocalVarianceModels models = select_transforms(
      context, OrderedComponents(context, input.filtered, start_unmixing, outlier_rows), structure,
      compute_rounding_sds(input, start_unmixing), select_precision(monitor.get_tolerance()));
  if (models.empty()) return false;

  StructuredEstimate result =
      maximize_likelihood(context, *models.front(), k, is_start_resolved, monitor);
  // JPEG sets the weak coefficients of each channel to 0, so that the channels pass for sources. A
  // variance floor removes the weight of those coefficients, and is kept if it changes the
  // estimate.
  std::optional<StructuredEstimate> floored;
  if (is_spatial) {
    const Vector floors = compute_compression_sds(input, start_unmixing);
    models.front()->set_min_sds(floors);
    floored.emplace(maximize_likelihood(context, *models.front(), k, is_start_resolved, monitor));
    if (is_significantly_different(context.kernels, result.estimate.w, floored->estimate)) {
      for (const auto& model : models) model->set_min_sds(floors);
    } else {
      floored.reset();
    }
  }
  auto& [estimate, part_monitor] = floored ? *floored : result;
  // The likelihood selects the size that suits most coefficients, but the error of a pair depends
  // on its quietest ones, which another size may isolate better.
  std::vector<NoiseFit> steps;
  for (size_t i = 1; i < models.size(); ++i) {
    models[i - 1].reset();
    steps.push_back(models[i]->update_parameters(context, estimate.w, false));
  }
  average_with_steps(context.kernels, steps, estimate);
  estimate.w = multiply_matrices(context.kernels, start, estimate.w);
  if (!average_with_identity(context.kernels, select_submatrix(fit.reliability.crosstalk, indices),
                             estimate)) {
    return false;
  }

  monitor.merge_partial_fit(part_monitor);
  unmixing = multiply_matrices(context.kernels, unmixing, estimate.w);
  for (Index j = 0; j < unmixing.cols(); ++j) {
    fit.result.unmixing.col(indices[static_cast<size_t>(j)]) = unmixing.col(j);
  }
  update_reliability(estimate.errors, indices, fit.reliability);
  return true;
}

}  // namespace radical
