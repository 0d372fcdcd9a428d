#include "methods/unmix/fixed_contrast_fit.h"

#include <cmath>

#include "solvers/fixed_point.h"
#include "solvers/rotation_search.h"
#include "solvers/shape_selection.h"

namespace radical {
namespace {

// A component with less cross-talk correlates with its source at over 0.95.
constexpr double kMinFailedCrosstalk = 0.3;
// On fewer rows the two estimates of the cross-talk are too noisy to compare.
constexpr size_t kMinComparisonRowCount = 500;
// Of the mean squares. Two reasonable fits to real recordings differ by a factor of up to 2.
constexpr double kMaxCrosstalkRatio = 0.4;
// Enough for the comparison wherever the contrast separates the sources at all.
constexpr double kComparisonTolerance = 3e-3;
constexpr size_t kMaxComparisonStepCount = 25;
// A fit that converges with more, as on EEG, has sources that are dependent under any fit.
constexpr double kMaxRemediableMeanSquare = 1;

// Of the total cross-talk of a component.
double compute_mean_square(const Matrix& crosstalk) {
  return compute_inner_product(crosstalk, crosstalk) / static_cast<double>(crosstalk.cols());
}

}  // namespace

std::optional<AssessedWeights> improve_by_fixed_contrast(const Context& context,
                                                         const FitInput& input, const DataView& x,
                                                         const AffineTransform& whitening,
                                                         const Reliability& reliability,
                                                         ConvergenceMonitor& monitor) {
  const double mean_square = compute_mean_square(reliability.crosstalk);
  if (x.get_row_count() < kMinComparisonRowCount ||
      (mean_square > kMaxRemediableMeanSquare && monitor.has_converged()) ||
      compute_column_norms(reliability.crosstalk).maxCoeff() < kMinFailedCrosstalk) {
    return std::nullopt;
  }
  const WhitenedData z =
      whiten_for_search(context, x, whitening, select_precision(monitor.get_tolerance()));
  const InitialRotation start = estimate_initial_rotation(context, z);
  ShapeSelectingSolver solver(context, z, start.w, start.shapes,
                              make_contrast_rule(ScoreKind::kTanh, true, z.get_row_count()),
                              LbfgsSolver::Scales::kOrthogonal);
  const Context quiet_context = context.disable_progress();
  ConvergenceMonitor comparison_monitor(quiet_context, kComparisonTolerance,
                                        kMaxComparisonStepCount);
  solver.solve(comparison_monitor);

  AdaptiveDensityModel model(context, z, whitening.weights, input.whitening.precision);
  const auto assess_solution = [&] {
    model.update_parameters(context, solver.get_weights(), kSearchCrosstalk);
    const Matrix unmixing =
        multiply_matrices(context.kernels, whitening.weights, solver.get_weights());
    return AssessedWeights{
        unmixing, assess_reliability(context, x, {whitening.center, unmixing}, model,
                                     std::sqrt(input.noise_gain) * input.whitening.precision)};
  };
  if (!(compute_mean_square(assess_solution().reliability.crosstalk) <
        kMaxCrosstalkRatio * mean_square)) {
    return std::nullopt;
  }
  monitor.restart();
  solver.solve(monitor);
  return assess_solution();
}

}  // namespace radical
