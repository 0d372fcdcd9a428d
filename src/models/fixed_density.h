#pragma once

#include <utility>
#include <vector>

#include "data/whitened_data.h"
#include "models/source_model.h"

namespace radical {

// Independent rows, with a given score function for each component.
class FixedDensityModel : public SourceModel {
 public:
  explicit FixedDensityModel(const WhitenedData& z) : z_(z) {}

  // The tables of the scores must outlive their use.
  void set_scores(std::vector<Score> scores) { scores_ = std::move(scores); }
  Derivatives compute_derivatives(const Context& context, const Matrix& w) const override;
  // For each component, from the latest call of compute_derivatives().
  const std::vector<ScoreSums>& get_last_means() const { return last_means_; }

 private:
  const WhitenedData& z_;
  std::vector<Score> scores_;
  mutable std::vector<ScoreSums> last_means_;
};

}  // namespace radical
