#include "models/local_variance.h"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "math/decompositions.h"

namespace radical {
namespace {

template <typename T>
std::vector<T> convert_weights(const Matrix& w) {
  std::vector<T> out(static_cast<size_t>(w.size()));
  for (size_t i = 0; i < out.size(); ++i) out[i] = static_cast<T>(w.data()[i]);
  return out;
}

// A multiple of the strip of the product kernel, such that a few panels fit in the L1 or L2 cache.
size_t choose_tile_height(size_t component_count) {
  constexpr size_t kStripHeight = 3 * kMaxLanes;
  constexpr size_t kPanelSize = 2048;
  constexpr size_t kMinStripCount = 5;  // amortises the sums over lanes
  return kStripHeight * std::max(kMinStripCount, kPanelSize / kStripHeight / component_count);
}

}  // namespace

LocalVarianceModel::LocalVarianceModel(const Kernels& kernels, Coefficients data, Vector min_sds,
                                       Precision precision)
    : data_(std::move(data)),
      regression_(kernels, data_),
      min_sds_(std::move(min_sds)),
      precision_(precision),
      tile_height_(choose_tile_height(data_.component_count)),
      parameters_(data_.component_count, VarianceRegression::get_initial_parameters()) {}

double LocalVarianceModel::fit_variances(const Context& context, const Matrix& w,
                                         float* inverse_sds) {
  const size_t k = data_.component_count;
  const std::vector<float> weights = convert_weights<float>(w);
  std::vector<Buffer<float>> buffers(context.thread_pool.get_thread_count());
  context.thread_pool.run(k, [&](size_t j, size_t thread_index) {
    regression_.update(weights.data() + j * k, static_cast<float>(min_sds_.data()[j]),
                       parameters_[j],
                       inverse_sds == nullptr ? nullptr : inverse_sds + j * data_.get_plane_size(),
                       buffers[thread_index]);
  });
  double loss = 0;
  for (const VarianceParameters& parameters : parameters_) loss += parameters.loss;
  return loss / static_cast<double>(k);
}

double LocalVarianceModel::initialize_parameters(const Context& context) {
  return fit_variances(context, make_identity_matrix(data_.component_count), nullptr);
}

template <typename Visit>
void LocalVarianceModel::for_each_band_tile(size_t band, const Visit& visit) const {
  const RowRange bins = regression_.get_bands()[band];
  const size_t end = bins.end * data_.get_frame_count();
  for (size_t offset = bins.begin * data_.get_frame_count(); offset < end; offset += tile_height_) {
    visit(offset, std::min(tile_height_, end - offset));
  }
}

void LocalVarianceModel::compute_band_sums(const Context& context, const Matrix& w) {
  const size_t k = data_.component_count;
  const size_t height = tile_height_;
  const size_t plane_size = data_.get_plane_size();
  const DenseKernels<float>& dense = context.kernels.floats;
  const std::vector<float> weights = convert_weights<float>(w);
  const std::vector<float> ones(height, 1);
  const Matrix zero = make_zero_matrix(k, k);
  band_sums_.assign(regression_.get_bands().size(),
                    {0, zero, zero, zero, zero, make_zero_matrix(1, k)});
  std::vector<Buffer<float>> buffers(context.thread_pool.get_thread_count());
  context.thread_pool.run(band_sums_.size(), [&](size_t task, size_t thread_index) {
    const size_t band = band_sums_.size() - 1 - task;  // the widest first
    BandSums& sums = band_sums_[band];
    const RowRange bins = regression_.get_bands()[band];
    sums.count = static_cast<double>((bins.end - bins.begin) * data_.used_frame_count);
    float* y = buffers[thread_index].reserve(3 * height * k);
    float* scores = y + height * k;
    float* slopes = scores + height * k;
    for_each_band_tile(band, [&](size_t offset, size_t count) {
      dense.multiply({data_.values.data() + offset, plane_size, k}, weights.data(), {y, count, k},
                     count);
      for (size_t j = 0; j < k; ++j) {
        context.kernels.variances.apply_float_score(
            y + j * count, inverse_sds_.data() + j * plane_size + offset, kHuberThreshold, count,
            scores + j * count, slopes + j * count);
      }
      const auto add_products = [&](const float* a, const float* b, Matrix& out) {
        dense.add_cross({a, count, get_row_count(out)}, {b, count, k}, count, out.data());
      };
      add_products(y, scores, sums.products);
      add_products(scores, scores, sums.score_products);
      add_products(slopes, slopes, sums.slope_products);
      add_products(ones.data(), slopes, sums.slopes);
      context.kernels.variances.multiply_elements(y, y, count * k, y);
      add_products(y, slopes, sums.curvature);
    });
  });
}

const NoiseFit& LocalVarianceModel::update_parameters(const Context& context, const Matrix& w,
                                                      bool is_noise_optional) {
  fit_variances(context, w, inverse_sds_.reserve(data_.component_count * data_.get_plane_size()));
  compute_band_sums(context, w);
  weights_ = w;
  inverse_weights_ = invert_matrix(context.kernels, w, "unmixing matrix");
  noise_ = fit_noise_regression(band_sums_, is_noise_optional);
  band_sums_.resize(noise_.covariances.size());
  return noise_;
}

// Y' psi(Y).
template <typename T>
Matrix LocalVarianceModel::compute_score_products(const Context& context, const Matrix& w) const {
  const size_t k = data_.component_count;
  const size_t plane_size = data_.get_plane_size();
  const DenseKernels<T>& dense = context.get_dense_kernels<T>();
  const std::vector<T> weights = convert_weights<T>(w);
  std::vector<Matrix> parts(band_sums_.size(), make_zero_matrix(k, k));
  std::vector<Buffer<T>> buffers(context.thread_pool.get_thread_count());
  context.thread_pool.run(parts.size(), [&](size_t task, size_t thread_index) {
    T* y = buffers[thread_index].reserve(2 * tile_height_ * k);
    T* scores = y + tile_height_ * k;
    for_each_band_tile(parts.size() - 1 - task, [&](size_t offset, size_t count) {
      const float* z = data_.values.data() + offset;
      const auto apply_score = [&] {
        if constexpr (std::is_same_v<T, float>) {
          dense.multiply({z, plane_size, k}, weights.data(), {y, count, k}, count);
          return context.kernels.variances.apply_float_score;
        } else {
          for (size_t j = 0; j < k; ++j) {
            context.kernels.floats.widen(z + j * plane_size, count, scores + j * count);
          }
          dense.multiply({scores, count, k}, weights.data(), {y, count, k}, count);
          return context.kernels.variances.apply_double_score;
        }
      }();
      for (size_t j = 0; j < k; ++j) {
        apply_score(y + j * count, inverse_sds_.data() + j * plane_size + offset, kHuberThreshold,
                    count, scores + j * count, nullptr);
      }
      dense.add_cross({y, count, k}, {scores, count, k}, count, parts[task].data());
    });
  });
  Matrix total = make_zero_matrix(k, k);
  for (const Matrix& part : parts) add_scaled(total, 1, part);
  return total;
}

Derivatives LocalVarianceModel::compute_derivatives(const Context& context, const Matrix& w) const {
  const size_t k = data_.component_count;
  const Kernels& kernels = context.kernels;
  Derivatives out = {make_zero_matrix(k, k), make_zero_matrix(k, k), Vector::Ones(w.cols())};
  Matrix& products = out.gradient;
  for (const BandSums& band : band_sums_) {
    add_scaled(products, 1, band.products);
    add_scaled(out.curvature, 1, band.curvature);
  }
  // The last update's pass serves its own W, which a solver may have normalised again.
  constexpr double kRoundingError = 1e-15;
  Matrix change = w;
  add_scaled(change, -1, weights_);
  if (get_max_magnitude(change) > kRoundingError) {
    products = precision_ == Precision::kSingle ? compute_score_products<float>(context, w)
                                                : compute_score_products<double>(context, w);
  }

  // By Stein's lemma, noise adds its covariance times mean(psi_j') to mean(y_i psi_j).
  const Matrix relative = multiply_matrices(kernels, inverse_weights_, w);
  Matrix noise = make_zero_matrix(k, k);
  for (size_t band = 0; band < band_sums_.size(); ++band) {
    const Matrix part = multiply_matrices(kernels, noise_.covariances[band], relative);
    for (Index j = 0; j < w.cols(); ++j) noise.col(j) += band_sums_[band].slopes(j) * part.col(j);
  }
  add_scaled(products, -1, multiply_transposed(kernels, relative, noise));

  // Scaling each score to mean(y_j psi_j) = 1 makes the model fit any scale of its component.
  for (Index j = 0; j < w.cols(); ++j) {
    const double scale = 1 / products(j, j);
    products.col(j) *= scale;
    out.curvature.col(j) *= scale;
    products(j, j) = 0;
  }
  return out;
}

}  // namespace radical
