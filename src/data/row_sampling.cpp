#include "data/row_sampling.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/sampling.h"

namespace radical {
namespace {

// Rows that agree in this many columns are rare unless they agree in all.
constexpr size_t kMaxHashedColumnCount = 8;
constexpr size_t kRowsPerHashTask = 16384;
// Finds any row whose copies are over about 1% of all rows. Rarer copies may share a key.
constexpr size_t kDuplicateProbeSize = 512;

// To about 9 digits, so that the rounding errors of earlier arithmetic rarely change a key.
std::uint64_t round_bits(double value) {
  constexpr int kDroppedBitCount = 22;
  return (get_bits(value) + (std::uint64_t{1} << (kDroppedBitCount - 1))) >> kDroppedBitCount;
}

// Replaces each key by a hash of the key and the number of its earlier copies. Returns whether
// there were any copies.
bool separate_duplicate_keys(RowKeys& keys) {
  struct Slot {
    std::uint64_t key;
    std::uint64_t count;
  };
  size_t mask = 1;
  while (mask < 2 * keys.size()) mask = 2 * mask + 1;
  std::vector<Slot> table(mask + 1);
  bool has_duplicates = false;
  for (std::uint64_t& key : keys) {
    size_t index = key & mask;
    while (table[index].count > 0 && table[index].key != key) index = (index + 1) & mask;
    const std::uint64_t copy = table[index].count++;
    table[index].key = key;
    if (copy == 0) continue;
    key = hash_key(key + copy);
    has_duplicates = true;
  }
  return has_duplicates;
}

}  // namespace

RowKeys compute_row_keys(const Context& context, const DataView& x) {
  const size_t n = x.get_row_count();
  const size_t column_count = std::min(x.get_column_count(), kMaxHashedColumnCount);
  RowKeys keys(n);
  context.thread_pool.run(divide_rounding_up(n, kRowsPerHashTask), [&](size_t task, size_t) {
    const size_t begin = task * kRowsPerHashTask;
    const size_t end = std::min(begin + kRowsPerHashTask, n);
    for (size_t j = 0; j < column_count; ++j) {
      const double* values = x.get_original_column(j * x.get_column_count() / column_count);
      for (size_t i = begin; i < end; ++i) {
        keys[i] = hash_key(keys[i] ^ round_bits(values[x.get_original_row(i)]));
      }
    }
  });
  RowKeys probe(std::min(n, kDuplicateProbeSize));
  for (size_t i = 0; i < probe.size(); ++i) probe[i] = keys[get_sampled_row(i, probe.size(), n)];
  if (separate_duplicate_keys(probe)) separate_duplicate_keys(keys);
  return keys;
}

RowIndices draw_row_sample(const RowKeys& keys, size_t size) {
  size = std::min(size, keys.size());
  // A bucket sort of the keys under a limit that nearly always leaves `size` of them.
  const auto n = static_cast<double>(keys.size());
  std::vector<std::pair<std::uint64_t, std::uint32_t>> selected;
  double count = static_cast<double>(size) + 4 * std::sqrt(static_cast<double>(size));
  for (; selected.size() < size; count *= 2) {
    selected.clear();
    selected.reserve(static_cast<size_t>(std::min(2 * count, n)));
    const std::uint64_t limit = count < n ? static_cast<std::uint64_t>(count / n * 0x1p64) : ~0ULL;
    for (std::uint32_t row = 0; row < keys.size(); ++row) {
      if (keys[row] <= limit) selected.emplace_back(keys[row], row);
    }
  }
  const double scale = std::max(n / (count / 2), 1.0) * 0x1p-64 * static_cast<double>(size);
  const auto get_bucket = [&](std::uint64_t key) {
    return std::min(static_cast<size_t>(static_cast<double>(key) * scale), size);
  };
  std::vector<std::uint32_t> ends(size + 2);
  for (const auto& entry : selected) ++ends[get_bucket(entry.first) + 1];
  for (size_t i = 1; i < ends.size(); ++i) ends[i] += ends[i - 1];
  RowIndices rows(selected.size());
  for (const auto& [key, row] : selected) {
    rows[ends[get_bucket(key)]++] = row;
  }
  for (size_t i = 1; i < rows.size(); ++i) {
    for (size_t j = i; j > 0 && keys[rows[j]] < keys[rows[j - 1]]; --j) {
      std::swap(rows[j], rows[j - 1]);
    }
  }
  rows.resize(size);
  return rows;
}

}  // namespace radical
