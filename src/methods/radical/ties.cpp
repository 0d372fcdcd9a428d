#include "methods/radical/ties.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "data/quantization.h"
#include "math/sampling.h"

namespace radical {
namespace {

// The sd that RADICAL's own augmentation uses, which is enough to join clusters at one grid step.
constexpr double kJitterSd = 0.175;

// For each key, how many keys equal it.
std::vector<std::uint32_t> count_multiplicities(const std::vector<std::uint64_t>& keys) {
  constexpr std::uint32_t kEmpty = UINT32_MAX;
  size_t slot_count = 1;
  while (slot_count < 2 * keys.size()) slot_count *= 2;
  std::vector<std::uint32_t> table(slot_count, kEmpty);
  std::vector<std::uint32_t> first(keys.size());
  std::vector<std::uint32_t> count(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    size_t slot = hash_key(keys[i]) & (slot_count - 1);
    while (table[slot] != kEmpty && keys[table[slot]] != keys[i]) {
      slot = (slot + 1) & (slot_count - 1);
    }
    if (table[slot] == kEmpty) table[slot] = static_cast<std::uint32_t>(i);
    first[i] = table[slot];
    ++count[first[i]];
  }
  for (std::uint32_t& row : first) row = count[row];
  return first;
}

// Whether a sample contains a key twice: a fast necessary condition for heavy ties.
template <typename Key>
bool has_sampled_ties(size_t row_count, size_t size, const Key& get_key) {
  std::vector<std::uint64_t> keys(std::min(row_count, size));
  for (size_t i = 0; i < keys.size(); ++i) {
    keys[i] = get_key(get_sampled_row(i, keys.size(), row_count));
  }
  const auto counts = count_multiplicities(keys);
  return *std::max_element(counts.begin(), counts.end()) > 1;
}

template <typename Key>
std::vector<std::uint32_t> count_ties(size_t row_count, size_t m, const Key& get_key) {
  // The expected sample count of a value that occurs in m rows.
  constexpr size_t kExpectedTieCount = 16;
  if (!has_sampled_ties(row_count, kExpectedTieCount * row_count / m, get_key)) return {};
  std::vector<std::uint64_t> keys(row_count);
  for (size_t i = 0; i < row_count; ++i) keys[i] = get_key(i);
  return count_multiplicities(keys);
}

double compute_mean(const std::vector<std::uint32_t>& counts) {
  const double sum = std::accumulate(counts.begin(), counts.end(), 0.0);
  return counts.empty() ? 0 : sum / static_cast<double>(counts.size());
}

// Undoes rounding, in distribution, by adding up to half a step to each value.
void dither_lattice(const DataView& x, const Matrix& weights, size_t m, Matrix& whitened) {
  // A column with fewer levels is discrete rather than rounded.
  constexpr double kMinRoundedStepCount = 12;
  Vector steps(static_cast<Index>(x.get_column_count()));
  for (size_t j = 0; j < x.get_column_count(); ++j) {
    steps.data()[j] = estimate_lattice_step(x, j, kMinRoundedStepCount);
  }
  double mean_multiplicity = 0;
  for (size_t j = 0; j < x.get_column_count(); ++j) {
    if (steps.data()[j] == 0) continue;
    const auto get_key = [&](size_t row) { return get_bits(x.get_value(row, j)); };
    mean_multiplicity =
        std::max(mean_multiplicity, compute_mean(count_ties(x.get_row_count(), m, get_key)));
  }
  // With more columns, the plane of a pair is less likely to contain a direction of the lattice.
  constexpr double kSpacingsPerTieAndColumn = 8;
  if (kSpacingsPerTieAndColumn * mean_multiplicity <
      static_cast<double>(m * x.get_column_count())) {
    return;
  }
  for (size_t j = 0; j < x.get_column_count(); ++j) {
    Vector noise(whitened.rows());
    for (size_t i = 0; i < x.get_row_count(); ++i) {
      noise.data()[i] = steps.data()[j] * (hash_to_uniform(j * x.get_row_count() + i) - 0.5);
    }
    for (Index k = 0; k < whitened.cols(); ++k) {
      whitened.col(k) += weights(static_cast<Index>(j), k) * noise;
    }
  }
}

// Whether the rows lie on a lattice with few levels per axis, as mixtures of counts do. Then the
// differences between distinct rows repeat, which resampling continuous data never causes.
bool is_coarse_lattice(const Matrix& whitened) {
  constexpr double kMaxLevelCount = 16;      // per component
  constexpr double kMinRepeatCount = 4;      // fewer can occur by chance
  constexpr size_t kMaxSampleSize = 100000;  // bounds the time
  const auto compute_key = [](double value) {
    return hash_key(get_bits(std::round(value * 0x1p36)));
  };
  const std::vector<double> projections =
      draw_stratified_sample(get_row_count(whitened), kMaxSampleSize, [&](size_t row) {
        double projection = 0;
        for (size_t j = 0; j < get_column_count(whitened); ++j) {
          projection +=
              hash_to_uniform(j) * whitened(static_cast<Index>(row), static_cast<Index>(j));
        }
        return projection;
      });
  // In the order of their keys, equal rows are adjacent and the rest are shuffled.
  std::vector<std::pair<std::uint64_t, double>> keyed(projections.size());
  for (size_t i = 0; i < projections.size(); ++i) {
    keyed[i] = {compute_key(projections[i]), projections[i]};
  }
  std::sort(keyed.begin(), keyed.end());
  std::vector<std::uint64_t> differences;
  for (size_t i = 1; i < projections.size(); ++i) {
    const std::uint64_t key = compute_key(keyed[i].second - keyed[i - 1].second);
    if (key != compute_key(0)) differences.push_back(key);
  }
  const auto count = static_cast<double>(differences.size());
  const double repeat_count = count * (compute_mean(count_multiplicities(differences)) - 1) / 2;
  const double cell_count = std::pow(kMaxLevelCount, static_cast<double>(whitened.cols()));
  return repeat_count >= std::max(kMinRepeatCount, count * count / (2 * cell_count));
}

// Silence and discrete sources repeat whole rows. Gaussian noise is isotropic.
void jitter_repeated_rows(const Context& context, size_t m, Matrix& whitened) {
  const size_t row_count = get_row_count(whitened);
  const auto counts = count_ties(row_count, m, [&](size_t row) {
    std::uint64_t key = 0;
    for (Index j = 0; j < whitened.cols(); ++j) {
      // Single precision lets rows count as equal if they differ only by rounding.
      key = hash_key(key ^ get_bits(static_cast<float>(whitened(static_cast<Index>(row), j))));
    }
    return key;
  });
  if (counts.empty()) return;
  // Rows of a bootstrap sample occur twice on average, which does not affect the search.
  constexpr double kMinMeanMultiplicity = 3;
  const bool has_heavy_ties = *std::max_element(counts.begin(), counts.end()) > m ||
                              compute_mean(counts) >= kMinMeanMultiplicity;
  const bool is_coarse = is_coarse_lattice(whitened);
  if (!has_heavy_ties && !is_coarse) return;

  std::vector<double> noise(row_count);
  for (size_t j = 0; j < get_column_count(whitened); ++j) {
    for (size_t i = 0; i < row_count; ++i) noise[i] = hash_to_uniform(~(j * row_count + i));
    context.kernels.compute_normal_quantiles(noise.data(), row_count);
    double* column = whitened.data() + j * row_count;
    for (size_t i = 0; i < row_count; ++i) {
      column[i] += is_coarse || counts[i] > 1 ? kJitterSd * noise[i] : 0;
    }
  }
}

}  // namespace

void break_ties(const Context& context, const DataView& x, const Matrix& weights, size_t m,
                Matrix& whitened) {
  // In this order, because discrete sources can be mistaken for rounding, and dither would remove
  // their ties.
  jitter_repeated_rows(context, m, whitened);
  dither_lattice(x, weights, m, whitened);
}

}  // namespace radical
