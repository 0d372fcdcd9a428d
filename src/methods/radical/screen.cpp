#include "methods/radical/screen.h"

#include <algorithm>
#include <cmath>

#include "math/log_grid.h"
#include "runtime/context.h"
#include "simd/pair_kernels.h"

namespace radical {
namespace {

// The count of the fullest bin is m divided by this.
// Finer bins take more time, and coarser ones leave more angles to be sorted.
constexpr double kPeakBinsPerSpacing = 8;
constexpr double kMinPeakBinSize = 2.5;
// Noise that spans this many bins makes the values within a bin uniform.
constexpr double kMinBinsPerNoiseSd = 2;
// Bins first double in width at between a half and the whole of this many sd from the median.
constexpr double kMaxUniformBinRange = 2.2;
// Leaves 4 bits of a float for positions within a bin.
constexpr int kMaxScreenBits = 19;
// Below this, single precision does not resolve the values.
constexpr double kMinSpreadPerNorm = 1e-6;
// A relative margin for the rounding of a projection, which depends on the instruction set.
constexpr double kRangeMargin = 1.001;

// With c values in a bin, their distances from their expected order statistics are independent of
// other bins. To first order they give the sum a variance of c^3 / (6 m^3). To second order,
// removing them raises it by c^2 / (6 m^2). BinnedSums estimates those powers without bias.
Estimate correct_binned_sums(const BinnedSums& sums, double n, double m, bool is_smooth) {
  // The next term of the bias is of the order of the variance.
  constexpr double kBiasErrorPerVariance = 0.2;
  // If the values of every bin coincided, the bias would be m times the variance. Clusters that are
  // narrower than a bin do not show in the counts, so this fraction of that is allowed for.
  constexpr double kHiddenClusterFraction = 0.07;
  // Jumps of the density that are within the noise of the counts add to the variance.
  constexpr double kHiddenJumpFactor = 2;
  // The mean of 1 / spacing^2 is proportional to 1 / ((m - 1) (m - 2)).
  const double square = (m - 1) * (m - 2);
  // Values that occur in clusters, as resampled rows do, make the counts overdispersed.
  const double dispersion = std::max(1.0, sums.difference_square / (2 * n));
  const double variance = dispersion * dispersion * sums.cube / (6 * square * (m - 3));
  const double value = sums.log_spacing - sums.bias / (6 * square);
  if (is_smooth) return {value, variance + std::pow(kBiasErrorPerVariance * variance, 2)};
  // At a jump of the density, the errors of the values in a bin all have the same sign.
  const double systematic_error = sums.jump / (2 * m) + kHiddenClusterFraction * m * variance;
  return {value, kHiddenJumpFactor * variance + systematic_error * systematic_error};
}

}  // namespace

Estimate Screen::estimate_spacing_sum(const CenteredPoints& points, double a, double b, size_t m,
                                      double spread) {
  constexpr Estimate kUnknown = {0, kInfinity};
  if (!(spread > kMinSpreadPerNorm * points.max_norm)) return kUnknown;
  const size_t n = points.high.n;
  const auto spacing = static_cast<double>(m);
  const double width_per_value = std::sqrt(2 * kPi) * spread / static_cast<double>(n);
  double peak_bin_size = std::max(spacing / kPeakBinsPerSpacing, kMinPeakBinSize);
  const bool is_smooth = points.noise_sd > kMinBinsPerNoiseSd * peak_bin_size * width_per_value;
  if (!is_smooth) peak_bin_size = std::min(peak_bin_size, std::sqrt(spacing));
  const double bin_width = peak_bin_size * width_per_value;
  const double sd = std::max(spread, points.covariance.compute_sd(a, b));
  const int bits = std::clamp(std::ilogb(kMaxUniformBinRange * sd / bin_width), 1, kMaxScreenBits);
  const double scale = std::ldexp(bin_width, bits);
  const double limit = kRangeMargin * points.max_norm;
  const LogGrid grid = make_log_grid({-limit, limit}, 0, scale, bits, 4 * n);
  std::uint32_t* counts = counts_.reserve_zeroed(grid.bin_count + kMaxLanes + 1) - grid.first_bin;
  const Range range =
      kernels_->pairs->count_bins(points.high, static_cast<float>(a / scale),
                                  static_cast<float>(b / scale), grid.shift, counts);

  const LogGrid used = make_log_grid({std::max<double>(kRangeMargin * range.minimum, grid.minimum),
                                      std::min<double>(kRangeMargin * range.maximum, grid.maximum)},
                                     0, 1, kFloatMantissaBits - grid.shift, grid.bin_count);
  const BinnedSums sums = kernels_->pairs->sum_binned_spacings(
      {counts + used.first_bin, used.bin_count, used.first_bin, used.shift}, m,
      workspace_.reserve(kMinPendingSpacingCount + (kExpandedBinCount + 1) * m + 2 * kMaxLanes));
  if (!sums.is_resolved) return kUnknown;
  Estimate estimate = correct_binned_sums(sums, static_cast<double>(n), spacing, is_smooth);
  estimate.value += static_cast<double>(n - m) * std::log(scale);
  return estimate;
}

}  // namespace radical
