#include "methods/fastica.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solvers/deflation.h"
#include "solvers/fixed_point.h"
#include "solvers/shape_selection.h"

namespace radical {
namespace {

// Without a user's start, the least Gaussian components go first, as their errors are smallest.
void fit_by_deflation(const Context& context, const WhitenedData& z, const ShapeRule& rule,
                      bool has_start, InitialRotation& fit, ConvergenceMonitor& monitor) {
  std::vector<Score> scores;
  for (const SourceShape shape : fit.shapes) scores.push_back(rule.make_score(shape));
  const std::vector<ScoreSums> means = z.compute_score_moments(context, fit.w, scores).means;
  std::vector<std::pair<double, Index>> ranking;
  for (size_t j = 0; j < scores.size(); ++j) {
    fit.shapes[j] = rule.select_shape(means[j], fit.shapes[j]);
    scores[j] = rule.make_score(fit.shapes[j]);
    ranking.emplace_back(-std::abs(compute_stability(means[j])), static_cast<Index>(j));
  }
  std::vector<Index> order;
  if (has_start) {
    order = find_deflation_order(context, z, fit.w, scores, monitor.get_tolerance());
  } else {
    std::sort(ranking.begin(), ranking.end());
    for (const auto& entry : ranking) order.push_back(entry.second);
  }
  fit.w = solve_by_deflation(context, z, fit.w, scores, order, monitor);
}

}  // namespace

FastIcaFit fit_fastica(const Context& context, const FitInput& input, const FastIcaOptions& options,
                       ConvergenceMonitor& monitor) {
  const AffineTransform whitening = compute_fit_whitening(context, input);
  const WhitenedData z = whiten_for_search(context, input.filtered, whitening,
                                           select_precision(monitor.get_tolerance()));
  InitialRotation fit =
      input.start
          ? InitialRotation{convert_to_whitened_weights(context, input, whitening, *input.start),
                            std::vector<SourceShape>(z.get_column_count())}
          : estimate_initial_rotation(context, z);
  for (SourceShape& shape : fit.shapes) {
    if (is_skewed(shape) && !options.detect_skewness) shape = SourceShape::kSuper;
  }
  const ShapeRule rule =
      make_contrast_rule(options.contrast, options.detect_skewness, z.get_row_count());
  if (options.deflation) {
    fit_by_deflation(context, z, rule, input.start.has_value(), fit, monitor);
  } else {
    ShapeSelectingSolver solver(context, z, fit.w, fit.shapes, rule,
                                LbfgsSolver::Scales::kOrthogonal);
    solver.solve(monitor);
    fit = {solver.get_weights(), solver.get_shapes()};
  }
  return {multiply_matrices(context.kernels, whitening.weights, fit.w), fit.shapes};
}

}  // namespace radical
