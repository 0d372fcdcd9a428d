#include "models/variance_regression.h"

#include <algorithm>
#include <cmath>

#include "math/decompositions.h"
#include "math/sampling.h"

namespace radical {
namespace {

// Runs of kMaxLanes coefficients: a thousand values per parameter.
constexpr size_t kMaxSampledRunCount = 512;

}  // namespace

VarianceRegression::VarianceRegression(const Kernels& kernels, const Coefficients& data)
    : kernels_(kernels),
      data_(data),
      bands_(divide_into_bands(data.get_bin_count())),
      neighborhoods_(make_neighborhoods(kernels, data, bands_)),
      margin_(get_frame_margin(data)) {
  std::vector<size_t> used_runs;
  for (size_t first = 0; first < data.get_frame_count(); first += kMaxLanes) {
    const float* mask = data.mask.data() + first;
    if (*std::max_element(mask, mask + kMaxLanes) > 0) used_runs.push_back(first);
  }
  const size_t run_count = used_runs.size() * data.get_bin_count();
  const size_t sampled_count = std::min(run_count, kMaxSampledRunCount);
  for (size_t i = 0; i < sampled_count; ++i) {
    const size_t run = get_sampled_row(i, sampled_count, run_count);
    sample_offsets_.push_back(run / used_runs.size() * data.get_frame_count() +
                              used_runs[run % used_runs.size()]);
  }
}

// The standard deviation is the geometric mean of the neighbourhoods' magnitudes.
VarianceParameters VarianceRegression::get_initial_parameters() {
  VarianceParameters parameters = {{0, 1, 0}, 0};
  std::fill_n(parameters.coefficients.rbegin(), kNeighborhoodCount, 1.0F / kNeighborhoodCount);
  return parameters;
}

void VarianceRegression::compute_features(const float* magnitudes, const std::vector<float>& means,
                                          size_t bin, float min_sd, float* bin_sums,
                                          float* features) const {
  const VarianceKernels& kernels = kernels_.variances;
  const size_t n = data_.get_frame_count();
  const float* own = magnitudes + bin * n;
  const float offset = min_sd / means[bin];

  // The rows were divided by their means, so each sums to about the number of used frames.
  const auto used_count = static_cast<float>(data_.used_frame_count);
  std::fill_n(features + n, n, used_count * (1 - offset));
  kernels.compute_log_means(features + n, own, data_.mask.data(), used_count, offset, n);

  const Neighborhood& adjacent = neighborhoods_.front();
  float adjacent_sum = -means[bin];
  for (size_t i = adjacent.first_row_offset[bin]; i < adjacent.first_row_offset[bin + 1]; ++i) {
    adjacent_sum += means[static_cast<size_t>(adjacent.row_offsets[i]) / n];
  }
  std::fill_n(features + 2 * n, n,
              std::log(std::max(adjacent_sum / (adjacent.bin_counts[bin] - 1), min_sd)));

  float* feature = features + 3 * n;
  for (const Neighborhood& neighborhood : neighborhoods_) {
    const size_t first = neighborhood.first_row_offset[bin];
    const bool is_one_frame = neighborhood.frame_offsets.size() == 1;
    kernels.sum_shifted(magnitudes, neighborhood.row_offsets.data() + first,
                        neighborhood.first_row_offset[bin + 1] - first, n,
                        is_one_frame ? feature : bin_sums);
    if (!is_one_frame) {
      kernels.sum_shifted(bin_sums, neighborhood.frame_offsets.data(),
                          neighborhood.frame_offsets.size(), n, feature);
    }
    kernels.compute_log_means(feature, own, neighborhood.frame_counts.data(),
                              neighborhood.bin_counts[bin], offset, n);
    // Neighbours in the same bin were divided by a mean that includes the coefficient. Left in,
    // that would let the regression predict white noise.
    const auto frame_count = static_cast<float>(neighborhood.frame_offsets.size());
    if (!is_one_frame) {
      const float fraction = (frame_count - 1) / (neighborhood.bin_counts[bin] * frame_count - 1);
      kernels_.floats.add_scaled(feature, -fraction, features + n, n);
    }
    feature += n;
  }
  kernels_.floats.add_scaled(features + n, std::log(means[bin]), features, n);
}

// Fisher scoring with backtracking. `sample` has a column for each feature, one of magnitudes, and
// two of work space.
void VarianceRegression::fit_parameters(float* sample, float min_sd,
                                        VarianceParameters& parameters) const {
  constexpr int kMaxIterationCount = 12;
  constexpr double kMinLossDecrease = 1e-3;  // in nats per value: about its sampling error
  constexpr float kSquareThreshold = 2.5F;   // in standard deviations; limits the pull of onsets
  constexpr double kInformation = 1.8;       // of log(sd), per value: 2 for a Gaussian
  // Of each coefficient about its initial value. Features are collinear where the variance is
  // constant, and large coefficients would then fit noise.
  constexpr double kPriorPrecision = 10;
  const VarianceKernels& kernels = kernels_.variances;
  const size_t n = sample_offsets_.size() * kMaxLanes;
  const Panel<const float> features = {sample, n, kVarianceFeatureCount};
  const float* magnitudes = sample + kVarianceFeatureCount * n;
  float* inverse_sds = sample + (kVarianceFeatureCount + 1) * n;
  float* squares = inverse_sds + n;
  for (size_t j = 1; j < kVarianceFeatureCount; ++j) {
    kernels.multiply_elements(sample, sample + j * n, n, sample + j * n);
  }
  Matrix gram = make_zero_matrix(kVarianceFeatureCount, kVarianceFeatureCount);
  kernels_.floats.add_cross(features, features, n, gram.data());
  symmetrize(gram);
  const Matrix feature_sums = gram.col(0);
  for (Index j = 0; j < gram.cols(); ++j) gram(j, j) += kPriorPrecision / kInformation;
  const Matrix inverse = invert_matrix(kernels_, gram, "Gram matrix of the variance model");
  const VarianceParameters prior = get_initial_parameters();
  VarianceParameters trial = parameters;
  parameters.loss = kInfinity;
  Matrix step = make_zero_matrix(kVarianceFeatureCount, 1);
  double length = 1 / kInformation;
  for (int iteration = 0; iteration < kMaxIterationCount; ++iteration) {
    kernels.predict_inverse_sds(features, trial.coefficients.data(), min_sd, n, inverse_sds);
    trial.loss =
        kernels.compute_clipped_squares(magnitudes, inverse_sds, kSquareThreshold, n, squares) /
        feature_sums(0);
    Matrix gradient = make_zero_matrix(kVarianceFeatureCount, 1);
    for (size_t j = 1; j < kVarianceFeatureCount; ++j) {
      const double deviation = trial.coefficients[j] - prior.coefficients[j];
      gradient.data()[j] = -kPriorPrecision * deviation;
      trial.loss += kPriorPrecision * deviation * deviation / (2 * feature_sums(0));
    }
    if (trial.loss < parameters.loss) {
      parameters = trial;
      kernels_.floats.add_cross(features, {squares, n, 1}, n, gradient.data());
      add_scaled(gradient, -1, feature_sums);
      step = multiply_matrices(kernels_, inverse, gradient);
      if (length * compute_inner_product(step, gradient) < kMinLossDecrease * feature_sums(0)) {
        break;
      }
    } else {
      length /= 2;
    }
    for (size_t j = 0; j < kVarianceFeatureCount; ++j) {
      trial.coefficients[j] =
          parameters.coefficients[j] + static_cast<float>(length * step.data()[j]);
    }
  }
}

void VarianceRegression::update(const float* w, float min_sd, VarianceParameters& parameters,
                                float* inverse_sds, Buffer<float>& buffer) const {
  const VarianceKernels& kernels = kernels_.variances;
  const size_t n = data_.get_frame_count();
  const size_t bin_count = data_.get_bin_count();
  const size_t plane_size = data_.get_plane_size();
  const size_t sample_size = sample_offsets_.size() * kMaxLanes;
  const size_t magnitudes_size = plane_size + (bands_.size() + 1) * n;
  float* magnitudes = buffer.reserve(magnitudes_size + (kVarianceFeatureCount + 1) * n +
                                     2 * margin_ + (kVarianceFeatureCount + 3) * sample_size);
  float* features = magnitudes + magnitudes_size;
  float* bin_sums = features + kVarianceFeatureCount * n + margin_;
  float* sample = bin_sums + n + margin_;
  std::fill(bin_sums - margin_, sample, 0.0F);
  std::copy(data_.mask.begin(), data_.mask.end(), features);

  kernels_.floats.multiply({data_.values.data(), plane_size, data_.component_count}, w,
                           {magnitudes, plane_size, 1}, plane_size);
  for (size_t i = 0; i < sample_offsets_.size(); ++i) {
    std::copy_n(magnitudes + sample_offsets_[i], kMaxLanes,
                sample + kVarianceFeatureCount * sample_size + i * kMaxLanes);
  }
  std::vector<float> means(bin_count);
  std::vector<std::ptrdiff_t> row_offsets(bin_count);
  for (size_t bin = 0; bin < bin_count; ++bin) {
    means[bin] = kernels.normalize_magnitudes(magnitudes + bin * n, n,
                                              static_cast<float>(data_.used_frame_count), min_sd);
    row_offsets[bin] = static_cast<std::ptrdiff_t>(bin * n);
  }
  float* band_sums = magnitudes + plane_size;
  for (size_t band = 0; band < bands_.size(); ++band) {
    kernels.sum_shifted(magnitudes + bands_[band].begin * n, row_offsets.data(),
                        bands_[band].end - bands_[band].begin, n, band_sums + band * n);
  }
  kernels.sum_shifted(band_sums, row_offsets.data(), bands_.size(), n,
                      band_sums + bands_.size() * n);

  for (size_t bin = 0, run = 0; bin < bin_count; ++bin) {
    const auto is_in_bin = [&] {
      return run < sample_offsets_.size() && sample_offsets_[run] < (bin + 1) * n;
    };
    if (inverse_sds == nullptr && !is_in_bin()) continue;
    compute_features(magnitudes, means, bin, min_sd, bin_sums, features);
    if (inverse_sds != nullptr) {
      kernels.predict_inverse_sds({features, n, kVarianceFeatureCount},
                                  parameters.coefficients.data(), min_sd, n, inverse_sds + bin * n);
    }
    for (; is_in_bin(); ++run) {
      for (size_t j = 0; j < kVarianceFeatureCount; ++j) {
        std::copy_n(features + j * n + (sample_offsets_[run] - bin * n), kMaxLanes,
                    sample + j * sample_size + run * kMaxLanes);
      }
    }
  }
  fit_parameters(sample, min_sd, parameters);
}

}  // namespace radical
