// Deterministic pseudorandom sampling, which does not use the caller's random number generator.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace radical {

inline std::uint64_t get_bits(double value) {
  value += 0.0;  // maps -0 to +0
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

// The output function of SplitMix64 (Steele, Lea and Flood, 2014).
inline std::uint64_t hash_key(std::uint64_t key) {
  key = (key + 1) * 0x9e3779b97f4a7c15U;
  key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9U;
  key = (key ^ (key >> 27)) * 0x94d049bb133111ebU;
  return key ^ (key >> 31);
}

// Strictly between 0 and 1.
inline double hash_to_uniform(std::uint64_t key) {
  return (static_cast<double>(hash_key(key) >> 12) + 0.5) * 0x1p-52;
}

// One row from the ith of `size` equal strata. A fixed stride could alias a periodic signal.
inline std::size_t get_sampled_row(std::size_t i, std::size_t size, std::size_t row_count) {
  if (size == row_count) return i;
  const std::size_t first = i * row_count / size;
  return first + hash_key(i) % ((i + 1) * row_count / size - first);
}

template <typename Value>
std::vector<double> draw_stratified_sample(std::size_t row_count, std::size_t max_size,
                                           const Value& get_value) {
  const std::size_t size = row_count < max_size ? row_count : max_size;
  std::vector<double> sample(size);
  for (std::size_t i = 0; i < size; ++i) sample[i] = get_value(get_sampled_row(i, size, row_count));
  return sample;
}

// Like std::nth_element() for each of `count` increasing `ranks`, but without its mispredicted
// branches, which are most of its time.
void select_ranks(std::vector<double>& values, const std::size_t* ranks, std::size_t count);

// Reorders `values`. `probabilities` must increase.
template <std::size_t Count>
std::array<double, Count> select_quantiles(std::vector<double>& values,
                                           std::array<double, Count> probabilities) {
  std::array<std::size_t, Count> ranks{};
  for (std::size_t i = 0; i < Count; ++i) {
    ranks[i] = static_cast<std::size_t>(
        std::lround(probabilities[i] * static_cast<double>(values.size() - 1)));
  }
  select_ranks(values, ranks.data(), Count);
  std::array<double, Count> quantiles{};
  for (std::size_t i = 0; i < Count; ++i) quantiles[i] = values[ranks[i]];
  return quantiles;
}

inline double select_quantile(std::vector<double>& values, double probability) {
  return select_quantiles<1>(values, {probability})[0];
}

}  // namespace radical
