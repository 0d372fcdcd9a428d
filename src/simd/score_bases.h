// The basis functions of an estimated score, at the edges of a histogram.
#pragma once

#include "simd/scores.h"

namespace radical {
namespace {

inline void evaluate_sigmoid(const float* u, size_t n, float location, float scale, double* out) {
  for (size_t i = 0; i < n; i += kLanes<float>) {
    HalfFloats halves[2];
    store(halves, compute_tanh((load<Floats>(u + i) - location) * scale));
    store(out + i, __builtin_convertvector(halves[0], Doubles));
    store(out + i + kLanes<double>, __builtin_convertvector(halves[1], Doubles));
  }
}

inline void combine_adjacent_rows(Panel<const double> a, const double* weights,
                                  const double* next_weights, double* out) {
  // Two vectors divide every padded stride, and halve the overhead of the inner loop.
  constexpr size_t kNext = kLanes<double>;
  for (size_t i = 0; i < a.stride; i += 2 * kNext) {
    const Doubles weight[2] = {load<Doubles>(weights + i), load<Doubles>(weights + i + kNext)};
    const Doubles next_weight[2] = {load<Doubles>(next_weights + i),
                                    load<Doubles>(next_weights + i + kNext)};
    for (size_t start = i; start < a.columns * a.stride; start += a.stride) {
      RADICAL_UNROLL
      for (size_t half = 0; half < 2; ++half) {
        const double* values = a.data + start + half * kNext;
        store(out + start + half * kNext,
              weight[half] * load<Doubles>(values) + next_weight[half] * load<Doubles>(values + 1));
      }
    }
  }
}

}  // namespace
}  // namespace radical
