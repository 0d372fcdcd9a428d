#include "data/filters.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>

#include "math/matrix.h"
#include "runtime/buffer.h"

namespace radical {
namespace {

// A recursion waits for its own previous result, so several columns advance together.
constexpr size_t kHighpassLanes = 4;
// In periods of the cutoff frequency. The impulse response decays to 1e-4 in this time.
constexpr double kHighpassPaddingPeriods = 2;

using HighpassRow = std::array<double, kHighpassLanes>;

// y[i] = gain (x[i] - 2 x[i - 1] + x[i - 2]) - a1 y[i - 1] - a2 y[i - 2].
class HighpassSection {
 public:
  // Starts in the steady state for the constant input `first`.
  HighpassSection(double cutoff, const HighpassRow& first) : input_(first) {
    const double warped = std::tan(kPi * cutoff);
    gain_ = 1 / (1 + std::sqrt(2.0) * warped + warped * warped);
    a1_ = 2 * (warped * warped - 1) * gain_;
    a2_ = (1 - std::sqrt(2.0) * warped + warped * warped) * gain_;
  }

  HighpassRow filter_row(const HighpassRow& row) {
    // Keeps the response to a constant input from decaying into slow subnormal numbers.
    constexpr double kSubnormalGuard = 1e-290;
    RADICAL_UNROLL
    for (size_t j = 0; j < kHighpassLanes; ++j) {
      const double difference = row[j] - input_[j];
      const double forcing = gain_ * (difference - difference_[j]) + kSubnormalGuard;
      const double output = (forcing - a2_ * previous_output_[j]) - a1_ * output_[j];
      input_[j] = row[j];
      difference_[j] = difference;
      previous_output_[j] = output_[j];
      output_[j] = output;
    }
    return output_;
  }

 private:
  double gain_;
  double a1_;
  double a2_;
  HighpassRow input_;
  HighpassRow difference_{};
  HighpassRow output_{};
  HighpassRow previous_output_{};
};

// Filters `row_count` consecutive rows, extended at both ends by reflecting their deviations from
// the local trend. `offsets` locates the first row of each lane in both `in` and `out`. Where
// `is_spike` is 1, reads the previous row.
void highpass_run(const double* in, const std::array<size_t, kHighpassLanes>& offsets,
                  const std::uint8_t* is_spike, size_t row_count, double cutoff, double* out) {
  const auto load_row = [&](const double* values, size_t row) {
    HighpassRow result;
    RADICAL_UNROLL
    for (size_t j = 0; j < kHighpassLanes; ++j) result[j] = values[offsets[j] + row];
    return result;
  };
  const auto store_row = [&](size_t row, const HighpassRow& values) {
    RADICAL_UNROLL
    for (size_t j = 0; j < kHighpassLanes; ++j) out[offsets[j] + row] = values[j];
  };
  const auto load_input = [&](size_t row) { return load_row(in, row - is_spike[row]); };
  const size_t last = row_count - 1;
  const size_t padding = std::min(last, static_cast<size_t>(kHighpassPaddingPeriods / cutoff));

  // Returns the rows beyond the first or last one, from the nearest outwards.
  const auto extend_run = [&](bool is_end) {
    const auto load_inner = [&](size_t i) { return load_input(is_end ? last - i : i); };
    // The least-squares slope over one period, in the inward direction.
    const size_t span = std::min(last, static_cast<size_t>(1 / cutoff));
    const auto width = static_cast<double>(span);
    HighpassRow slope{};
    for (size_t i = 0; span > 0 && i <= span; ++i) {
      const double weight =
          (12 * static_cast<double>(i) - 6 * width) / (width * (width + 1) * (width + 2));
      const HighpassRow row = load_inner(i);
      for (size_t j = 0; j < kHighpassLanes; ++j) slope[j] += weight * row[j];
    }
    std::vector<HighpassRow> rows(padding);
    for (size_t i = 1; i <= padding; ++i) {
      rows[i - 1] = load_inner(i);
      for (size_t j = 0; j < kHighpassLanes; ++j) {
        rows[i - 1][j] -= 2 * static_cast<double>(i) * slope[j];
      }
    }
    return rows;
  };
  const std::vector<HighpassRow> head = extend_run(false);
  std::vector<HighpassRow> tail = extend_run(true);

  HighpassSection forward(cutoff, padding > 0 ? head.back() : load_input(0));
  for (size_t i = padding; i-- > 0;) forward.filter_row(head[i]);
  for (size_t i = 0; i < row_count; ++i) store_row(i, forward.filter_row(load_input(i)));
  for (HighpassRow& row : tail) row = forward.filter_row(row);

  HighpassSection backward(cutoff, HighpassRow{});
  for (size_t i = padding; i-- > 0;) backward.filter_row(tail[i]);
  for (size_t i = row_count; i-- > 0;) store_row(i, backward.filter_row(load_row(out, i)));
}

// Writes the differences to `out`, a matrix of the original shape, and returns their rows.
RowIndices write_differences(const Context& context, const DataView& x, double* out) {
  const std::vector<RowRange> runs = x.list_consecutive_runs();
  context.thread_pool.run(x.get_column_count(), [&](size_t column, size_t) {
    const double* values = x.get_original_column(column);
    for (const RowRange& run : runs) {
      const size_t first_row = x.get_original_row(run.begin);
      context.kernels.doubles.standardize(
          values + first_row + 1, values + first_row, run.end - run.begin - 1, 0, 1,
          out + column * x.get_original_row_count() + first_row + 1);
    }
  });
  RowIndices rows(x.get_row_count() - runs.size());
  auto next = rows.begin();
  for (const RowRange& run : runs) {
    for (size_t row = run.begin + 1; row < run.end; ++row) {
      *next++ = static_cast<std::uint32_t>(row);
    }
  }
  return rows;
}

RowIndices find_column_spikes(const DataView& x, size_t column, const std::vector<RowRange>& runs) {
  // Independent Laplace values have such a spike in under 1 of 100,000 rows.
  constexpr double kMinSpikeRatio = 8;
  const double* values = x.get_original_column(column);
  const auto get_step = [&](size_t row) { return std::abs(values[row] - values[row - 1]); };
  double step_sum = 0;
  for (const RowRange& run : runs) {
    const auto size = static_cast<Index>(run.end - run.begin - 1);
    const double* first = values + x.get_original_row(run.begin);
    step_sum += (Vector::Map(first + 1, size) - Vector::Map(first, size)).lpNorm<1>();
  }
  const double threshold = kMinSpikeRatio * step_sum / static_cast<double>(x.get_row_count());
  RowIndices rows;
  for (const RowRange& run : runs) {
    const size_t first_row = x.get_original_row(run.begin);
    for (size_t row = first_row + 2; row + 2 < first_row + run.end - run.begin; ++row) {
      if (get_step(row) <= threshold) continue;
      const double surrounding_step = std::max(
          {get_step(row - 1), get_step(row + 2), std::abs(values[row + 1] - values[row - 1])});
      if (get_step(row) > kMinSpikeRatio * surrounding_step) {
        rows.push_back(static_cast<std::uint32_t>(row));
      }
    }
  }
  return rows;
}

}  // namespace

RowIndices find_spike_rows(const Context& context, const DataView& x) {
  const std::vector<RowRange> runs = x.list_consecutive_runs();
  std::vector<RowIndices> column_rows(x.get_column_count());
  context.thread_pool.run(column_rows.size(), [&](size_t column, size_t) {
    column_rows[column] = find_column_spikes(x, column, runs);
  });
  RowIndices rows;
  for (const RowIndices& part : column_rows) rows.insert(rows.end(), part.begin(), part.end());
  std::sort(rows.begin(), rows.end());
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  return rows;
}

void apply_highpass(const Context& context, const DataView& x, double cutoff, double* out) {
  const std::vector<RowRange> runs = x.list_consecutive_runs();
  const size_t column_count = x.get_column_count();
  const size_t stride = x.get_original_row_count();
  const RowIndices spike_rows = find_spike_rows(context, x);
  std::vector<std::uint8_t> is_spike(stride);
  for (const size_t row : spike_rows) is_spike[row] = 1;
  const size_t task_count = divide_rounding_up(column_count, kHighpassLanes);
  context.thread_pool.run(task_count, [&](size_t task, size_t) {
    for (const RowRange& run : runs) {
      const size_t first_row = x.get_original_row(run.begin);
      // Spare lanes repeat the last column.
      std::array<size_t, kHighpassLanes> offsets{};
      for (size_t j = 0; j < kHighpassLanes; ++j) {
        const size_t column = std::min(task * kHighpassLanes + j, column_count - 1);
        offsets[j] = column * stride + first_row;
      }
      highpass_run(x.get_original_column(0), offsets, &is_spike[first_row], run.end - run.begin,
                   cutoff, out);
    }
  });
  for (size_t column = 0; column < column_count; ++column) {
    const double* values = x.get_original_column(column);
    for (const size_t row : spike_rows) out[column * stride + row] += values[row] - values[row - 1];
  }
}

DataView copy_transformed_rows(const Context& context, const DataView& x,
                               const AffineTransform& transform) {
  const size_t k = get_output_count(x, transform);
  const auto values = std::make_shared<Buffer<double>>(x.get_row_count() * k);
  apply_transform(context, x, transform, values->data());
  RowLayout layout;
  layout.segments = x.list_consecutive_runs();
  return {values->data(), x.get_row_count(), k, std::move(layout), values};
}

DataView apply_filter(const Context& context, const DataView& x, const RowFilter& filter) {
  if (filter.type == FilterType::kNone) return x;
  const auto values =
      std::make_shared<Buffer<double>>(x.get_original_row_count() * x.get_column_count());
  DataView filtered = x.replace_values(values->data(), values);
  if (filter.type == FilterType::kDifference) {
    return filtered.select_rows(write_differences(context, x, values->data()));
  }
  apply_highpass(context, x, filter.cutoff, values->data());
  return filtered;
}

double compute_noise_gain(const RowFilter& filter) {
  if (filter.type != FilterType::kHighpass) return filter.type == FilterType::kDifference ? 2 : 1;
  // The mean over frequencies f of (1 + (t / tan(pi f))^4)^-2, for t = tan(pi cutoff), by residues.
  const double t = std::tan(kPi * filter.cutoff);
  const double denominator = 1 + std::sqrt(2.0) * t + t * t;
  const double single_pass_gain = (1 + t / std::sqrt(2.0)) / denominator;
  const double derivative =
      (1 / std::sqrt(2.0) - single_pass_gain * (std::sqrt(2.0) + 2 * t)) / denominator;
  return single_pass_gain + t * derivative / 4;
}

RowIndices map_outlier_rows(const DataView& x, const DataView& filtered, const RowFilter& filter,
                            const RowIndices& outlier_rows) {
  if (filter.type != FilterType::kDifference || outlier_rows.empty()) return outlier_rows;
  // Row r is part of the differences r and r + 1. One outlying difference alone is a step.
  enum Status : std::uint8_t { kAbsent, kOutlier, kFitted };
  std::vector<Status> statuses(x.get_original_row_count() + 1, kAbsent);
  for (size_t row = 0; row < filtered.get_row_count(); ++row) {
    statuses[filtered.get_original_row(row)] = kFitted;
  }
  for (const size_t row : outlier_rows) statuses[row] = kOutlier;
  RowIndices rows;
  for (size_t row = 0; row < x.get_row_count(); ++row) {
    const size_t original_row = x.get_original_row(row);
    if (std::max(statuses[original_row], statuses[original_row + 1]) == kOutlier) {
      rows.push_back(static_cast<std::uint32_t>(original_row));
    }
  }
  return rows;
}

}  // namespace radical
