// Fits components whose score functions depend on their shapes, which depend on the fit.
#pragma once

#include <functional>
#include <vector>

#include "models/fixed_density.h"
#include "models/source_shape.h"
#include "solvers/convergence_monitor.h"
#include "solvers/lbfgs.h"

namespace radical {

struct ShapeRule {
  // The shape for a component with these means under the score of shape `current`.
  std::function<SourceShape(const ScoreSums& means, SourceShape current)> select_shape;
  std::function<Score(SourceShape shape)> make_score;
};

// Positive if the component is stable under its current score.
double compute_stability(const ScoreSums& means);

// FastICA's symmetric fixed points are stationary points of a sum of contrasts, each with the sign
// that makes its component stable (Ablin, Cardoso and Gramfort, 2018).
ShapeRule make_contrast_rule(ScoreKind contrast, bool detect_skewness, size_t row_count);

// Alternates L-BFGS steps with the selection of each component's shape.
class ShapeSelectingSolver {
 public:
  // Evaluates w, and corrects `shapes` for it. With free scales, also solves for the scales until
  // the diagonal of the gradient is within `scale_tolerance`.
  ShapeSelectingSolver(const Context& context, const WhitenedData& z, const Matrix& w,
                       std::vector<SourceShape> shapes, ShapeRule rule, LbfgsSolver::Scales scales,
                       double scale_tolerance = kCoarseScaleTolerance);

  // Ends when the step and the gradient are within the tolerance and no shape changes.
  void solve(ConvergenceMonitor& monitor);

  const Matrix& get_weights() const { return solver_.get_weights(); }
  const std::vector<SourceShape>& get_shapes() const { return shapes_; }
  const std::vector<ScoreSums>& get_means() const { return model_.get_last_means(); }

  // Within this, the joint steps correct the scales at no extra cost.
  static constexpr double kCoarseScaleTolerance = 0.2;

 private:
  bool update_shapes();
  void apply_shapes(double scale_tolerance);

  ShapeRule rule_;
  bool has_free_scales_;
  std::vector<SourceShape> shapes_;
  std::vector<size_t> change_counts_;
  FixedDensityModel model_;
  LbfgsSolver solver_;
};

}  // namespace radical
