#include "solvers/fixed_point.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace radical {
namespace {

// Mixtures of many sources are all nearly Gaussian. About k^2 rows are needed to leave that
// plateau, and more do not save steps.
constexpr size_t kSampleRowsPerPair = 4;
constexpr size_t kMinInitialSampleSize = 3000;
// A broad tanh is close to the third and fourth cumulants, the last to vanish in a mixture. A
// narrow one also detects sources in which those are 0.
constexpr double kBroadScale = 0.4;
constexpr double kNarrowScale = 1;
// Cumulants that show a source at all do so within about this many steps.
constexpr size_t kMaxBroadStepCount = 15;
// The narrow stages take at most this many steps, plus one per component.
constexpr size_t kBaseNarrowStepCount = 20;
// The search raises the z-score of pure noise to about 1.7 sqrt(k). Beyond this multiple of
// sqrt(k) + 1, a component counts as resolved.
constexpr double kMinResolvedZRatio = 2.5;
// The update of a resolved column hardly depends on the column, so it is reused until the column
// has moved this far. Steps on the plateau can be short, so other columns need a lower limit.
constexpr double kMaxResolvedDrift = 0.2;
constexpr double kMaxUnresolvedDrift = 0.03;
// A sample whose variance is off by this factor misrepresents the rare events of a component.
constexpr double kMaxSampleVarianceRatio = 2;
// Keeps the updates linearly independent where a contrast has no gradient.
constexpr double kUpdateShift = 1e-4;
// Well under the drift limits.
constexpr double kCoarseOrthogonality = 1e-3;
// With more, any component that is worth having is resolved, and rounding errors decay.
constexpr size_t kMaxUnstableRowsPerPair = 64;

class FixedPointSearch {
 public:
  FixedPointSearch(const Context& context, size_t k)
      : context_(context),
        w_(make_identity_matrix(k)),
        evaluated_w_(w_),
        updates_(w_),
        columns_(k) {}

  // Iterates until no column needs a new update. `covariance` is that of z, or null if z is white.
  // The columns that earlier stages resolved are evaluated only if they move.
  void run_stage(const WhitenedData& z, const Matrix* covariance, double scale,
                 size_t max_step_count) {
    for (size_t step = 0; step < max_step_count; ++step) {
      const std::vector<size_t> stale = find_stale_columns(step == 0);
      if (stale.empty()) break;
      evaluate_columns(z, covariance, scale, stale);
      w_ = orthogonalize_symmetrically(context_.kernels, updates_, kCoarseOrthogonality);
    }
  }

  InitialRotation get_result() const {
    InitialRotation result = {orthogonalize_symmetrically(context_.kernels, w_), {}};
    for (const Column& column : columns_) result.shapes.push_back(column.shape);
    return result;
  }

 private:
  struct Column {
    Score score = {ScoreKind::kTanh, {}, nullptr};
    SourceShape shape = SourceShape::kSuper;
    bool is_resolved = false;
  };

  std::vector<size_t> find_stale_columns(bool is_new_stage) const {
    std::vector<size_t> stale;
    for (size_t j = 0; j < columns_.size(); ++j) {
      const bool is_resolved = columns_[j].is_resolved;
      const auto index = static_cast<Index>(j);
      const double drift = (w_.col(index) - evaluated_w_.col(index)).norm();
      if (drift > (is_resolved ? kMaxResolvedDrift : kMaxUnresolvedDrift) ||
          (is_new_stage && !is_resolved)) {
        stale.push_back(j);
      }
    }
    return stale;
  }

  void evaluate_columns(const WhitenedData& z, const Matrix* covariance, double scale,
                        const std::vector<size_t>& indices) {
    const DenseKernels<double>& kernels = context_.kernels.doubles;
    const size_t k = columns_.size();
    Matrix w = make_zero_matrix(k, indices.size());
    std::vector<Score> scores;
    for (const size_t j : indices) {
      std::copy_n(get_column_data(w_, j), k, get_column_data(evaluated_w_, j));
      std::copy_n(get_column_data(w_, j), k, get_column_data(w, scores.size()));
      columns_[j].score.coefficients.scale = scale;
      scores.push_back(columns_[j].score);
    }
    const ScoreMoments moments = z.compute_score_moments(context_, w, scores);
    // Without this, the sampling error of the covariance would exceed that of the contrast.
    const Matrix linear_part =
        covariance != nullptr ? multiply_matrices(context_.kernels, *covariance, w) : w;
    for (size_t i = 0; i < indices.size(); ++i) {
      const ScoreSums& means = moments.means[i];
      const ShapeStatistics statistics = compute_shape_statistics(means, scale);
      double* update = get_column_data(updates_, indices[i]);
      std::fill_n(update, k, 0.0);
      kernels.add_scaled(update, means.slope, get_column_data(linear_part, i), k);
      kernels.add_scaled(update, -1, get_column_data(moments.cross, i), k);
      // Orthogonalization gives precedence to long columns, so the length is the signal-to-noise
      // ratio, up to 1.
      const ScoreCoefficients& used = scores[i].coefficients;
      const double noise = std::sqrt(used.odd * used.odd * statistics.tails.variance +
                                     used.even * used.even * statistics.skewness.variance);
      const double factor =
          std::copysign(1 / std::max(noise, std::sqrt(kernels.dot(update, update, k))),
                        kernels.dot(update, get_column_data(w, i), k));
      for (size_t row = 0; row < k; ++row) update[row] *= factor;
      kernels.add_scaled(update, kUpdateShift, get_column_data(w, i), k);
      adapt_column(columns_[indices[i]], means, statistics, z.get_row_count());
    }
  }

  // Sets the contrast to the combination of t and t^2 with the best signal-to-noise ratio
  // (Hyvarinen, 1998).
  void adapt_column(Column& column, const ScoreSums& means, const ShapeStatistics& statistics,
                    size_t row_count) const {
    const ContrastStatistic& tails = statistics.tails;
    const ContrastStatistic& skewness = statistics.skewness;
    const double angle =
        statistics.has_significant_skewness(row_count)
            ? std::atan2(skewness.signal / skewness.variance, tails.signal / tails.variance)
            : 0;
    ScoreCoefficients& coefficients = column.score.coefficients;
    coefficients.odd = std::cos(angle);
    coefficients.even = std::sin(angle);
    coefficients.offset = -coefficients.even * means.tanh_powers[1];
    column.shape = classify_shape(statistics, row_count);
    const double z_score =
        std::hypot(tails.compute_z_score(row_count), skewness.compute_z_score(row_count));
    column.is_resolved =
        z_score > kMinResolvedZRatio * (std::sqrt(static_cast<double>(columns_.size())) + 1) &&
        std::max(means.square, 1 / means.square) < kMaxSampleVarianceRatio;
  }

  const Context& context_;
  Matrix w_;
  Matrix evaluated_w_;  // each column of w_ when its update was computed
  Matrix updates_;
  std::vector<Column> columns_;
};

Matrix compute_covariance(const Context& context, const WhitenedData& z) {
  const size_t k = z.get_column_count();
  const Score identity = {ScoreKind::kTanh, {}, nullptr, {1, 0, 0, 0, 1}};
  return z.compute_score_moments(context, make_identity_matrix(k), std::vector<Score>(k, identity))
      .cross;
}

}  // namespace

WhitenedData whiten_for_search(const Context& context, const DataView& x,
                               const AffineTransform& whitening, Precision precision) {
  WhitenedData z(context, x, whitening, precision);
  const size_t k = z.get_column_count();
  if (z.get_row_count() > kMaxUnstableRowsPerPair * k * k) return z;
  return {context, z, z.get_row_count()};
}

InitialRotation estimate_initial_rotation(const Context& context, const WhitenedData& z) {
  const size_t k = z.get_column_count();
  const size_t sample_size = std::max(kMinInitialSampleSize, kSampleRowsPerPair * k * k);
  const size_t max_narrow_step_count = kBaseNarrowStepCount + k;
  FixedPointSearch search(context, k);
  // A larger sample would not repay the cost of drawing it.
  if (2 * sample_size < z.get_row_count()) {
    const WhitenedData sample(context, z, sample_size);
    const Matrix covariance = compute_covariance(context, sample);
    search.run_stage(sample, &covariance, kBroadScale, kMaxBroadStepCount);
    search.run_stage(sample, &covariance, kNarrowScale, max_narrow_step_count);
  } else {
    search.run_stage(z, nullptr, kBroadScale, kMaxBroadStepCount);
  }
  search.run_stage(z, nullptr, kNarrowScale, max_narrow_step_count);
  return search.get_result();
}

}  // namespace radical
