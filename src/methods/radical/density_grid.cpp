#include "methods/radical/density_grid.h"

#include <algorithm>
#include <cmath>

#include "simd/pair_kernels.h"

namespace radical {
namespace {

// The cell width is this times sd / sqrt(m), so that the variance from binning is a fraction of the
// sampling variance.
constexpr double kCellWidthFactor = 0.7;
// The bias from binning grows as n * width^4, so with many copies sqrt(n / this) replaces m.
constexpr double kMaxPointsPerSquaredSpacing = 30;
// The lattice of the cells must be finer than any detail that the noise leaves.
constexpr double kMaxCellWidthPerNoiseSd = 0.8;
// In squared cell widths: 1 / 12 from binning, and 1 / 4 from the quadratic B-spline.
constexpr double kAddedVariance = 1.0 / 3;
// The histogram must extend this many sd from the median, or the outer points dominate the time.
constexpr double kMinExtentInSds = 3;
// It extends further, towards the most distant row, while it has this many points per cell.
constexpr double kMinPointsPerCell = 4;
constexpr size_t kMaxGridSize = 1024;
// The bias from bin edges is between 0 and its bound. Half is subtracted, and this is the sd of the
// rest.
constexpr double kEdgeBiasRelativeError = 0.3;
// Resolves the copies of a distant row.
constexpr double kOuterBinWidthPerNoiseSd = 0.5;
// Otherwise, screening every angle takes less time.
constexpr double kMaxCellsPerPoint = 2;
constexpr size_t kMinPointsPerOuterPoint = 8;

// The mean of the log of a sum of m exponential variates, less the log of its mean.
double compute_log_spacing_bias(double m) { return -1 / (2 * m) - 1 / (12 * m * m); }

}  // namespace

DensityGrid::DensityGrid(const Context& context, size_t n, size_t m, double noise_sd)
    : kernels_(context.kernels),
      n_(n),
      m_(m),
      noise_sd_(noise_sd),
      workspaces_(context.thread_pool.get_thread_count()) {}

void DensityGrid::reset(const RobustCovariance& covariance, double max_row_norm) {
  const auto n = static_cast<double>(n_);
  const double max_sd = std::sqrt(std::max(covariance.xx, covariance.yy));
  const double mean_sd =
      std::pow(covariance.xx * covariance.yy - covariance.xy * covariance.xy, 0.25);
  const double resolution =
      std::sqrt(std::max(static_cast<double>(m_), std::sqrt(n / kMaxPointsPerSquaredSpacing)));
  const double min_extent = 2 * kMinExtentInSds * max_sd;
  cell_width_ =
      std::min(kMaxCellWidthPerNoiseSd * noise_sd_,
               std::max(min_extent / kMaxGridSize, kCellWidthFactor * mean_sd / resolution));
  const double min_size = min_extent / cell_width_;
  size_ = 0;
  if (!(min_size < std::min<double>(std::sqrt(kMaxCellsPerPoint * n), kMaxGridSize + 1))) return;

  const double full_size = 2 * (max_row_norm + 2 * noise_sd_) / cell_width_;
  const double max_size = std::min<double>(std::sqrt(n / kMinPointsPerCell), kMaxGridSize);
  size_ = static_cast<size_t>(std::max(min_size, std::min(full_size, max_size))) + 1;
  binned_noise_sd_ = std::sqrt(noise_sd_ * noise_sd_ - kAddedVariance * cell_width_ * cell_width_);
  for (Workspace& workspace : workspaces_) {
    workspace.has_counts = false;
    workspace.outer_points.clear();
  }
}

void DensityGrid::add_points(Plane<float> points, size_t thread_index) {
  if (!is_available()) return;
  Workspace& workspace = workspaces_[thread_index];
  const size_t cell_count = size_ * size_;
  if (!workspace.has_counts) workspace.counts.reserve_zeroed(cell_count);
  workspace.has_counts = true;
  std::uint32_t* counts = workspace.counts.data();
  const auto inverse_width = static_cast<float>(1 / cell_width_);
  std::int32_t cells[kMaxAddedPointCount];
  kernels_.pairs->find_cells(points, inverse_width, size_, cells);
  for (size_t i = 0; i < points.n; ++i) {
    const auto cell = static_cast<std::uint32_t>(cells[i]);
    if (cell < cell_count) {
      ++counts[cell];
    } else if (workspace.outer_points.size() <= n_ / kMinPointsPerOuterPoint) {
      workspace.outer_points.push_back({points.x[i] * inverse_width, points.y[i] * inverse_width});
    }
  }
}

void DensityGrid::merge_counts() {
  if (!is_available()) return;
  std::uint32_t* total = nullptr;
  outer_points_.clear();
  for (Workspace& workspace : workspaces_) {
    if (!workspace.has_counts) continue;
    std::uint32_t* counts = workspace.counts.data();
    if (total != nullptr) {
      std::transform(counts, counts + size_ * size_, total, counts, std::plus{});
    }
    total = counts;
    outer_points_.insert(outer_points_.end(), workspace.outer_points.begin(),
                         workspace.outer_points.end());
  }
  max_outer_norm_ = 0;
  for (const Point& point : outer_points_) {
    max_outer_norm_ = std::max<double>(max_outer_norm_, std::abs(point[0]) + std::abs(point[1]));
  }
  if (total == nullptr || outer_points_.size() > n_ / kMinPointsPerOuterPoint ||
      max_outer_norm_ > static_cast<double>(n_)) {
    size_ = 0;
    return;
  }

  const size_t stride = size_ + kGridRowPadding;
  float* cells = cells_.reserve_zeroed(2 * size_ * stride + kGridRowPadding) + kGridRowPadding;
  float* transposed = cells + size_ * stride;
  for (size_t j = 0; j < size_; ++j) {
    for (size_t i = 0; i < size_; ++i) {
      cells[j * stride + i] = transposed[i * stride + j] = static_cast<float>(total[j * size_ + i]);
    }
  }
}

// Fills `workspace.profile` with the histogram of x + slope * y, or of y + slope * x if `axis` is
// 1, in cell widths. Bins that only outer points reach are wider, to limit their count.
void DensityGrid::project_points(size_t axis, double slope, Workspace& workspace) const {
  const size_t inner_radius =
      static_cast<size_t>((1 + std::abs(slope)) * static_cast<double>(size_) / 2) + 3;
  const auto limit = static_cast<double>(inner_radius);
  const double outer_width = std::max(1.0, kOuterBinWidthPerNoiseSd * noise_sd_ / cell_width_);
  const size_t outer_count =
      static_cast<size_t>(std::max(max_outer_norm_ - limit, 0.0) / outer_width) + 2;
  const size_t radius = inner_radius + outer_count;
  std::uint32_t* counts = workspace.outer_counts.reserve_zeroed(2 * radius);
  for (const Point& point : outer_points_) {
    const double position = point[axis] + slope * point[1 - axis];
    const double inner = std::min(std::max(position, -limit), limit);
    ++counts[static_cast<std::ptrdiff_t>(static_cast<double>(radius) + inner +
                                         (position - inner) * (1 / outer_width))];
  }

  const size_t stride = size_ + kGridRowPadding;
  float* masses = workspace.masses.reserve_zeroed(2 * (inner_radius + kGridRowPadding)) + kMaxLanes;
  const double origin = limit - 0.5 - (1 + slope) * static_cast<double>(size_ - 1) / 2;
  kernels_.pairs->project_grid(
      {cells_.data() + kGridRowPadding + axis * size_ * stride, stride, size_}, origin, slope,
      masses);

  QuantileFunction& profile = workspace.profile;
  profile.reset(2 * radius);
  const auto append_outer_bins = [&](const std::uint32_t* first, double edge) {
    for (size_t i = 0; i < outer_count; ++i) {
      if (first[i] > 0) {
        profile.append_bin(edge + outer_width * static_cast<double>(i), outer_width, first[i]);
      }
    }
  };
  append_outer_bins(counts, -outer_width * static_cast<double>(outer_count));
  // The variance of the B-spline is in bins, and this filter makes it independent of the slope.
  const double tap = slope * slope / 8;
  for (size_t i = 0; i < 2 * inner_radius; ++i) {
    const float* mass = masses + i;
    profile.append_bin(
        static_cast<double>(i), 1,
        (1 - 2 * tap) * mass[0] + tap * (mass[-1] + mass[1]) + counts[outer_count + i]);
  }
  append_outer_bins(counts + outer_count + 2 * inner_radius, 2 * limit);
}

SmoothedEstimate DensityGrid::estimate_spacing_sum(double a, double b, size_t thread_index) {
  const size_t axis = std::abs(a) >= std::abs(b) ? 0 : 1;
  const double bin_width = cell_width_ * std::abs(axis == 0 ? a : b);
  Workspace& workspace = workspaces_[thread_index];
  project_points(axis, axis == 0 ? b / a : a / b, workspace);

  // The profile keeps the sampling noise at scales above its kernel width and above a spacing. That
  // lowers its entropy by 1 / 2 for each degree of freedom, which the bias of a spacing includes.
  const auto n = static_cast<double>(n_);
  const auto m = static_cast<double>(m_);
  const double kernel_width = 2 * std::sqrt(kPi * kAddedVariance) * cell_width_ / bin_width;
  double degrees_of_freedom = 0;
  double information = 0;
  // The density is constant within bins, which widens the spacings that span an edge by at most
  // this.
  double edge_bias = 0;
  double cube = 0;
  double previous = 0;
  for (const QuantileFunction::Bin& bin : workspace.profile) {
    const double density = bin.density;
    degrees_of_freedom += bin.mass / std::max(m, kernel_width * density);
    const double mean = (density + previous) / 2;
    const double term = (density - previous) * (density - previous) / mean;
    information += term;
    edge_bias += term * m / (12 * std::max(m, mean));
    cube += bin.mass * density * density;
    previous = density;
  }
  const double value = (n - m) * (workspace.profile.compute_mean_log_spacing(kernels_, m) +
                                  std::log(bin_width) + compute_log_spacing_bias(m)) +
                       degrees_of_freedom / 2 - edge_bias / 2;
  // Each point is displaced by the binning and the omitted noise. The variance that this adds to
  // the sum is proportional to the Fisher information.
  const double displacement_variance =
      cell_width_ * cell_width_ / 12 + std::pow(noise_sd_ - binned_noise_sd_, 2);
  const double variance = compute_sampling_variance(n_, m_) +
                          displacement_variance * information / (bin_width * bin_width) +
                          std::pow(kEdgeBiasRelativeError * edge_bias, 2);
  // The mean squared density of a Gaussian is 1 / (2 pi sqrt(3) sd^2).
  return {{value, variance}, bin_width * std::sqrt(n * n * n / (2 * kPi * std::sqrt(3.0) * cube))};
}

}  // namespace radical
