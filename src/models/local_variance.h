#pragma once

#include <vector>

#include "data/whitened_data.h"
#include "models/noise_regression.h"
#include "models/source_model.h"
#include "models/variance_regression.h"

namespace radical {

// Transform coefficients are independent given their variances, which are predicted from their
// neighbours in time or space and in frequency (after Pham and Cardoso, 2001). Sensor noise adds a
// covariance to each band.
class LocalVarianceModel : public SourceModel {
 public:
  // No coefficient of component j gets a standard deviation under `min_sds[j]`.
  LocalVarianceModel(const Kernels& kernels, Coefficients data, Vector min_sds,
                     Precision precision);
  LocalVarianceModel(const LocalVarianceModel&) = delete;
  LocalVarianceModel& operator=(const LocalVarianceModel&) = delete;

  void set_min_sds(const Vector& min_sds) { min_sds_ = min_sds; }
  // Fits the variances of the components as given. Returns the negative log-likelihood per value,
  // which is comparable between transforms.
  double initialize_parameters(const Context& context);
  // Refits the variances and the noise to the components Z W.
  const NoiseFit& update_parameters(const Context& context, const Matrix& w,
                                    bool is_noise_optional);
  Derivatives compute_derivatives(const Context& context, const Matrix& w) const override;

 private:
  double fit_variances(const Context& context, const Matrix& w, float* inverse_sds);
  void compute_band_sums(const Context& context, const Matrix& w);
  template <typename T>
  Matrix compute_score_products(const Context& context, const Matrix& w) const;
  // Calls visit(offset, count) for each tile of a band within a plane.
  template <typename Visit>
  void for_each_band_tile(size_t band, const Visit& visit) const;

  Coefficients data_;
  VarianceRegression regression_;
  Vector min_sds_;
  Precision precision_;
  size_t tile_height_;
  std::vector<VarianceParameters> parameters_;
  Buffer<float> inverse_sds_;  // a plane for each component

  // At the W of the last update.
  Matrix weights_;
  std::vector<BandSums> band_sums_;
  NoiseFit noise_;
  Matrix inverse_weights_;
};

}  // namespace radical
