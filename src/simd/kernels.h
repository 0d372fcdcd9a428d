#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/variance_kernels.h"

// Windows on ARM defines __x86_64__ for ARM64EC, which has no AVX.
#if defined(__x86_64__) && !defined(__arm64ec__)
#define RADICAL_AVX_KERNELS
#endif

#define RADICAL_UNROLL _Pragma("GCC unroll 16")

namespace radical {

using std::size_t;

// Floats in the widest vector. Padded arrays have room for a multiple of this.
constexpr size_t kMaxLanes = 16;
// sum_log_spacings() finishes a sort in which no value is further than this from its final index.
constexpr size_t kSortWindow = 12;
// compute_smoothed_entropy() uses this bin count and this filter radius, in bins.
constexpr size_t kSmoothedBinCount = 256;
constexpr size_t kSmoothingRadius = 12;
constexpr int kFloatMantissaBits = 23;
constexpr std::int32_t kBitsOfOne = 0x3f800000;

// Bins that have equal width near `center` and double in width with each doubling of distance,
// so that a few thousand cover any tail. With u = (y - center) * inverse_scale, the key of y is
// the bits of the float 1 + |u| minus those of 1, complemented if u < 0. Its bin index is
// (key >> shift) - first_bin, after u is clamped to [minimum, maximum].
struct LogGrid {
  double center;
  double inverse_scale;
  float minimum;
  float maximum;
  int shift;
  std::int32_t first_bin;
  size_t bin_count;
};

// In one bin of a LogGrid, an estimated score is intercept + slope * u.
struct ScoreLine {
  float intercept;
  float slope;
};

// kTanh is offset + linear y + odd t + even t^2, for t = tanh(scale y). kGaussian is
// odd y exp(-y^2 / 2), and kCube is odd y^3.
enum class ScoreKind { kTanh, kGaussian, kCube, kTable };

struct ScoreCoefficients {
  double linear;
  double odd;
  double even;
  double offset;
  double scale;
};

// The function psi that a pass applies to one component. Only kTable has a grid and lines.
struct Score {
  ScoreKind kind;
  LogGrid grid;
  const ScoreLine* lines;
  ScoreCoefficients coefficients = {0, 1, 0, 0, 1};
};

struct ScoreSums {
  double slope;         // psi'(y)
  double square;        // y^2
  double slope_square;  // psi'(y) y^2
  double product;       // (psi(y) - offset) y
  // For kTanh only.
  double tanh_powers[4];    // t, t^2, t^3, t^4
  double tanh_products[2];  // y t, y t^2
};

// Columns of a matrix, `stride` values apart.
template <typename T>
struct Panel {
  T* data;
  size_t stride;
  size_t columns;
};

template <typename T>
struct DenseKernels {
  // out (rows x out.columns) = a (rows x a.columns) * w (a.columns x out.columns, packed).
  void (*multiply)(Panel<const T> a, const T* w, Panel<T> out, size_t rows);
  // sums (a.columns x b.columns) += a' b, over padded rows. If a is b, the lower triangle is
  // unspecified.
  void (*add_cross)(Panel<const T> a, Panel<const T> b, size_t rows, double* sums);
  // y = psi(y), padded with zeros, adding to `sums`.
  void (*apply_score)(const Score& score, T* y, size_t rows, ScoreSums& sums);
  // out = (values - subtrahend - center) * scale, where `subtrahend` may be null.
  void (*standardize)(const double* values, const double* subtrahend, size_t n, double center,
                      double scale, T* out);
  void (*widen)(const T* values, size_t n, double* out);
  // (x, y) = (cosine x - sine y, sine x + cosine y).
  void (*rotate)(T* x, T* y, size_t n, T cosine, T sine);
  // y += factor * x.
  void (*add_scaled)(T* y, T factor, const T* x, size_t n);
  T (*dot)(const T* x, const T* y, size_t n);
};

struct Range {
  double minimum;
  double maximum;
};

struct Summary {
  Range range;
  double sum;
};

// Two coordinates of n points.
template <typename T>
struct Plane {
  const T* x;
  const T* y;
  size_t n;
};

struct PairKernels;

// Sums over a component y, with b = exp(-y^2 / 2). The index is the power p.
struct BellSums {
  double bell[3];          // b y^p
  double squared_bell[5];  // b^2 y^p
};

// Of the smooth score r(y) = (odd y + even) b + linear y + constant.
struct FeatureWeights {
  float odd;
  float even;
  float linear;
  float constant;
  float mean_slope;
  float bell_mean;
  float bell_scale;
};

enum Feature : size_t {
  kValueFeature,   // y
  kSquareFeature,  // y^2 - 1
  kScoreFeature,   // r(y)
  kSlopeFeature,   // r'(y) - mean_slope
  kBellFeature,    // (b - bell_mean) bell_scale
  kFeatureCount
};

struct Kernels {
  const char* name;
  DenseKernels<float> floats;
  DenseKernels<double> doubles;
  VarianceKernels variances;
  const PairKernels* pairs;

  // The range and sum of values - origin. The sum is not finite if any value is not.
  Summary (*summarize)(const double* values, size_t n, double origin);
  void (*find_bins)(const double* values, size_t n, const LogGrid& grid, std::uint32_t* bins);
  // out = tanh((u - location) * scale) in single precision, for a multiple n of kMaxLanes.
  void (*evaluate_sigmoid)(const float* u, size_t n, float location, float scale, double* out);
  // out(i, j) = weights[i] a(i, j) + next_weights[i] a(i + 1, j), for all rows of a padded stride.
  // The value that follows the last column of `a` must be finite.
  void (*combine_adjacent_rows)(Panel<const double> a, const double* weights,
                                const double* next_weights, double* out);
  // The sum of log(v[i + m] - v[i]) over the sorted values. Needs kSortWindow copies of -Inf
  // before them, kSortWindow + kMaxLanes of +Inf after, and n + (m + 1) * kMaxLanes of workspace.
  double (*sum_log_spacings)(const double* nearly_sorted, size_t n, size_t m, double* work);
  // Entropy of a x + b y, binned at unit width about 0 and smoothed by 2 * kSmoothingRadius + 1
  // taps.
  double (*compute_smoothed_entropy)(Plane<float> points, float a, float b, const float* taps);
  // Replaces probabilities by standard normal quantiles.
  void (*compute_normal_quantiles)(double* values, size_t n);
  void (*add_bell_sums)(const float* values, size_t n, BellSums& sums);
  // Writes each Feature f of the values, padded with zeros, at out + f * stride.
  void (*compute_features)(const float* values, size_t n, const FeatureWeights& weights, float* out,
                           size_t stride);
};

const Kernels& get_baseline_kernels();
const Kernels& get_avx2_kernels();
const Kernels& get_avx512_kernels();

// The kernel sets that this processor supports, fastest first. Null if `index` is out of range.
const Kernels* get_supported_kernels(size_t index);

}  // namespace radical
