#include <algorithm>
#include <cmath>

#include "data/coefficients.h"
#include "math/sampling.h"

namespace radical {
namespace {

struct MdctFrame {
  RowRange segment;  // empty for an unused frame
  std::ptrdiff_t first_row;
};

// Covers each segment with the nearest whole number of hops. Nothing if that loses too many rows.
std::vector<MdctFrame> place_frames(const OrderedComponents& components, size_t hop, Mdct variant) {
  // Shorter segments are dominated by their reflections and by the unused frames between them.
  constexpr size_t kMinSegmentFrameCount = 3;
  constexpr double kMinCoveredFraction = 0.75;
  const size_t row_count = components.get_view().get_row_count();
  std::vector<MdctFrame> frames;
  frames.reserve(row_count / hop + 2 * kMaxLanes);
  size_t covered_row_count = 0;
  for (const RowRange& segment : components.get_view().get_layout().segments) {
    const size_t length = segment.end - segment.begin;
    const size_t count = (length + hop / 2) / hop;
    if (count < kMinSegmentFrameCount) continue;
    covered_row_count += length;
    const auto origin = static_cast<std::ptrdiff_t>(segment.begin + length / 2) -
                        static_cast<std::ptrdiff_t>((count + 1) * hop / 2);
    if (!frames.empty()) frames.resize(frames.size() + kMaxFrameRadius);
    for (size_t i = 0; i < count; ++i) {
      const size_t jitter = variant == Mdct::kCosine ? 0 : hash_key(i) % (hop / 2);
      const std::ptrdiff_t first_row = origin + static_cast<std::ptrdiff_t>(i * hop + jitter);
      const auto begin =
          static_cast<size_t>(std::max(first_row, static_cast<std::ptrdiff_t>(segment.begin)));
      const size_t end = std::min(static_cast<size_t>(first_row) + 2 * hop, segment.end);
      const bool is_used = static_cast<double>(components.count_informative_rows(begin, end)) >
                           kMinInformativeFraction * static_cast<double>(end - begin);
      frames.push_back({is_used ? segment : RowRange{0, 0}, first_row});
    }
  }
  if (static_cast<double>(covered_row_count) <
      kMinCoveredFraction * static_cast<double>(row_count)) {
    frames.clear();
  }
  frames.resize(round_up(frames.size(), kMaxLanes));
  return frames;
}

class MdctTables {
 public:
  explicit MdctTables(size_t hop) : window_(2 * hop), bit_reversal_(hop / 2) {
    const auto size = static_cast<double>(hop);
    // The Vorbis window leaks less into distant bins than the sine window.
    for (size_t i = 0; i < hop; ++i) {
      const double sine = std::sin(kPi * (static_cast<double>(i) + 0.5) / (2 * size));
      window_[i] = window_[2 * hop - 1 - i] = static_cast<float>(std::sin(kPi / 2 * sine * sine));
    }
    const auto append_angle = [](std::vector<float>& table, double scale, double angle) {
      table.push_back(static_cast<float>(scale * std::cos(angle)));
      table.push_back(static_cast<float>(scale * std::sin(angle)));
    };
    const double scale = std::sqrt(std::sqrt(2 / size));
    for (size_t i = 0; i < hop / 2; ++i) {
      append_angle(twiddles_, scale, kPi * (static_cast<double>(i) + 0.125) / size);
      if (i < hop / 4) append_angle(roots_, 1, 4 * kPi * static_cast<double>(i) / size);
      bit_reversal_[i] = static_cast<std::uint32_t>(bit_reversal_[i / 2] / 2 + i % 2 * hop / 4);
    }
  }

  Dct4Plan get_plan() const {
    return {window_.size() / 2, twiddles_.data(), roots_.data(), bit_reversal_.data()};
  }

  // Windows two hops of `rows` and folds them into one lane of the input of the DCT-IV.
  void fold_frame(const float* rows, float* lane) const {
    const size_t half = window_.size() / 4;
    const auto get_windowed = [&](size_t i) { return window_[i] * rows[i]; };
    for (size_t i = 0; i < half; ++i) {
      lane[i * kMaxLanes] = -get_windowed(3 * half - 1 - i) - get_windowed(3 * half + i);
      lane[(half + i) * kMaxLanes] = get_windowed(i) - get_windowed(2 * half - 1 - i);
    }
  }

 private:
  std::vector<float> window_;
  std::vector<float> twiddles_;
  std::vector<float> roots_;
  RowIndices bit_reversal_;
};

// The 2 * hop rows of a frame: in `values` where possible, else copied to `copy`.
const float* read_frame(const float* values, const MdctFrame& frame, size_t hop, bool is_reversed,
                        float* copy) {
  const auto length = static_cast<std::ptrdiff_t>(2 * hop);
  const auto begin = static_cast<std::ptrdiff_t>(frame.segment.begin);
  const auto end = static_cast<std::ptrdiff_t>(frame.segment.end);
  if (!is_reversed && frame.first_row >= begin && frame.first_row + length <= end) {
    return values + frame.first_row;
  }
  if (begin == end) {
    std::fill_n(copy, length, 0.0F);
    return copy;
  }
  for (std::ptrdiff_t i = 0; i < length; ++i) {
    const std::ptrdiff_t row = frame.first_row + (is_reversed ? length - 1 - i : i);
    copy[i] = values[row < begin ? 2 * begin - 1 - row : std::min(row, 2 * end - 1 - row)];
  }
  return copy;
}

}  // namespace

std::optional<Coefficients> compute_mdct(const Context& context,
                                         const OrderedComponents& components, size_t hop_size,
                                         Mdct variant) {
  constexpr size_t kValuesPerTask = 32768;  // amortises the dispatch of a task
  const size_t hop = hop_size;
  const size_t frames_per_task = round_up(divide_rounding_up(kValuesPerTask, hop), kMaxLanes);
  const std::vector<MdctFrame> frames = place_frames(components, hop, variant);
  Coefficients out;
  out.mask.resize(frames.size());
  for (size_t i = 0; i < frames.size(); ++i) {
    if (frames[i].segment.end == 0) continue;
    out.mask[i] = 1;
    ++out.used_frame_count;
  }
  if (out.used_frame_count < kMinFrameCount) return std::nullopt;
  out.component_count = components.get_component_count();
  for (size_t bin = 0; bin < hop; ++bin) out.frequencies.push_back({bin, 0});
  float* planes = out.values.reserve(out.component_count * out.get_plane_size());

  const MdctTables tables(hop);
  const size_t part_count = divide_rounding_up(frames.size(), frames_per_task);
  std::vector<Buffer<float>> buffers(context.thread_pool.get_thread_count());
  context.thread_pool.run(out.component_count * part_count, [&](size_t task, size_t thread_index) {
    const size_t j = task / part_count;
    const size_t begin = task % part_count * frames_per_task;
    float* folded = buffers[thread_index].reserve(2 * hop * kMaxLanes);
    float* work = folded + hop * kMaxLanes;
    for (size_t first = begin; first < std::min(begin + frames_per_task, frames.size());
         first += kMaxLanes) {
      for (size_t lane = 0; lane < kMaxLanes; ++lane) {
        tables.fold_frame(read_frame(components.get_component(j), frames[first + lane], hop,
                                     variant == Mdct::kJitteredSine, work),
                          folded + lane);
      }
      context.kernels.variances.compute_dct4(tables.get_plan(), folded, work,
                                             planes + j * out.get_plane_size() + first,
                                             frames.size());
    }
  });
  return out;
}

}  // namespace radical
