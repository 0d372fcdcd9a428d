// Kernels of the source model whose variances vary across transform coefficients. Every length is a
// multiple of kMaxLanes.
#pragma once

#include "simd/vector.h"

namespace radical {
namespace {

// In-place radix-2 FFT of `size` complex rows in bit-reversed order, with one transform per lane.
RADICAL_INLINE void compute_fft(float* rows, size_t size, const float* roots) {
  for (size_t half = 1; half < size; half *= 2) {
    const size_t root_step = size / half;
    for (size_t begin = 0; begin < size; begin += 2 * half) {
      for (size_t i = 0; i < half; ++i) {
        const float cosine = roots[i * root_step];
        const float sine = roots[i * root_step + 1];
        float* a = rows + (begin + i) * 2 * kMaxLanes;
        float* b = a + half * 2 * kMaxLanes;
        RADICAL_UNROLL
        for (size_t real = 0; real < kMaxLanes; real += kLanes<float>) {
          const size_t imaginary = real + kMaxLanes;
          const Floats x = cosine * load<Floats>(b + real) + sine * load<Floats>(b + imaginary);
          const Floats y = cosine * load<Floats>(b + imaginary) - sine * load<Floats>(b + real);
          const auto u = load<Floats>(a + real);
          const auto v = load<Floats>(a + imaginary);
          store(a + real, u + x);
          store(a + imaginary, v + y);
          store(b + real, u - x);
          store(b + imaginary, v - y);
        }
      }
    }
  }
}

inline void compute_dct4(const Dct4Plan& plan, const float* in, float* work, float* out,
                         size_t out_stride) {
  const size_t half = plan.size / 2;
  for (size_t i = 0; i < half; ++i) {
    float* row = work + size_t{plan.bit_reversal[i]} * 2 * kMaxLanes;
    for (size_t lane = 0; lane < kMaxLanes; lane += kLanes<float>) {
      const auto x = load<Floats>(in + 2 * i * kMaxLanes + lane);
      const auto y = load<Floats>(in + (plan.size - 1 - 2 * i) * kMaxLanes + lane);
      store(row + lane, plan.twiddles[2 * i] * x + plan.twiddles[2 * i + 1] * y);
      store(row + kMaxLanes + lane, plan.twiddles[2 * i] * y - plan.twiddles[2 * i + 1] * x);
    }
  }
  compute_fft(work, half, plan.roots);
  for (size_t i = 0; i < half; ++i) {
    for (size_t lane = 0; lane < kMaxLanes; lane += kLanes<float>) {
      const auto x = load<Floats>(work + 2 * i * kMaxLanes + lane);
      const auto y = load<Floats>(work + (2 * i + 1) * kMaxLanes + lane);
      store(out + 2 * i * out_stride + lane,
            plan.twiddles[2 * i] * x + plan.twiddles[2 * i + 1] * y);
      store(out + (plan.size - 1 - 2 * i) * out_stride + lane,
            plan.twiddles[2 * i + 1] * x - plan.twiddles[2 * i] * y);
    }
  }
}

inline float normalize_magnitudes(float* values, size_t n, float count, float offset) {
  Floats sum{};
  for (size_t i = 0; i < n; i += kLanes<float>) {
    sum += bit_cast<Floats>(load<Ints>(values + i) & kMagnitudeBits);
  }
  const float mean = sum_lanes<float>(sum) / count + offset;
  const float scale = 1 / mean;
  for (size_t i = 0; i < n; i += kLanes<float>) {
    store(values + i, scale * bit_cast<Floats>(load<Ints>(values + i) & kMagnitudeBits));
  }
  return mean;
}

inline void sum_shifted(const float* values, const std::ptrdiff_t* offsets, size_t offset_count,
                        size_t n, float* out) {
  constexpr size_t kWidth = 4;  // independent sums hide the latency of an addition
  size_t i = 0;
  for (; i + kWidth * kLanes<float> <= n; i += kWidth * kLanes<float>) {
    Floats sums[kWidth] = {};
    for (size_t term = 0; term < offset_count; ++term) {
      const float* from = values + offsets[term] + i;
      RADICAL_UNROLL
      for (size_t j = 0; j < kWidth; ++j) sums[j] += load<Floats>(from + j * kLanes<float>);
    }
    RADICAL_UNROLL
    for (size_t j = 0; j < kWidth; ++j) store(out + i + j * kLanes<float>, sums[j]);
  }
  for (; i < n; i += kLanes<float>) {
    Floats sum{};
    for (size_t term = 0; term < offset_count; ++term) {
      sum += load<Floats>(values + offsets[term] + i);
    }
    store(out + i, sum);
  }
}

inline void compute_log_means(float* sums, const float* excluded, const float* counts,
                              float count_factor, float offset, size_t n) {
  // Gives an empty neighbourhood the mean 1, and bounds the cancellation error of the others.
  constexpr float kPseudoCount = 1e-5F;
  for (size_t i = 0; i < n; i += kLanes<float>) {
    const Floats sum = max(load<Floats>(sums + i) - load<Floats>(excluded + i), Floats{});
    const Floats count = max(count_factor * load<Floats>(counts + i) - 1.0F, Floats{});
    store(sums + i, compute_log((sum + kPseudoCount) / (count + kPseudoCount) + offset));
  }
}

inline void predict_inverse_sds(Panel<const float> features, const float* coefficients,
                                float min_sd, size_t n, float* out) {
  const auto limit = splat<Floats>(20.0F);  // the fourth power of the exponential stays finite
  for (size_t i = 0; i < n; i += kLanes<float>) {
    Floats log_sd{};
    for (size_t j = 0; j < features.columns; ++j) {
      log_sd += coefficients[j] * load<Floats>(features.data + j * features.stride + i);
    }
    const Floats sd = compute_exp<float>(max(min(log_sd, limit), -limit));
    store(out + i, load<Floats>(features.data + i) / max(sd, splat<Floats>(min_sd)));
  }
}

template <typename T>
void apply_huber_score(const T* y, const float* inverse_sds, float threshold, size_t n, T* scores,
                       T* slopes) {
  const auto limit = splat<Vec<T>>(static_cast<T>(threshold));
  for (size_t i = 0; i < n; i += kLanes<T>) {
    const auto scale =
        __builtin_convertvector(load<typename Traits<T>::FloatLanes>(inverse_sds + i), Vec<T>);
    const Vec<T> residual = load<Vec<T>>(y + i) * scale;
    const Vec<T> clipped = max(min(residual, limit), -limit);
    store(scores + i, scale * clipped);
    if (slopes != nullptr) store(slopes + i, clipped == residual ? scale * scale : Vec<T>{});
  }
}

inline double compute_clipped_squares(const float* y, const float* inverse_sds, float threshold,
                                      size_t n, float* out) {
  const auto limit = splat<Floats>(threshold * threshold);
  Floats sum{};
  for (size_t i = 0; i < n; i += kLanes<float>) {
    const auto scale = load<Floats>(inverse_sds + i);
    const Floats residual = load<Floats>(y + i) * scale;
    const Floats square = residual * residual;
    store(out + i, min(square, limit));
    sum += min(square, limit) + limit * compute_log(max(square, limit) * (1 / limit[0])) -
           2.0F * compute_log(scale > 0.0F ? scale : splat<Floats>(1.0F));
  }
  return sum_lanes<float>(sum) / 2.0;
}

inline void multiply_elements(const float* a, const float* b, size_t n, float* out) {
  for (size_t i = 0; i < n; i += kLanes<float>) {
    store(out + i, load<Floats>(a + i) * load<Floats>(b + i));
  }
}

inline constexpr VarianceKernels kVarianceKernels = {compute_dct4,
                                                     normalize_magnitudes,
                                                     sum_shifted,
                                                     compute_log_means,
                                                     predict_inverse_sds,
                                                     apply_huber_score<float>,
                                                     apply_huber_score<double>,
                                                     compute_clipped_squares,
                                                     multiply_elements};

}  // namespace
}  // namespace radical
