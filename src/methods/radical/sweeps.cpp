#include "methods/radical/sweeps.h"

#include <cmath>

#include "methods/radical/angle_search.h"
#include "methods/radical/ties.h"
#include "models/adaptive_density.h"
#include "solvers/refinement.h"
#include "solvers/rotation_search.h"

namespace radical {
namespace {

// Separate from the options of unmix(), whose tuning must not change the result of radical().
constexpr RefinementOptions kSweepRefinement = {3, false, 0.1};
// Well below the default angle step of 0.01 radians.
constexpr double kRefinementTolerance = 1e-3;
constexpr size_t kMaxRefinementStepCount = 100;

}  // namespace

Matrix sweep_pairs(const Context& context, const DataView& x, const AffineTransform& whitening,
                   const SweepOptions& options, NormalSource& normal_source,
                   const RotationLog& log_rotation) {
  AffineTransform transform = whitening;
  const size_t row_count = x.get_row_count();
  const size_t k = get_column_count(transform.weights);
  const size_t pair_count = options.angle_counts.size() * k * (k - 1) / 2;
  if (pair_count == 0) return transform.weights;
  if (options.uses_initial_search) {
    const WhitenedData z(context, x, transform, Precision::kSingle);
    // One sweep cannot correct a poor start, so the result of the search is refined first.
    const Context quiet = context.disable_progress();
    ConvergenceMonitor monitor(quiet, kRefinementTolerance, kMaxRefinementStepCount);
    AdaptiveDensityModel model(context, z, make_identity_matrix(k), make_zero_matrix(k, 1).col(0));
    const Matrix w =
        refine_weights(context, model, search_rotation(context, z), kSweepRefinement, monitor);
    transform.weights = multiply_matrices(context.kernels, transform.weights,
                                          orthogonalize_symmetrically(context.kernels, w));
  }

  Matrix components(static_cast<Index>(row_count), transform.weights.cols());
  apply_transform(context, x, transform, components.data());
  const auto m = static_cast<size_t>(std::sqrt(static_cast<double>(row_count)));
  if (options.augmentation.copy_count == 1) {
    break_ties(context, x, transform.weights, m, components);
  }

  AugmentedPair pair(context, row_count, m, options.augmentation, normal_source);
  AngleSearch search(context, pair, m);
  size_t completed_count = 0;
  for (size_t sweep = 0; sweep < options.angle_counts.size(); ++sweep) {
    const size_t angle_count = options.angle_counts[sweep];
    for (size_t i = 0; i < k; ++i) {
      for (size_t j = i + 1; j < k; ++j) {
        context.progress(static_cast<double>(completed_count++) / static_cast<double>(pair_count));
        pair.load_rows(get_column_data(components, i), get_column_data(components, j));
        const size_t index = search.find_optimal_angle(angle_count, options.is_exhaustive);
        const double angle = compute_grid_angle(index, angle_count);
        for (Matrix* a : {&components, &transform.weights}) {
          rotate_pair(context.kernels.doubles, get_column_data(*a, i), get_column_data(*a, j),
                      get_row_count(*a), angle);
        }
        log_rotation(sweep, i, j, angle);
      }
    }
  }
  return transform.weights;
}

}  // namespace radical
