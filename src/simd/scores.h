// Score functions psi and their derivatives.
#pragma once

#include "simd/lane_sums.h"

namespace radical {
namespace {

// Beyond this argument exp() is irrelevant beside 1, and within the range of compute_exp().
inline constexpr int kMaxExpArgument = 60;
// Values whose table entries are gathered together, so that the loads need not wait for stores.
inline constexpr size_t kLookupBatchSize = 256;

RADICAL_INLINE Doubles compute_tanh(Doubles x) {
  const auto limit = splat<Doubles>(double{kMaxExpArgument});
  return 1.0 - 2.0 / (compute_exp<double>(max(min(x + x, limit), -limit)) + 1.0);
}

// A minimax rational function, which has half the latency of the exponential. Its error is under
// 6e-7 for |x| <= 6.5, and it exceeds 1 at kSaturation, so that the tails are exactly flat.
RADICAL_INLINE Floats compute_tanh(Floats signed_x) {
  constexpr float kSaturation = 8;
  // The bits of nonnegative floats compare as integers do, which is faster.
  const auto bits = bit_cast<Ints>(signed_x);
  const auto x =
      bit_cast<Floats>(min(bits & kMagnitudeBits, bit_cast<Ints>(splat<Floats>(kSaturation))));
  const Floats u = x * x;
  const Floats numerator = 1.0F + u * (0.12382319F + u * (2.3485096e-3F + u * 4.2726622e-6F));
  const Floats denominator = 1.0F + u * (0.45715249F + u * (2.1405213e-2F + u * 1.5016101e-4F));
  const Ints magnitude = min(bit_cast<Ints>(x * numerator / denominator), splat<Ints>(kBitsOfOne));
  return bit_cast<Floats>(magnitude | (bits & ~kMagnitudeBits));
}

template <typename T>
RADICAL_INLINE void clear_padding(T* y, size_t row_count) {
  for (size_t i = row_count; i % kLanes<T> != 0; ++i) y[i] = 0;
}

template <typename T>
void apply_tanh(const ScoreCoefficients c, T* y, size_t row_count, ScoreSums& sums) {
  const auto linear = static_cast<T>(c.linear);
  const auto odd = static_cast<T>(c.odd);
  const auto even = static_cast<T>(c.even);
  const auto offset = static_cast<T>(c.offset);
  const auto scale = static_cast<T>(c.scale);
  const auto odd_slope = static_cast<T>(c.scale * c.odd);
  const auto even_slope = static_cast<T>(2 * c.scale * c.even);
  clear_padding(y, row_count);
  Vec<T> powers[4] = {};
  Vec<T> products[4] = {};
  // Each tanh is started one iteration early, so that the sums do not wait for its division.
  const size_t last = (row_count - 1) / kLanes<T> * kLanes<T>;
  Vec<T> next_t = compute_tanh(scale * load<Vec<T>>(y));
  for (size_t i = 0; i < row_count; i += kLanes<T>) {
    const auto value = load<Vec<T>>(y + i);
    const Vec<T> t = next_t;
    next_t = compute_tanh(scale * load<Vec<T>>(y + min(i + kLanes<T>, last)));
    store(y + i, offset + linear * value + (odd + even * t) * t);
    const Vec<T> t_square = t * t;
    const Vec<T> square = value * value;
    powers[0] += t;
    powers[1] += t_square;
    powers[2] += t_square * t;
    powers[3] += t_square * t_square;
    products[0] += value * t;
    products[1] += value * t_square;
    products[2] += square;
    products[3] += (square - square * t_square) * (odd_slope + even_slope * t);
  }
  clear_padding(y, row_count);
  double power[4] = {};
  double product[4] = {};
  add_lane_sums<4, T>(powers, power);
  add_lane_sums<4, T>(products, product);
  const auto n = static_cast<double>(row_count);
  sums.slope +=
      c.linear * n + c.scale * (c.odd * (n - power[1]) + 2 * c.even * (power[0] - power[2]));
  sums.square += product[2];
  sums.slope_square += c.linear * product[2] + product[3];
  sums.product += c.linear * product[2] + c.odd * product[0] + c.even * product[1];
  for (size_t i = 0; i < 4; ++i) sums.tanh_powers[i] += power[i];
  for (size_t i = 0; i < 2; ++i) sums.tanh_products[i] += product[i];
}

template <typename T>
struct ScoreValues {
  Vec<T> value;
  Vec<T> slope;
};

template <typename T>
struct GaussianScore {
  T factor;

  RADICAL_INLINE ScoreValues<T> evaluate(Vec<T> y, size_t /*row*/) const {
    const Vec<T> density =
        factor * compute_exp<T>(-min(T{0.5} * y * y, splat<Vec<T>>(T{kMaxExpArgument})));
    return {y * density, (T{1} - y * y) * density};
  }
};

template <typename T>
struct CubeScore {
  T factor;

  RADICAL_INLINE ScoreValues<T> evaluate(Vec<T> y, size_t /*row*/) const {
    const Vec<T> square = factor * y * y;
    return {square * y, T{3} * square};
  }
};

// The table entries of a batch of rows.
template <typename T>
struct TableScore {
  using FloatLanes = typename Traits<T>::FloatLanes;

  T center;
  T inverse_scale;
  ScoreLine lines[kLookupBatchSize];

  RADICAL_INLINE void gather_lines(const Score& score, const T* y, size_t row_count) {
    const LogGrid grid = score.grid;
    std::int32_t bins[kLookupBatchSize];
    size_t end = 0;
    for (; end < row_count; end += kLanes<T>) {
      const Vec<T> value = mask_trailing_lanes<T>(row_count - end, load<Vec<T>>(y + end));
      const auto u = __builtin_convertvector((value - center) * inverse_scale, FloatLanes);
      store(bins + end, compute_bin_index<typename Traits<T>::IntLanes>(u, grid));
    }
    const ScoreLine* table = score.lines;
    RADICAL_UNROLL
    for (size_t i = 0; i < end; ++i) store(lines + i, load<std::uint64_t>(table + bins[i]));
  }

  RADICAL_INLINE ScoreValues<T> evaluate(Vec<T> y, size_t row) const {
    Vec<T> intercept{};
    Vec<T> slope{};
    if constexpr (sizeof(T) == sizeof(float)) {
      const auto first = load<Floats>(lines + row);
      const auto second = load<Floats>(lines + row + kLanes<T> / 2);
      intercept = shuffle_lanes<select_alternate<0>, T>(first, second, make_lane_list<kLanes<T>>());
      slope = shuffle_lanes<select_alternate<1>, T>(first, second, make_lane_list<kLanes<T>>());
    } else {
      RADICAL_UNROLL
      for (size_t lane = 0; lane < kLanes<T>; ++lane) {
        intercept[lane] = lines[row + lane].intercept;
        slope[lane] = lines[row + lane].slope;
      }
    }
    return {intercept + slope * ((y - center) * inverse_scale), slope * inverse_scale};
  }
};

template <typename T, typename Function>
RADICAL_INLINE void apply_function(const Function& function, T* y, size_t row_count,
                                   ScoreSums& sums) {
  Vec<T> lanes[4] = {};
  for (size_t i = 0; i < row_count; i += kLanes<T>) {
    const Vec<T> value = mask_trailing_lanes<T>(row_count - i, load<Vec<T>>(y + i));
    const ScoreValues<T> psi = function.evaluate(value, i);
    store(y + i, mask_trailing_lanes<T>(row_count - i, psi.value));
    lanes[0] += mask_trailing_lanes<T>(row_count - i, psi.slope);
    lanes[1] += value * value;
    lanes[2] += psi.slope * (value * value);
    lanes[3] += psi.value * value;
  }
  double totals[4] = {};
  add_lane_sums<4, T>(lanes, totals);
  sums.slope += totals[0];
  sums.square += totals[1];
  sums.slope_square += totals[2];
  sums.product += totals[3];
}

template <typename T>
void apply_table(const Score& score, T* y, size_t row_count, ScoreSums& sums) {
  TableScore<T> table;
  table.center = static_cast<T>(score.grid.center);
  table.inverse_scale = static_cast<T>(score.grid.inverse_scale);
  for (size_t first = 0; first < row_count; first += kLookupBatchSize) {
    const size_t count = min(kLookupBatchSize, row_count - first);
    table.gather_lines(score, y + first, count);
    apply_function(table, y + first, count, sums);
  }
}

template <typename T>
void apply_score(const Score& score, T* y, size_t row_count, ScoreSums& sums) {
  const auto factor = static_cast<T>(score.coefficients.odd);
  switch (score.kind) {
    case ScoreKind::kTanh:
      return apply_tanh(score.coefficients, y, row_count, sums);
    case ScoreKind::kGaussian:
      return apply_function(GaussianScore<T>{factor}, y, row_count, sums);
    case ScoreKind::kCube:
      return apply_function(CubeScore<T>{factor}, y, row_count, sums);
    case ScoreKind::kTable:
      return apply_table(score, y, row_count, sums);
  }
}

}  // namespace
}  // namespace radical
