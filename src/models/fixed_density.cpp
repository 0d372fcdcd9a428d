#include "models/fixed_density.h"

namespace radical {

Derivatives FixedDensityModel::compute_derivatives(const Context& context, const Matrix& w) const {
  const ScoreMoments moments = z_.compute_score_moments(context, w, scores_);
  const Index k = w.cols();
  Derivatives out = {multiply_transposed(context.kernels, w, moments.cross), Matrix(k, k),
                     Vector(k)};
  for (Index j = 0; j < k; ++j) out.variances[j] = moments.means[static_cast<size_t>(j)].square;
  for (Index j = 0; j < k; ++j) {
    const ScoreSums& means = moments.means[static_cast<size_t>(j)];
    for (Index i = 0; i < k; ++i) out.curvature(i, j) = means.slope * out.variances[i];
    out.curvature(j, j) = means.slope_square;
    out.gradient(j, j) -= 1;
  }
  last_means_ = moments.means;
  return out;
}

}  // namespace radical
