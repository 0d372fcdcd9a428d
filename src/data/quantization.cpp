#include "data/quantization.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "math/sampling.h"

namespace radical {
namespace {

// Fractions of a column's range: smaller gaps are rounding error of equal values, smaller
// remainders end Euclid's algorithm, and smaller divisors could be the result of its own error.
constexpr double kMinRelativeGap = 1e-7;
constexpr double kMinRelativeRemainder = 1e-9;
constexpr double kMinRelativeStep = 1e-5;
// A sample with under this fraction of distinct values covers most points of its lattice.
constexpr double kMaxDistinctFraction = 0.7;
// Most gaps of such a sample are then one step, so this quantile of the gaps is.
constexpr double kUnitGapQuantile = 0.35;
// Enough to show a tie in any column whose full sample has kMaxDistinctFraction, and the last
// digit.
constexpr size_t kPrecisionProbeSize = 64;
// A few operations in floating point accumulate about this many units in the last place.
constexpr double kArithmeticErrorUlps = 8;
// The few largest values dominate the error of significant digits, and a probe can miss them.
constexpr double kRelativeStepMargin = 2;
// Relative to the sd: what remains of a double after an offset of 1e4 sd has been subtracted.
constexpr double kMinRelativePrecision = 1e-11;
// A probe of a rounded column has this many gaps, or else its levels fill this span.
constexpr double kMinLatticeGapCount = 5;
constexpr double kMinLatticeSpanInSd = 2;
// A binary column has a step of at least this many sd.
constexpr double kDiscreteStepInSd = 1.99;
constexpr size_t kColumnsPerPrecisionTask = 16;

// The gaps between the distinct values of a sample.
struct Levels {
  std::vector<double> gaps;
  double range;
};

size_t get_level_sample_size(size_t n) { return std::min(n, std::clamp<size_t>(n / 8, 32, 512)); }

template <typename Value>
Levels find_levels(size_t row_count, size_t sample_size, const Value& get_value) {
  std::vector<double> values = draw_stratified_sample(row_count, sample_size, get_value);
  std::sort(values.begin(), values.end());
  Levels levels = {{}, values.back() - values.front()};
  levels.gaps.reserve(values.size());
  for (size_t i = 1; i < values.size(); ++i) {
    const double gap = values[i] - values[i - 1];
    if (gap > kMinRelativeGap * levels.range) levels.gaps.push_back(gap);
  }
  return levels;
}

// Euclid's algorithm, which finds the step even if no two values are one step apart.
double find_common_divisor(const Levels& levels) {
  double divisor = 0;
  for (double gap : levels.gaps) {
    while (gap > kMinRelativeRemainder * levels.range) {
      divisor = std::exchange(gap, std::abs(std::remainder(divisor, gap)));
    }
    if (divisor < kMinRelativeStep * levels.range) return 0;
  }
  return divisor;
}

// The distinct pairs of values in a column and the next. A mixture of discrete sources has as many
// levels in one column, and a rounded column has fewer.
size_t count_pair_levels(const DataView& x, size_t column, double range) {
  const size_t other = (column + 1) % x.get_column_count();
  const auto get_pair_value = [&](size_t i) {
    return x.get_value(i, column) +
           range * hash_to_uniform(get_bits(static_cast<float>(x.get_value(i, other))));
  };
  const size_t n = x.get_row_count();
  return find_levels(n, get_level_sample_size(n), get_pair_value).gaps.size();
}

// How values of up to `max_digit_count` significant digits in `base` were rounded.
struct DigitFormat {
  double last_digit = 0;     // the smallest place value in use
  double relative_step = 0;  // of rounding to the largest digit count in use
};

DigitFormat find_digit_format(const std::vector<double>& values, int base, int max_digit_count) {
  // Well above the error of the scaling below, and passed by chance by 1 value in 1000.
  constexpr double kMaxScalingError = 5e-4;
  double last_digit = kInfinity;
  double digit_range = 1;
  double square_sum = 0;
  double leading_square_sum = 0;
  for (const double value : values) {
    if (value == 0) continue;
    const double leading_digit =
        std::pow(base, std::floor(std::log(std::abs(value)) / std::log(base) + 1e-13));
    double digit = leading_digit / std::pow(base, max_digit_count - 1);
    const double scaled = std::abs(value) / digit;
    if (!(std::abs(scaled - std::round(scaled)) < kMaxScalingError)) return {};
    for (auto rest = std::llround(scaled); rest % base == 0; rest /= base) digit *= base;
    last_digit = std::min(last_digit, digit);
    digit_range = std::max(digit_range, leading_digit / digit);
    square_sum += value * value;
    leading_square_sum += leading_digit * leading_digit;
  }
  if (square_sum == 0) return {};
  return {last_digit, std::sqrt(leading_square_sum / square_sum) / digit_range};
}

double estimate_column_precision(const DataView& x, size_t column, double mean, double sd) {
  constexpr int kMaxDecimalDigitCount = 11;
  const double magnitude = std::hypot(mean, sd);
  const double double_step =
      std::max(kMinRelativePrecision * sd,
               kArithmeticErrorUlps * std::numeric_limits<double>::epsilon() * magnitude);
  const size_t n = x.get_row_count();
  const size_t probe_size = std::min(kPrecisionProbeSize, get_level_sample_size(n));
  const auto get_value = [&](size_t i) { return x.get_value(i, column); };
  const Levels levels = find_levels(n, probe_size, get_value);
  // Zero-inflated columns can have a constant sample, whose digits say nothing of the other values.
  if (levels.gaps.empty()) return double_step;
  const bool may_be_lattice =
      levels.gaps.size() + 1 < probe_size || find_common_divisor(levels) > 0;
  const std::vector<double> probe = draw_stratified_sample(n, probe_size, get_value);
  const DigitFormat decimal = find_digit_format(probe, 10, kMaxDecimalDigitCount);
  const DigitFormat binary = find_digit_format(probe, 2, std::numeric_limits<float>::digits);
  const double float_step = kArithmeticErrorUlps * std::numeric_limits<float>::epsilon();
  // A fixed last digit that accounts for the digit count, as of integers, needs no margin.
  const double margin = decimal.relative_step * magnitude > kRelativeStepMargin * decimal.last_digit
                            ? kRelativeStepMargin
                            : 1;
  const double relative_step =
      std::max(margin * decimal.relative_step,
               binary.last_digit > 0 && decimal.last_digit < 1 ? float_step : 0);
  double lattice_step = may_be_lattice ? estimate_lattice_step(x, column, 0) : 0;
  // The few levels of sparse sources have a common divisor too, but skip most of its multiples.
  const auto gap_count = static_cast<double>(levels.gaps.size());
  if (gap_count < kMinLatticeGapCount && gap_count * lattice_step < kMinLatticeSpanInSd * sd) {
    lattice_step = 0;
  }
  const double step =
      std::max({lattice_step, decimal.last_digit, binary.last_digit, relative_step * magnitude});
  return step < kDiscreteStepInSd * sd ? std::max(step, double_step) : double_step;
}

}  // namespace

double estimate_lattice_step(const DataView& x, size_t column, double min_step_count) {
  const size_t sample_size = get_level_sample_size(x.get_row_count());
  Levels levels =
      find_levels(x.get_row_count(), sample_size, [&](size_t i) { return x.get_value(i, column); });
  double step = find_common_divisor(levels);
  // Values that were later printed to a few digits are only nearly on their lattice.
  const auto count = static_cast<double>(levels.gaps.size());
  if (count > 0 && count < kMaxDistinctFraction * static_cast<double>(sample_size) &&
      count <
          kMaxDistinctFraction * static_cast<double>(count_pair_levels(x, column, levels.range))) {
    step = std::max(step, select_quantile(levels.gaps, kUnitGapQuantile));
  }
  return levels.range >= min_step_count * step ? step : 0;
}

Vector estimate_precision(const Context& context, const DataView& x, const Vector& mean,
                          const Vector& sd) {
  const size_t p = x.get_column_count();
  Vector steps(static_cast<Index>(p));
  const size_t task_count = divide_rounding_up(p, kColumnsPerPrecisionTask);
  context.thread_pool.run(task_count, [&](size_t task, size_t) {
    for (size_t j = task; j < p; j += task_count) {
      steps.data()[j] = estimate_column_precision(x, j, mean.data()[j], sd.data()[j]);
    }
  });
  return steps;
}

Vector project_quantization_steps(const Vector& steps, Matrix weights) {
  for (Index j = 0; j < weights.cols(); ++j) {
    for (Index i = 0; i < weights.rows(); ++i) weights(i, j) *= steps[i];
  }
  return compute_column_norms(weights);
}

}  // namespace radical
