#include "solvers/refinement.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "math/decompositions.h"
#include "solvers/lbfgs.h"

namespace radical {
namespace {

// A round ends after this many steps, or when the step size has fallen by kRoundStepReduction.
// More accuracy under parameters that are about to change is wasted.
constexpr size_t kMaxStepsPerRound = 8;
constexpr double kRoundStepReduction = 10;
// New parameters can send W around a cycle of a few rounds, which also counts as convergence.
constexpr size_t kMaxCycleLength = 6;
// The factor by which a round reduces the cross-talk of a sharp density.
constexpr double kBandwidthDecay = 0.3;
// Independent sources need fewer than this many rounds. Further ones show dependence between the
// rows or the sources, under which the true errors exceed the model's, so each round scales those
// up.
constexpr double kNominalRoundCount = 6;
constexpr double kErrorGrowth = 1.4;
// With fewer rows per component, estimated densities can merge two components, which shows as an
// eigenvalue of their correlation matrix under kMinCorrelationEigenvalue.
constexpr size_t kMinSafeRowsPerComponent = 10;
constexpr double kMinCorrelationEigenvalue = 0.01;

// Whether no weight moved by much of its standard error. Near-orthogonal W' stands in for W^-1.
bool is_within_errors(const Kernels& kernels, const Matrix& from, Matrix to, const Matrix& errors) {
  // New parameters perturb every weight, and the maximum of more perturbations is larger.
  const double max_ratio = std::max(0.5, std::log2(static_cast<double>(errors.cols())) / 3);
  add_scaled(to, -1, from);
  const Matrix change = multiply_matrices(kernels, transpose_matrix(from), to);
  for (Index i = 0; i < change.size(); ++i) {
    if (errors(i) > 0 && std::abs(change(i)) > max_ratio * errors(i)) return false;
  }
  return true;
}

bool has_merged_components(const Kernels& kernels, const Matrix& w, size_t row_count) {
  if (row_count >= kMinSafeRowsPerComponent * get_column_count(w)) return false;
  const Matrix correlation = multiply_matrices(kernels, transpose_matrix(w), w);
  return compute_eigenpairs(kernels, correlation).values[w.cols() - 1] < kMinCorrelationEigenvalue;
}

}  // namespace

Matrix refine_weights(const Context& context, AdaptiveSourceModel& model, const Matrix& w,
                      const RefinementOptions& options, ConvergenceMonitor& monitor) {
  LbfgsSolver solver(
      context, model, w,
      options.is_orthogonal ? LbfgsSolver::Scales::kOrthogonal : LbfgsSolver::Scales::kUnit);
  double bandwidth = options.initial_crosstalk;
  bool keep_initial_weights = false;
  std::deque<Matrix> recent_weights;
  for (size_t round = 0; round < options.max_round_count; ++round, bandwidth *= kBandwidthDecay) {
    if (recent_weights.size() == kMaxCycleLength) recent_weights.pop_back();
    const bool is_oversmoothed = model.update_parameters(
        context, recent_weights.emplace_front(solver.get_weights()), bandwidth);
    solver.restart();
    const double round_tolerance = solver.compute_step_size() / kRoundStepReduction;
    for (size_t step = 0; step < kMaxStepsPerRound; ++step) {
      if (!monitor.record_step(solver.compute_step_size(), round_tolerance)) break;
      solver.take_step();
    }
    if (monitor.has_reached_limit()) break;
    Matrix errors = model.compute_standard_errors();
    errors *=
        std::pow(kErrorGrowth, std::max(0.0, static_cast<double>(round) - kNominalRoundCount));
    const auto is_near = [&](const Matrix& from) {
      return is_within_errors(context.kernels, from, solver.get_weights(), errors);
    };
    if (is_oversmoothed || std::none_of(recent_weights.begin(), recent_weights.end(), is_near)) {
      continue;
    }
    keep_initial_weights = round == 0 && options.initial_crosstalk == 0;
    break;
  }
  while (options.run_to_tolerance && monitor.record_step(solver.compute_step_size())) {
    solver.take_step();
  }
  keep_initial_weights =
      keep_initial_weights ||
      has_merged_components(context.kernels, solver.get_weights(), model.get_row_count());
  return keep_initial_weights ? w : solver.get_weights();
}

}  // namespace radical
