// MT19937 (Matsumoto and Nishimura, 1998), a vector of words at a time.
#pragma once

#include "simd/pair_kernels.h"
#include "simd/vector.h"

namespace radical {
namespace {

// A word depends on none of the 226 before it, so the lanes of a vector are independent.
inline void extend_twister(std::uint32_t* words, size_t count) {
  constexpr size_t kMiddleOffset = 397;
  constexpr std::uint32_t kUpperMask = 0x80000000;
  constexpr std::uint32_t kTwistMatrix = 0x9908b0df;
  for (size_t i = 0; i < count; i += kLanes<float>) {
    const auto next = load<Words>(words + i + 1);
    const Words joined = (load<Words>(words + i) & kUpperMask) | (next & ~kUpperMask);
    store(words + i + kTwisterWordCount,
          load<Words>(words + i + kMiddleOffset) ^ (joined >> 1) ^ (-(next & 1) & kTwistMatrix));
  }
}

// integers * scale, for integers below 2^52 and a scale that is a power of 2.
RADICAL_INLINE Doubles scale_integers(LongWords integers, double scale) {
  const double offset = 0x1p52 * scale;
  return bit_cast<Doubles>(integers | bit_cast<std::uint64_t>(offset)) - offset;
}

inline void convert_twister_words(const std::uint32_t* words, size_t n, double* probabilities) {
  constexpr int kFirstShift = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 0 : 32;
  constexpr std::uint64_t kWordMask = 0xffffffff;
  // R's uniform generator returns this in place of 0.
  const auto min_uniform = splat<Doubles>(0.5 / (0x1p32 - 1));
  for (size_t i = 0; i < n; i += kLanes<double>) {
    auto word = load_partial_vector<Words>(words + 2 * i, 2 * (n - i));
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    word ^= word >> 18;
    const auto pair = bit_cast<LongWords>(word);
    const Doubles integer = scale_integers(((pair >> kFirstShift) & kWordMask) >> 5, 1);
    const Doubles fraction = scale_integers((pair >> (32 - kFirstShift)) & kWordMask, 0x1p-32);
    store_partial_vector(probabilities + i, n - i,
                         (integer + max(fraction, min_uniform)) * 0x1p-27);
  }
}

}  // namespace
}  // namespace radical
