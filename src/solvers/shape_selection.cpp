#include "solvers/shape_selection.h"

#include <algorithm>
#include <utility>

namespace radical {
namespace {

// A change of shape costs a pass and the L-BFGS memory, so it is considered at this interval.
constexpr size_t kStepsPerShapeUpdate = 10;
// A nearly Gaussian component could change its shape indefinitely, and any shape suits it.
constexpr size_t kMaxShapeChangeCount = 4;
// Newton's method needs about 5, or 15 for the heaviest tails.
constexpr size_t kMaxScaleStepCount = 20;

}  // namespace

double compute_stability(const ScoreSums& means) {
  return means.slope * means.square - means.product;
}

ShapeRule make_contrast_rule(ScoreKind contrast, bool detect_skewness, size_t row_count) {
  const auto select_shape = [=](const ScoreSums& means, SourceShape current) {
    if (detect_skewness) return classify_shape(compute_shape_statistics(means), row_count);
    if (compute_stability(means) >= 0) return current;
    return current == SourceShape::kSuper ? SourceShape::kSub : SourceShape::kSuper;
  };
  const auto make_score = [=](SourceShape shape) {
    Score score = make_shape_score(shape);
    score.kind = contrast;
    // The cube is convex where the other functions are concave.
    if (contrast == ScoreKind::kCube) score.coefficients.odd *= -1;
    return score;
  };
  return {select_shape, make_score};
}

ShapeSelectingSolver::ShapeSelectingSolver(const Context& context, const WhitenedData& z,
                                           const Matrix& w, std::vector<SourceShape> shapes,
                                           ShapeRule rule, LbfgsSolver::Scales scales,
                                           double scale_tolerance)
    : rule_(std::move(rule)),
      has_free_scales_(scales == LbfgsSolver::Scales::kFree),
      shapes_(std::move(shapes)),
      change_counts_(shapes_.size()),
      model_(z),
      solver_(context, model_, w, scales) {
  apply_shapes(scale_tolerance);
  if (update_shapes()) apply_shapes(scale_tolerance);
}

bool ShapeSelectingSolver::update_shapes() {
  bool has_changed = false;
  for (size_t j = 0; j < shapes_.size(); ++j) {
    const SourceShape shape = rule_.select_shape(get_means()[j], shapes_[j]);
    if (shape == shapes_[j] || change_counts_[j] == kMaxShapeChangeCount) continue;
    shapes_[j] = shape;
    ++change_counts_[j];
    has_changed = true;
  }
  return has_changed;
}

void ShapeSelectingSolver::apply_shapes(double scale_tolerance) {
  std::vector<Score> scores(shapes_.size());
  std::transform(shapes_.begin(), shapes_.end(), scores.begin(), rule_.make_score);
  model_.set_scores(std::move(scores));
  solver_.restart();
  for (size_t step = 0; has_free_scales_ && step < kMaxScaleStepCount; ++step) {
    if (solver_.get_gradient().diagonal().cwiseAbs().maxCoeff() <= scale_tolerance) break;
    solver_.update_scales();
  }
}

void ShapeSelectingSolver::solve(ConvergenceMonitor& monitor) {
  for (bool is_running = true; is_running;) {
    is_running = monitor.record_step(
        std::max(solver_.compute_step_size(), get_max_magnitude(solver_.get_gradient())));
    if (is_running) solver_.take_step();
    if (is_running && monitor.get_step_count() % kStepsPerShapeUpdate != 0) continue;
    if (!update_shapes()) continue;
    apply_shapes(kCoarseScaleTolerance);
    is_running = true;
  }
}

}  // namespace radical
