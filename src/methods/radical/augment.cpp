#include "methods/radical/augment.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "math/sampling.h"
#include "simd/pair_kernels.h"

namespace radical {
namespace {

constexpr size_t kPointsPerTask = NormalSource::kMaxReadCount / 2;
static_assert(kPointsPerTask <= DensityGrid::kMaxAddedPointCount);
// Limits the memory of a source that stores its batch to 8 MB.
constexpr size_t kPointsPerBatch = 512 * kPointsPerTask;

struct RobustMoments {
  double x, y;
  RobustCovariance covariance;
};

// The median and a winsorized covariance of a sample. They affect only the speed.
RobustMoments estimate_robust_moments(Plane<double> points) {
  constexpr size_t kSampleSize = 128;
  constexpr double kUnclippedFraction = 0.8;
  const auto xs =
      draw_stratified_sample(points.n, kSampleSize, [&](size_t i) { return points.x[i]; });
  const auto ys =
      draw_stratified_sample(points.n, kSampleSize, [&](size_t i) { return points.y[i]; });
  std::vector<double> work = xs;
  RobustMoments moments = {select_quantile(work, 0.5), 0, {1, 0, 1}};
  work = ys;
  moments.y = select_quantile(work, 0.5);

  const auto size = static_cast<double>(xs.size());
  for (int round = 0; round < 2; ++round) {
    const auto compute_distance = [&, shape = moments.covariance](size_t i) {
      const double x = xs[i] - moments.x;
      const double y = ys[i] - moments.y;
      return shape.yy * x * x - 2 * shape.xy * x * y + shape.xx * y * y;
    };
    for (size_t i = 0; i < xs.size(); ++i) work[i] = compute_distance(i);
    const double limit = select_quantile(work, kUnclippedFraction);
    moments.covariance = {};
    for (size_t i = 0; i < xs.size(); ++i) {
      const double distance = compute_distance(i);
      const double weight = (distance > limit ? limit / distance : 1) / size;
      moments.covariance.xx += weight * (xs[i] - moments.x) * (xs[i] - moments.x);
      moments.covariance.xy += weight * (xs[i] - moments.x) * (ys[i] - moments.y);
      moments.covariance.yy += weight * (ys[i] - moments.y) * (ys[i] - moments.y);
    }
  }
  return moments;
}

double compute_max_deviation(const Kernels& kernels, const double* values, size_t n,
                             double center) {
  const Range range = kernels.summarize(values, n, center).range;
  return std::max(-range.minimum, range.maximum);
}

}  // namespace

AugmentedPair::AugmentedPair(const Context& context, size_t row_count, size_t m,
                             Augmentation augmentation, NormalSource& normal_source)
    : context_(context),
      row_count_(row_count),
      point_count_(row_count * augmentation.copy_count),
      noise_sd_(augmentation.copy_count > 1 ? augmentation.noise_sd : 0),
      normal_source_(normal_source),
      x_high_(point_count_),
      x_low_(point_count_),
      y_high_(point_count_),
      y_low_(point_count_),
      density_grid_(context, point_count_, m, noise_sd_) {}

// In the published order: copy after copy, with the two coordinates of a point drawn together.
// Returns the maximum squared norm.
double AugmentedPair::add_points(Plane<double> rows, size_t first, size_t count,
                                 const double* noise, size_t thread_index) {
  float binned_x[kPointsPerTask];
  float binned_y[kPointsPerTask];
  double max_square = 0;
  for (size_t offset = 0, run_length = 0; offset < count; offset += run_length) {
    const size_t i = first + offset;
    const size_t row = i % rows.n;
    run_length = std::min(count - offset, rows.n - row);
    const NoisyRun run = {
        {rows.x + row, center_x_, {x_high_.data() + i, x_low_.data() + i}, binned_x + offset},
        {rows.y + row, center_y_, {y_high_.data() + i, y_low_.data() + i}, binned_y + offset},
        run_length,
        noise != nullptr ? noise + 2 * offset : nullptr,
        noise_sd_,
        density_grid_.get_binned_noise_sd()};
    max_square = std::max(max_square, context_.kernels.pairs->add_noise(run));
  }
  density_grid_.add_points({binned_x, binned_y, count}, thread_index);
  return max_square;
}

void AugmentedPair::load_rows(const double* x, const double* y) {
  const Plane<double> rows = {x, y, row_count_};
  const bool has_noise = point_count_ > row_count_;
  RobustMoments moments = estimate_robust_moments(rows);
  moments.covariance.xx += noise_sd_ * noise_sd_;
  moments.covariance.yy += noise_sd_ * noise_sd_;
  center_x_ = moments.x;
  center_y_ = moments.y;
  if (has_noise) {
    density_grid_.reset(moments.covariance,
                        std::max(compute_max_deviation(context_.kernels, x, rows.n, center_x_),
                                 compute_max_deviation(context_.kernels, y, rows.n, center_y_)));
  }

  double max_square = 0;
  for (size_t first = 0; first < point_count_; first += kPointsPerBatch) {
    const size_t batch_point_count = std::min(kPointsPerBatch, point_count_ - first);
    if (has_noise) normal_source_.start_batch(2 * batch_point_count);
    std::vector<double> squares(divide_rounding_up(batch_point_count, kPointsPerTask));
    context_.thread_pool.run(squares.size(), [&](size_t task_index, size_t thread_index) {
      const size_t offset = task_index * kPointsPerTask;
      const size_t count = std::min(kPointsPerTask, batch_point_count - offset);
      const double* noise =
          has_noise ? normal_source_.read_variates(2 * offset, 2 * count, thread_index) : nullptr;
      squares[task_index] = add_points(rows, first + offset, count, noise, thread_index);
    });
    max_square = std::max(max_square, *std::max_element(squares.begin(), squares.end()));
  }
  density_grid_.merge_counts();
  points_ = {{x_high_.data(), y_high_.data(), point_count_},
             {x_low_.data(), y_low_.data(), point_count_},
             moments.covariance,
             std::sqrt(max_square),
             noise_sd_};
}

}  // namespace radical
