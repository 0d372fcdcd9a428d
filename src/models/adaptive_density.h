#pragma once

#include <vector>

#include "models/fixed_density.h"
#include "models/score_estimation.h"

namespace radical {

// Independent rows, with the density of each component estimated by score matching.
class AdaptiveDensityModel : public AdaptiveSourceModel {
 public:
  // Z is the data times `whitening_weights`. Each column of the data was rounded to its element of
  // `quantization_steps`.
  AdaptiveDensityModel(const Context& context, const WhitenedData& z, Matrix whitening_weights,
                       Vector quantization_steps);

  bool update_parameters(const Context& context, const Matrix& w, double bandwidth) override;
  Derivatives compute_derivatives(const Context& context, const Matrix& w) const override;
  Matrix compute_standard_errors() const override;
  size_t get_row_count() const override { return z_.get_row_count(); }
  // The Fisher information of a component of unit variance: 1 for a Gaussian, and otherwise more.
  double get_information(size_t component) const { return estimates_[component].information; }

 private:
  const WhitenedData& z_;
  Matrix whitening_weights_;
  Vector quantization_steps_;
  WhitenedData grid_sample_;
  std::vector<ScoreEstimate> estimates_;
  FixedDensityModel current_model_;
};

}  // namespace radical
