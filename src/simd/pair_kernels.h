// The kernels of radical(), which searches for the optimal rotation of a pair of components.
#pragma once

#include "simd/kernels.h"

namespace radical {

// The length of the state of MT19937, in 32-bit words.
constexpr size_t kTwisterWordCount = 624;
// sum_binned_spacings() expands this many bins at a time.
constexpr size_t kExpandedBinCount = 256;
// It takes logarithms whenever at least this many spacings are pending.
constexpr size_t kMinPendingSpacingCount = 1024;
// project_grid() reads this many zeros on each side of a row.
constexpr size_t kGridRowPadding = 2 * kMaxLanes;

// Each value is high + low, to 48 bits. A pass that needs single precision reads `high` alone.
struct SplitArray {
  float* high;
  float* low;
};

// One coordinate of a run of noisy points.
struct NoisyCoordinate {
  const double* rows;
  double center;
  SplitArray points;     // receives rows - center + noise_sd * noise
  float* binned_points;  // receives rows - center + binned_noise_sd * noise
};

struct NoisyRun {
  NoisyCoordinate x;
  NoisyCoordinate y;
  size_t n;
  const double* noise;  // x and y alternate; null for no noise
  double noise_sd;
  double binned_noise_sd;
};

// Consecutive bins of a LogGrid with center 0. kMaxLanes + 1 more counts must be readable.
struct BinnedValues {
  const std::uint32_t* counts;
  size_t bin_count;
  std::int32_t first_bin;
  int shift;
};

// c is the count of a bin, and d its difference from the count of the next bin.
struct BinnedSums {
  double log_spacing;
  double bias;               // max(c (c - 2), 0)
  double cube;               // c (c - 1) (c - 2)
  double difference_square;  // d^2
  double jump;               // the part of d^2 that Poisson noise cannot explain
  bool is_resolved;          // false if some c exceeds m; the sums are then unspecified
};

struct PairKernels {
  // Appends `count` words, a multiple of kTwisterWordCount, to the MT19937 state at `words`.
  void (*extend_twister)(std::uint32_t* words, size_t count);
  // Tempers 2 * n words, and joins each pair into a probability as R's inversion method does.
  void (*convert_twister_words)(const std::uint32_t* words, size_t n, double* probabilities);
  // Returns the maximum squared norm of the points.
  double (*add_noise)(const NoisyRun& run);
  // out = a x + b y, in double precision.
  void (*project_points)(Plane<float> high, Plane<float> low, double a, double b, double* out);
  // Counts each u = a x + b y at counts[key(u) >> shift], an index of either sign.
  Range (*count_bins)(Plane<float> points, float a, float b, int shift, std::uint32_t* counts);
  // The sum of log m-spacings with the values of each bin at their expected order statistics.
  // Needs kMinPendingSpacingCount + (kExpandedBinCount + 1) * m + 2 * kMaxLanes of workspace.
  BinnedSums (*sum_binned_spacings)(const BinnedValues& bins, size_t m, float* workspace);
  // The row-major index of each point in a square of size x size cells about 0, or size * size.
  void (*find_cells)(Plane<float> points, float inverse_width, size_t size, std::int32_t* cells);
  // Adds each element (i, j) of the square `grid` to out[i + origin + slope * j], spread by a
  // quadratic B-spline. Writes up to kGridRowPadding elements beyond that range.
  void (*project_grid)(Panel<const float> grid, double origin, double slope, float* out);
  // The sum of weights * log(values). Both are padded, with 0 and 1.
  double (*sum_weighted_logs)(const float* values, const float* weights, size_t n);
};

}  // namespace radical
