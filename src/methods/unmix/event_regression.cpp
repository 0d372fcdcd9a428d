#include "methods/unmix/event_regression.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "math/sampling.h"

namespace radical {
namespace {

// The largest 16 values of a Cauchy sample of any size hold about 98% of its variance.
constexpr size_t kMaxEventCount = 16;
constexpr size_t kMinRowsPerEvent = 10;
// With this fraction, a regression on the events alone is nearly as precise as one on all rows.
constexpr double kMinEventVariance = 0.75;
// Beyond this fraction, one row makes an error look over 3 times smaller than it is on the others.
constexpr double kMaxSingleRowVariance = 0.9;

size_t choose_event_count(double row_count) {
  return std::min(kMaxEventCount, static_cast<size_t>(row_count) / kMinRowsPerEvent);
}

struct SparseComponent {
  Index index;
  const float* values;
  double median;
  double scale;  // the median absolute deviation
  RowIndices event_rows;

  double get_deviation(size_t row) const { return values[row] - median; }
};

SparseComponent describe_component(const PairStatistics& statistics, size_t j) {
  // Enough for a median within a tenth of the scale.
  constexpr size_t kSampleSize = 256;
  // In sd. It exceeds the rounding error of the events in single precision.
  constexpr double kMinScale = 1e-4;
  const auto n = static_cast<size_t>(statistics.row_count);
  SparseComponent out = {static_cast<Index>(j), statistics.components.data() + j * n, 0, 0, {}};
  std::vector<double> sample =
      draw_stratified_sample(n, kSampleSize, [&](size_t row) { return out.values[row]; });
  out.median = select_quantile(sample, 0.5);
  for (double& value : sample) value = std::abs(value - out.median);
  out.scale = std::max(select_quantile(sample, 0.5), kMinScale);

  RowIndices rows(n);
  std::iota(rows.begin(), rows.end(), 0U);
  const auto end = rows.begin() + static_cast<Index>(choose_event_count(statistics.row_count));
  std::partial_sort(rows.begin(), end, rows.end(), [&](size_t a, size_t b) {
    return std::abs(out.get_deviation(a)) > std::abs(out.get_deviation(b));
  });
  out.event_rows.assign(rows.begin(), end);
  return out;
}

double sum_event_squares(const SparseComponent& component) {
  double sum = 0;
  for (const size_t row : component.event_rows) sum += std::pow(component.get_deviation(row), 2);
  return sum;
}

// The posterior mean magnitude of the slope of `target` on `source`, under Cauchy errors. The
// likelihood has a peak near the slope through each event, whose mass is its height times its
// width. The peak of the largest event, where a fit ends, is high but narrow.
double regress_on_events(const SparseComponent& source, const SparseComponent& target) {
  double total_mass = 0;
  double magnitude_sum = 0;
  for (const size_t candidate : source.event_rows) {
    const double slope = target.get_deviation(candidate) / source.get_deviation(candidate);
    if (!std::isfinite(slope)) continue;
    double likelihood = 1;
    double curvature = 0;
    for (const size_t row : source.event_rows) {
      const double value = source.get_deviation(row);
      const double residual = (target.get_deviation(row) - slope * value) / target.scale;
      const double weight = 1 / (1 + residual * residual);
      likelihood *= weight;
      curvature += weight * value * value;
    }
    const double mass = likelihood / std::sqrt(curvature);
    total_mass += mass;
    magnitude_sum += mass * std::abs(slope);
  }
  return total_mass > 0 ? magnitude_sum / total_mass : 1;
}

// `fit_error` is the standard error of the fit.
double measure_error(const SparseComponent& source, const SparseComponent& target,
                     double fit_error) {
  // A Cauchy density has the Fisher information 1 / (2 scale^2).
  const double slope_error = target.scale * std::sqrt(2 / sum_event_squares(source));
  const double slope = regress_on_events(source, target);
  if (slope_error < fit_error) return std::max(slope, slope_error);
  // The fit is more precise, as where a density has a sharp edge, so a small slope is noise.
  return std::hypot(shrink_to_zero(slope, slope_error * slope_error / fit_error), fit_error);
}

}  // namespace

// exp(-y^2 / 2) >= 1 - y^2 / 2 on the rows that are not events.
bool is_possibly_sparse(const SmoothScore& score, double row_count) {
  const double fraction = 1 - static_cast<double>(choose_event_count(row_count)) / row_count;
  return score.weights.bell_mean > fraction - (1 - kMinEventVariance) / 2;
}

void correct_sparse_errors(const PairStatistics& statistics, Matrix& errors) {
  std::vector<SparseComponent> components;
  for (size_t j = 0; j < statistics.scores.size(); ++j) {
    if (!is_possibly_sparse(statistics.scores[j], statistics.row_count)) continue;
    SparseComponent component = describe_component(statistics, j);
    if (sum_event_squares(component) > kMinEventVariance * statistics.row_count) {
      components.push_back(std::move(component));
    }
  }
  for (const SparseComponent& component : components) {
    // A single row may be an outlier, so the errors are relative to the variance of the others.
    const double fraction =
        std::pow(component.values[component.event_rows[0]], 2) / statistics.row_count;
    if (fraction > kMaxSingleRowVariance) {
      errors.col(component.index) *=
          1 / std::sqrt(std::max(1 - fraction, 1 / statistics.row_count));
    }
  }
  for (SparseComponent source : components) {
    // A row in which another component is larger is an event of that one.
    RowIndices& rows = source.event_rows;
    const auto is_foreign_event = [&](size_t row) {
      return std::any_of(components.begin(), components.end(), [&](const SparseComponent& other) {
        return std::abs(other.get_deviation(row)) > std::abs(source.get_deviation(row));
      });
    };
    rows.erase(std::remove_if(rows.begin() + 1, rows.end(), is_foreign_event), rows.end());
    for (const SparseComponent& target : components) {
      if (target.index == source.index) continue;
      double& error = errors(source.index, target.index);
      error = measure_error(source, target, error);
    }
  }
}

}  // namespace radical
