// Normal quantiles by Wichura's (1988) algorithm AS 241, which R's qnorm() also uses.
#pragma once

#include "simd/vector.h"

namespace radical {
namespace {

inline constexpr size_t kQuantileBatchSize = 512;

struct Rational {
  double numerator[8];  // highest power first
  double denominator[8];
};

inline constexpr Rational kCentralQuantile = {
    {2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608},
    {5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
     5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1}};

inline constexpr Rational kTailQuantile = {
    {7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177,
     1.27045825245236838258, 3.64784832476320460504, 5.7694972214606914055, 4.6303378461565452959,
     1.42343711074968357734},
    {1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966,
     0.14810397642748007459, 0.68976733498510000455, 1.6763848301838038494, 2.05319162663775882187,
     1}};

inline constexpr Rational kFarTailQuantile = {
    {2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.0012426609473880784386,
     0.026532189526576123093, 0.29656057182850489123, 1.7848265399172913358, 5.4637849111641143699,
     6.6579046435011037772},
    {2.04426310338993978564e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5,
     7.868691311456132591e-4, 0.0148753612908506148525, 0.13692988092273580531,
     0.59983220655588793769, 1}};

template <typename V>
RADICAL_INLINE V evaluate_rational(const Rational& terms, V x) {
  V numerator = splat<V>(terms.numerator[0]);
  V denominator = splat<V>(terms.denominator[0]);
  RADICAL_UNROLL
  for (size_t i = 1; i < 8; ++i) {
    numerator = numerator * x + terms.numerator[i];
    denominator = denominator * x + terms.denominator[i];
  }
  return numerator / denominator;
}

// sqrt(-log(p)) for a normal p < 0.1, to a few units in the last place.
RADICAL_INLINE Doubles compute_tail_argument(Doubles p) {
  // log(p) = exponent * log(2) + 2 atanh(t), with |t| <= 0.172.
  constexpr std::uint64_t kBitsOfSqrtHalf = 0x3fe6a09e667f3bcd;
  constexpr std::uint64_t kMantissaMask = (std::uint64_t{1} << 52) - 1;
  constexpr int kSeriesTermCount = 10;
  const LongWords bits = bit_cast<LongWords>(p) + (bit_cast<std::uint64_t>(1.0) - kBitsOfSqrtHalf);
  const Doubles exponent =
      bit_cast<Doubles>((bits >> 52) | bit_cast<std::uint64_t>(0x1p52)) - (0x1p52 + 1023);
  const auto mantissa = bit_cast<Doubles>((bits & kMantissaMask) + kBitsOfSqrtHalf);
  const Doubles t = (mantissa - 1.0) / (mantissa + 1.0);
  const Doubles square = t * t;
  Doubles series{};
  RADICAL_UNROLL
  for (int term = kSeriesTermCount - 1; term >= 0; --term) {
    series = series * square + 2.0 / (2 * term + 1);
  }
  const Doubles x = -(exponent * kLog2 + t * series);

  // Newton's method for 1 / sqrt(x), from an estimate with a relative error under 3.5%.
  constexpr std::uint64_t kInverseRootBits = 0x5fe6eb50c7b537a9;
  auto inverse = bit_cast<Doubles>(kInverseRootBits - (bit_cast<LongWords>(x) >> 1));
  RADICAL_UNROLL
  for (int step = 0; step < 3; ++step) inverse *= 1.5 - 0.5 * x * inverse * inverse;
  const Doubles root = x * inverse;
  return root + 0.5 * inverse * (x - root * root);
}

// Replaces n probabilities from the tails by their quantiles. `values` is padded.
RADICAL_INLINE void compute_tail_quantiles(double* values, size_t n) {
  // The rational approximations change at r = 5, which is p = exp(-25).
  constexpr double kFarTailArgument = 5;
  // A sum of two uniform draws can round up to 1, which must not give an infinite quantile.
  const auto min_probability = splat<Doubles>(1e-300);
  double arguments[kQuantileBatchSize + kMaxLanes];
  Doubles maximum{};
  for (size_t i = 0; i < n; i += kLanes<double>) {
    const auto p = load<Doubles>(values + i);
    const Doubles r = compute_tail_argument(max(min(p, 1.0 - p), min_probability));
    store(arguments + i, r);
    maximum = max(maximum, r);
  }
  const bool has_far_tail = reduce_range<double>(maximum, maximum).maximum > kFarTailArgument;
  for (size_t i = 0; i < n; i += kLanes<double>) {
    const auto r = load<Doubles>(arguments + i);
    Doubles magnitude = evaluate_rational(kTailQuantile, r - 1.6);
    if (has_far_tail) {
      const Doubles far_tail = evaluate_rational(kFarTailQuantile, r - kFarTailArgument);
      magnitude = r > kFarTailArgument ? far_tail : magnitude;
    }
    store(values + i, load<Doubles>(values + i) < 0.5 ? -magnitude : magnitude);
  }
}

inline void compute_normal_quantiles(double* values, size_t n) {
  constexpr double kCentralRadius = 0.425;
  std::uint32_t tail_indices[kQuantileBatchSize];
  double tail_values[kQuantileBatchSize + kMaxLanes];
  std::int32_t is_tail[kQuantileBatchSize];
  double probabilities[kQuantileBatchSize];
  for (size_t first = 0; first < n; first += kQuantileBatchSize) {
    double* batch = values + first;
    const size_t size = min(kQuantileBatchSize, n - first);
    for (size_t i = 0; i < size; i += kLanes<double>) {
      const auto p = load_partial_vector<Doubles>(batch + i, size - i);
      const Doubles q = p - 0.5;
      const Doubles flag = max(q, -q) > kCentralRadius ? splat<Doubles>(1.0) : Doubles{};
      store(probabilities + i, p);
      store(is_tail + i, __builtin_convertvector(flag, HalfInts));
      const Doubles argument = kCentralRadius * kCentralRadius - q * q;
      store_partial_vector(batch + i, size - i, q * evaluate_rational(kCentralQuantile, argument));
    }
    // 15% of the values are in a tail, so a branch here would often be mispredicted.
    size_t tail_count = 0;
    RADICAL_UNROLL
    for (size_t i = 0; i < size; ++i) {
      tail_indices[tail_count] = static_cast<std::uint32_t>(i);
      tail_count += static_cast<std::uint32_t>(is_tail[i]);
    }
    for (size_t i = 0; i < tail_count; ++i) tail_values[i] = probabilities[tail_indices[i]];
    store(tail_values + tail_count, splat<Doubles>(0.5 - kCentralRadius));
    compute_tail_quantiles(tail_values, tail_count);
    for (size_t i = 0; i < tail_count; ++i) batch[tail_indices[i]] = tail_values[i];
  }
}

}  // namespace
}  // namespace radical
