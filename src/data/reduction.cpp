#include "data/reduction.h"

#include <algorithm>
#include <cmath>

#include "math/decompositions.h"

namespace radical {
namespace {

// Sensors of one kind differ by less than this factor in sd, and unit prefixes by more.
constexpr double kMinUnitRatio = 100;

// log(arithmetic mean / geometric mean) of the squares from index `first`: what the likelihood of
// probabilistic PCA (Tipping and Bishop, 1999) loses by treating them as equal.
double compute_anisotropy(const Vector& sd, Index first) {
  double sum = 0;
  double log_sum = 0;
  for (Index j = first; j < sd.size(); ++j) {
    sum += std::pow(sd[j] / sd[first], 2);
    log_sum += 2 * std::log(sd[j] / sd[first]);
  }
  const auto count = static_cast<double>(sd.size() - first);
  return std::log(sum / count) - log_sum / count;
}

bool has_different_units(const Vector& sd) {
  const double max_sd = sd.maxCoeff();
  return std::any_of(sd.data(), sd.data() + sd.size(),
                     [&](double value) { return value > 0 && kMinUnitRatio * value < max_sd; });
}

// The fewest of the descending `variances` that sum to `target`, or one more than there are.
size_t count_leading_variances(const Vector& variances, double target) {
  size_t count = 0;
  for (double sum = 0; count < static_cast<size_t>(variances.size()); ++count) {
    sum += variances.data()[count];
    if (sum >= target) break;
  }
  return count + 1;
}

// `sd` describes all components, in descending order.
Index select_component_count(const Vector& sd, const ReductionOptions& options) {
  const Vector variances = sd.cwiseProduct(sd);
  const size_t count =
      options.component_count > 0
          ? options.component_count
          : count_leading_variances(variances, options.variance_fraction * variances.sum());
  return std::min(static_cast<Index>(count), sd.size());
}

void scale_rows(Matrix& a, const Vector& factors) {
  for (Index j = 0; j < a.cols(); ++j) {
    for (Index i = 0; i < a.rows(); ++i) a(i, j) *= factors[i];
  }
}

// A fraction of the variance is searched from this count, which costs little more than 1.
constexpr size_t kInitialComponentCount = 16;

std::optional<PrincipalSubspace> decompose_scaled_covariance(const Context& context,
                                                             const CovarianceOperator& covariance,
                                                             const ReductionOptions& options,
                                                             size_t max_count, bool is_scaled) {
  // Dividing by the largest sd keeps the squares of the products within range.
  const double max_sd = covariance.sd.maxCoeff();
  Vector factors = covariance.sd;
  for (Index j = 0; j < factors.size(); ++j) {
    if (factors[j] > 0) factors[j] = 1 / (is_scaled ? factors[j] : max_sd);
  }
  const auto multiply = [&](Matrix b) {
    scale_rows(b, factors);
    b = covariance.multiply(b);
    scale_rows(b, factors);
    return b;
  };
  const double target =
      options.variance_fraction * factors.cwiseProduct(covariance.sd).squaredNorm();
  const auto p = static_cast<size_t>(factors.size());
  size_t count = options.component_count > 0 ? options.component_count
                                             : std::min(kInitialComponentCount, max_count);
  if (count == 0 || count > max_count) return std::nullopt;
  Spectrum spectrum = compute_leading_eigenpairs(context, multiply, p, count);
  while (options.component_count == 0 && spectrum.values.sum() < target) {
    // No further eigenvalue exceeds the last, which gives a lower bound on the count.
    const double bound =
        static_cast<double>(count) + std::ceil((target - spectrum.values.sum()) /
                                               std::max(spectrum.values.data()[count - 1], 0.0));
    if (!(bound <= static_cast<double>(max_count))) return std::nullopt;
    count = std::min(max_count, std::max(2 * count, static_cast<size_t>(bound)));
    spectrum = compute_leading_eigenpairs(context, multiply, p, count);
  }
  if (options.component_count == 0) {
    count = std::min(count, count_leading_variances(spectrum.values, target));
  }

  const auto k = static_cast<Index>(count);
  Matrix weights = spectrum.vectors.leftCols(k);
  scale_rows(weights, factors);
  for (Index j = 0; j < k; ++j) {
    weights.col(j) *= spectrum.values[j] > 0 ? 1 / std::sqrt(spectrum.values[j]) : 0;
  }
  return {{weights, transpose_matrix(covariance.multiply(weights)), spectrum.values.head(k)}};
}

// The anisotropy of the noise that `subspace` leaves in the varying columns, with and without
// standardisation. The variances of the columns stand in for the discarded eigenvalues.
bool is_unscaled_noise_isotropic(const PrincipalSubspace& subspace, const Vector& sd) {
  // The rounding error of the fraction of a column's variance that the components explain.
  constexpr double kMinNoiseFraction = 1e-12;
  const Vector explained_sd = compute_column_norms(subspace.loadings);
  Vector scaled(sd.size());
  Vector unscaled(sd.size());
  Index first = sd.size();
  for (Index j = 0; j < sd.size(); ++j) {
    if (sd[j] == 0) continue;
    scaled[--first] =
        std::sqrt(std::max(1 - std::pow(explained_sd[j] / sd[j], 2), kMinNoiseFraction));
    unscaled[first] = scaled[first] * sd[j];
  }
  return compute_anisotropy(unscaled, first) < compute_anisotropy(scaled, first);
}

}  // namespace

Matrix find_principal_rotation(const Kernels& kernels, const Matrix& loadings,
                               const ReductionOptions& options) {
  const Vector sd = compute_column_norms(loadings);
  Matrix standardized = loadings;
  for (Index j = 0; j < sd.size(); ++j) standardized.col(j) *= sd[j] > 0 ? 1 / sd[j] : 0;
  const Vector correlation_sd = compute_column_norms(transpose_matrix(standardized));
  Matrix truncation = make_identity_matrix(get_row_count(loadings))
                          .leftCols(select_component_count(correlation_sd, options));
  if (options.scaling == Scaling::kUnitVariance) return truncation;
  const Spectrum covariance = compute_left_singular_pairs(kernels, loadings);
  const Index k = select_component_count(covariance.values, options);
  if (options.scaling == Scaling::kAuto && k < loadings.rows() && has_different_units(sd) &&
      !(compute_anisotropy(covariance.values, k) < compute_anisotropy(correlation_sd, k))) {
    return truncation;
  }
  return covariance.vectors.leftCols(k);
}

std::optional<PrincipalSubspace> find_principal_subspace(const Context& context,
                                                         const CovarianceOperator& covariance,
                                                         const ReductionOptions& options,
                                                         size_t max_count) {
  const bool is_auto = options.scaling == Scaling::kAuto && has_different_units(covariance.sd);
  std::optional<PrincipalSubspace> subspace =
      decompose_scaled_covariance(context, covariance, options, max_count,
                                  is_auto || options.scaling == Scaling::kUnitVariance);
  if (subspace && is_auto && is_unscaled_noise_isotropic(*subspace, covariance.sd)) {
    return decompose_scaled_covariance(context, covariance, options, max_count, false);
  }
  return subspace;
}

}  // namespace radical
