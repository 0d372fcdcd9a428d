#pragma once

#include <vector>

#include "math/histogram.h"

namespace radical {

// The score psi = -p'/p of a sample's density, as a table.
struct ScoreEstimate {
  LogGrid grid;
  std::vector<ScoreLine> lines;
  // mean(psi') var(y), corrected for overfitting: 1 for a Gaussian and more for any other density.
  double information;
  // mean(|y - median|) / sd(y): 0.8 for a Gaussian, and near 0 if a few rows hold the variance.
  double mean_deviation;

  Score get_score() const { return {ScoreKind::kTable, grid, lines.data()}; }
};

// Averages fits with few and with many basis functions, weighted by an information criterion.
// Detail finer than `bandwidth`, in the units of the sample, is ignored.
ScoreEstimate estimate_score(const Kernels& kernels, const Histogram& sample, double bandwidth);

}  // namespace radical
