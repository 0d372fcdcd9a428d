#include "methods/infomax.h"

#include <algorithm>

#include "solvers/fixed_point.h"
#include "solvers/shape_selection.h"

namespace radical {
namespace {

// tanh(u) and u - tanh(u) both put a Gaussian component near this standard deviation.
constexpr double kInitialSd = 1.5;
// The z-scores from which tails contradict `distribution`. The initial rotation maximises them, so
// its limit is higher.
constexpr double kMinInitialMismatch = 4;
constexpr double kMinFinalMismatch = 3;
// The scales of a user's start are solved to this fraction of the tolerance, so that a converged
// fit needs no step.
constexpr double kStartScaleToleranceRatio = 0.1;

Score make_infomax_score(SourceShape shape) {
  Score score = make_shape_score(shape);
  if (shape != SourceShape::kSuper) score.coefficients.linear = 1;
  return score;
}

size_t count_mismatches(const std::vector<ScoreSums>& means, size_t row_count,
                        SourceDistribution distribution, double min_z_score) {
  if (distribution == SourceDistribution::kAuto) return 0;
  const double sign = distribution == SourceDistribution::kSub ? 1 : -1;
  return static_cast<size_t>(std::count_if(means.begin(), means.end(), [&](const ScoreSums& mean) {
    return sign * compute_shape_statistics(mean).tails.compute_z_score(row_count) > min_z_score;
  }));
}

}  // namespace

InfoMaxFit fit_infomax(const Context& context, const FitInput& input,
                       SourceDistribution distribution, ConvergenceMonitor& monitor) {
  const AffineTransform whitening = compute_fit_whitening(context, input);
  const WhitenedData z = whiten_for_search(context, input.filtered, whitening,
                                           select_precision(monitor.get_tolerance()));
  const size_t n = z.get_row_count();
  InitialRotation start =
      input.start
          ? InitialRotation{convert_to_whitened_weights(context, input, whitening, *input.start),
                            std::vector<SourceShape>(z.get_column_count())}
          : estimate_initial_rotation(context, z);
  start.w *= kInitialSd;
  const bool is_auto = distribution == SourceDistribution::kAuto;
  if (!is_auto) {
    std::fill(start.shapes.begin(), start.shapes.end(),
              distribution == SourceDistribution::kSub ? SourceShape::kSub : SourceShape::kSuper);
  }
  const auto select_shape = [=](const ScoreSums& means, SourceShape current) {
    return is_auto ? classify_shape(compute_shape_statistics(means), n) : current;
  };
  ShapeSelectingSolver solver(context, z, start.w, start.shapes, {select_shape, make_infomax_score},
                              LbfgsSolver::Scales::kFree,
                              input.start ? kStartScaleToleranceRatio * monitor.get_tolerance()
                                          : ShapeSelectingSolver::kCoarseScaleTolerance);
  // A mismatched score function makes the components nearly Gaussian, so test `distribution` at the
  // initial weights as well as at the final ones.
  const size_t initial_count =
      count_mismatches(solver.get_means(), n, distribution, kMinInitialMismatch);
  solver.solve(monitor);
  const size_t final_count =
      count_mismatches(solver.get_means(), n, distribution, kMinFinalMismatch);
  return {multiply_matrices(context.kernels, whitening.weights, solver.get_weights()),
          solver.get_shapes(), std::max(initial_count, final_count)};
}

}  // namespace radical
