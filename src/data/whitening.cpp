#include "data/whitening.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "data/moments.h"
#include "data/quantization.h"
#include "math/decompositions.h"
#include "runtime/errors.h"

namespace radical {
namespace {

// Squares of such values, summed over any number of rows, are within the range of a double.
constexpr double kMaxMagnitude = 1e140;
// An eigenvalue below this fraction of the largest has under 6 correct digits after one pass.
constexpr double kMinAccurateEigenvalueRatio = 1e-10;
// The fixed rank rule: rounding to 7 digits leaves correlation eigenvalues of up to 1e-13.
constexpr double kMinFixedEigenvalue = 1e-12;
// A dimension has over this multiple of the largest variance that rounding error would show.
constexpr double kRoundingVarianceMargin = 1.1;
// Rounding error is uniform, and so has its nominal variance, only at steps below this many sd.
constexpr double kMaxUniformErrorStepInSd = 0.5;
// Of a variance to that of the rows that defined the weights. Less is the error of the products.
constexpr double kMinSubspaceVariance = 1e-20;
// A truncated decomposition is faster from this size, for up to this fraction of the components.
constexpr size_t kMinTruncatedSize = 192;
constexpr size_t kMinSizePerTruncatedComponent = 12;

// Whether each column varies by more than its rounding error.
std::vector<bool> find_varying_columns(const ColumnSummaries& columns) {
  std::vector<bool> is_varying;
  for (Index j = 0; j < columns.mean.size(); ++j) {
    const double magnitude = std::max(-columns.minimum[j], columns.maximum[j]);
    const double range = columns.maximum[j] - columns.minimum[j];
    is_varying.push_back(range > 4 * std::numeric_limits<double>::epsilon() * magnitude);
    if (!(magnitude < kMaxMagnitude) || (is_varying.back() && range < 1 / kMaxMagnitude)) {
      throw ValueRangeError("The values in column " + std::to_string(j + 1) + " are too " +
                            (magnitude < 1 ? "small" : "large") +
                            " to square. Rescale them to between 1e-140 and 1e140.");
    }
  }
  return is_varying;
}

// The eigenpairs of the correlation matrix, with each column's sd, or 0 if it is constant.
struct CorrelationSpectrum {
  Spectrum spectrum;
  Vector sd;
};

Spectrum compute_gram_spectrum(const Context& context, const Matrix& factor) {
  Spectrum spectrum = compute_left_singular_pairs(context.kernels, factor);
  for (Index j = 0; j < spectrum.values.size(); ++j) spectrum.values[j] *= spectrum.values[j];
  return spectrum;
}

// The eigenpairs of the covariance of x * transform, to high relative accuracy, given those from
// one pass. A second pass in the nearly whitened coordinates resolves the small eigenvalues.
Spectrum refine_spectrum(const Context& context, const DataView& x, AffineTransform transform,
                         Spectrum spectrum) {
  const double floor = kMinAccurateEigenvalueRatio * spectrum.values[0];
  if (!(spectrum.values[spectrum.values.size() - 1] < floor)) return spectrum;
  Matrix factor = spectrum.vectors;
  for (Index j = 0; j < factor.cols(); ++j) {
    const double sd = std::sqrt(std::max(spectrum.values[j], floor));
    spectrum.vectors.col(j) *= 1 / sd;
    factor.col(j) *= sd;
  }
  transform.weights = multiply_matrices(context.kernels, transform.weights, spectrum.vectors);
  Spectrum residual =
      compute_eigenpairs(context.kernels, compute_second_moments(context, x, transform));
  // Smaller values are rounding error. Zeros would make the columns of the product exactly
  // dependent, on which Jacobi rotations converge slowly.
  const double min_value = std::numeric_limits<double>::epsilon() * residual.values[0];
  for (Index j = 0; j < factor.cols(); ++j) {
    residual.vectors.col(j) *= std::sqrt(std::max(residual.values[j], min_value));
  }
  return compute_gram_spectrum(context,
                               multiply_matrices(context.kernels, factor, residual.vectors));
}

CorrelationSpectrum decompose_tall_data(const Context& context, const DataView& x,
                                        const Vector& mean, const std::vector<bool>& is_varying) {
  Matrix moments = compute_second_moments(context, x, {mean, Matrix()});
  Vector sd(moments.cols());
  Matrix scaling = make_zero_matrix(is_varying.size(), is_varying.size());
  for (Index j = 0; j < sd.size(); ++j) {
    sd[j] = is_varying[static_cast<size_t>(j)] ? std::sqrt(moments(j, j)) : 0;
    if (sd[j] > 0) scaling(j, j) = 1 / sd[j];
  }
  for (Index j = 0; j < sd.size(); ++j) {
    for (Index i = 0; i < sd.size(); ++i) {
      moments(i, j) = sd[i] > 0 && sd[j] > 0 ? moments(i, j) / (sd[i] * sd[j]) : 0;
    }
  }
  return {
      refine_spectrum(context, x, {mean, scaling}, compute_eigenpairs(context.kernels, moments)),
      sd};
}

// With more columns than rows, the data are smaller than their correlation matrix.
CorrelationSpectrum decompose_wide_data(const Context& context, const DataView& x,
                                        const Vector& mean, const std::vector<bool>& is_varying) {
  Matrix scaled = make_zero_matrix(x.get_row_count(), x.get_column_count());
  apply_transform(context, x, {mean, Matrix()}, scaled.data());
  Vector sd(scaled.cols());
  for (Index j = 0; j < sd.size(); ++j) {
    const double norm = is_varying[static_cast<size_t>(j)] ? scaled.col(j).norm() : 0;
    scaled.col(j) *= norm > 0 ? 1 / norm : 0;
    sd[j] = norm / std::sqrt(static_cast<double>(x.get_row_count()));
  }
  return {compute_gram_spectrum(context, transpose_matrix(scaled)), sd};
}

// For each component of x * weights, the variance that rounding error could not exceed.
Vector compute_min_variances(const Matrix& weights, Vector precision, const Vector& sd,
                             size_t row_count) {
  for (Index i = 0; i < sd.size(); ++i) {
    if (!(precision[i] < kMaxUniformErrorStepInSd * sd[i])) precision[i] = 0;
  }
  // The upper edge of the Marchenko-Pastur law.
  const double edge =
      std::pow(1 + std::sqrt(static_cast<double>(sd.size()) / static_cast<double>(row_count)), 2);
  Vector variances = project_quantization_steps(precision, weights);
  for (Index j = 0; j < variances.size(); ++j) {
    variances[j] *= kRoundingVarianceMargin * edge * variances[j] / 12;
  }
  return variances;
}

// The indices of the eigenvectors that have more variance than rounding error would give them.
std::vector<Index> find_dimensions(const CorrelationSpectrum& correlation, Vector precision,
                                   size_t row_count) {
  const auto& [spectrum, sd] = correlation;
  for (Index i = 0; i < sd.size(); ++i) precision[i] = sd[i] > 0 ? precision[i] / sd[i] : 0;
  const Vector min_variances =
      compute_min_variances(spectrum.vectors, precision, Vector::Ones(sd.size()), row_count);
  std::vector<Index> dimensions;
  for (Index j = 0; j < min_variances.size(); ++j) {
    if (spectrum.values[j] >
        std::max(min_variances[j], kMinSubspaceVariance * spectrum.values[0])) {
      dimensions.push_back(j);
    }
  }
  return dimensions;
}

std::vector<Index> find_well_conditioned_dimensions(const Vector& eigenvalues) {
  const double min_eigenvalue = kMinFixedEigenvalue * std::max(1.0, eigenvalues[0] / 100);
  std::vector<Index> dimensions;
  for (Index j = 0; j < eigenvalues.size() && eigenvalues[j] > min_eigenvalue; ++j) {
    dimensions.push_back(j);
  }
  return dimensions;
}

// The rank and the whitening come from standardised columns, so that their units do not matter.
Whitening compute_complete_whitening(const Context& context, const DataView& x,
                                     const ColumnSummaries& columns,
                                     const WhiteningOptions& options) {
  const size_t p = x.get_column_count();
  const auto decompose = x.get_row_count() > p ? decompose_tall_data : decompose_wide_data;
  const CorrelationSpectrum correlation =
      decompose(context, x, columns.mean, find_varying_columns(columns));
  const auto& [spectrum, sd] = correlation;
  const Vector precision = estimate_precision(context, x, columns.mean, sd);
  const std::vector<Index> dimensions =
      options.uses_precision ? find_dimensions(correlation, precision, x.get_row_count())
                             : find_well_conditioned_dimensions(spectrum.values);

  const size_t rank = dimensions.size();
  Whitening out = {{columns.mean, make_zero_matrix(p, rank)},
                   make_zero_matrix(rank, p),
                   rank,
                   precision,
                   options};
  for (Index j = 0; j < out.loadings.rows(); ++j) {
    const Index dimension = dimensions[static_cast<size_t>(j)];
    const double root = std::sqrt(spectrum.values[dimension]);
    for (Index i = 0; i < sd.size(); ++i) {
      if (sd[i] == 0) continue;
      out.transform.weights(i, j) = spectrum.vectors(i, dimension) / (root * sd[i]);
      out.loadings(j, i) = spectrum.vectors(i, dimension) * root * sd[i];
    }
  }
  if (rank > 0 && (options.is_principal || options.component_count < rank)) {
    const Matrix rotation = find_principal_rotation(
        context.kernels, out.loadings,
        {options.component_count, options.variance_fraction, options.scaling});
    out.transform.weights = multiply_matrices(context.kernels, out.transform.weights, rotation);
    out.loadings = multiply_matrices(context.kernels, transpose_matrix(rotation), out.loadings);
  }
  return out;
}

}  // namespace

std::optional<Whitening> compute_truncated_whitening(const Context& context,
                                                     const CovarianceOperator& covariance,
                                                     const Vector& precision,
                                                     const WhiteningOptions& options,
                                                     size_t max_count) {
  const std::optional<PrincipalSubspace> subspace = find_principal_subspace(
      context, covariance, {options.component_count, options.variance_fraction, options.scaling},
      std::min(max_count, get_max_leading_count(static_cast<size_t>(precision.size()))));
  if (!subspace) return std::nullopt;
  const auto& [weights, loadings, variances] = *subspace;
  const Vector min_variances =
      compute_min_variances(weights, precision, covariance.sd, covariance.row_count);
  Index rank = 0;
  while (rank < variances.size() && min_variances[rank] < 1 &&
         variances[rank] > kMinAccurateEigenvalueRatio * variances[0]) {
    ++rank;
  }
  return {{{covariance.mean, weights.leftCols(rank)},
           loadings.topRows(rank),
           static_cast<size_t>(rank),
           precision,
           options}};
}

Whitening compute_whitening(const Context& context, const DataView& x,
                            const ColumnSummaries& columns, const WhiteningOptions& options) {
  const size_t size = std::min(x.get_row_count(), x.get_column_count());
  const bool is_complete_possible = size <= kMaxCompleteDecompositionSize;
  const size_t max_count = is_complete_possible ? size / kMinSizePerTruncatedComponent : size;
  if (size >= kMinTruncatedSize && options.component_count <= max_count) {
    const CovarianceOperator covariance =
        make_dense_covariance(context, x, columns.mean, find_varying_columns(columns));
    const std::optional<Whitening> whitening = compute_truncated_whitening(
        context, covariance, estimate_precision(context, x, columns.mean, covariance.sd), options,
        max_count);
    // The complete decomposition resolves smaller eigenvalues, and so decides a lower rank.
    if (whitening && (whitening->rank >= options.component_count || !is_complete_possible)) {
      return *whitening;
    }
  }
  if (is_complete_possible) return compute_complete_whitening(context, x, columns, options);
  throw Error("size_limit", "Data with over " + std::to_string(kMaxCompleteDecompositionSize) +
                                " rows and columns can be reduced to at most " +
                                std::to_string(get_max_leading_count(size)) + " components.");
}

std::optional<AffineTransform> whiten_subspace(const Context& context, const DataView& x,
                                               const Matrix& weights) {
  if (x.get_row_count() <= get_column_count(weights)) return std::nullopt;
  AffineTransform transform = {summarize_columns(context, x).mean, weights};
  auto [values, vectors] = refine_spectrum(
      context, x, transform,
      compute_eigenpairs(context.kernels, compute_second_moments(context, x, transform)));
  if (!(values[values.size() - 1] > kMinSubspaceVariance * std::max(values[0], 1.0))) {
    return std::nullopt;
  }
  const Matrix inverse_rotation = transpose_matrix(vectors);
  for (Index j = 0; j < values.size(); ++j) vectors.col(j) *= 1 / std::sqrt(values[j]);
  transform.weights = multiply_matrices(
      context.kernels, weights, multiply_matrices(context.kernels, vectors, inverse_rotation));
  return transform;
}

}  // namespace radical
