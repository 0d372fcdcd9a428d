#include "methods/joint_methods.h"

#include <algorithm>

#include "data/matrix_statistics.h"
#include "solvers/joint_diagonalization.h"

namespace radical {
namespace {

// The whitening whose components are nearest to those of input.start, if there is one.
AffineTransform compute_start_whitening(const Context& context, const FitInput& input) {
  AffineTransform whitening = compute_fit_whitening(context, input);
  if (input.start) {
    const Matrix rotation = orthogonalize_symmetrically(
        context.kernels, convert_to_whitened_weights(context, input, whitening, *input.start));
    whitening.weights = multiply_matrices(context.kernels, whitening.weights, rotation);
  }
  return whitening;
}

}  // namespace

Matrix fit_sobi(const Context& context, const FitInput& input, std::vector<size_t>& lags,
                ConvergenceMonitor& monitor) {
  const DataView x = input.filtered.assume_ordered();
  const auto is_too_long = [&](size_t lag) { return count_lagged_pairs(x, lag) == 0; };
  lags.erase(std::remove_if(lags.begin(), lags.end(), is_too_long), lags.end());
  const AffineTransform whitening = compute_start_whitening(context, input);
  const Matrix rotation = diagonalize_jointly(
      context, compute_lagged_covariances(context, x, whitening, lags), monitor);
  return multiply_matrices(context.kernels, whitening.weights, rotation);
}

Matrix fit_jade(const Context& context, const FitInput& input, ConvergenceMonitor& monitor) {
  const AffineTransform whitening = compute_start_whitening(context, input);
  const Matrix rotation = diagonalize_jointly(
      context, compute_cumulant_matrices(context, input.filtered, whitening), monitor);
  return multiply_matrices(context.kernels, whitening.weights, rotation);
}

}  // namespace radical
