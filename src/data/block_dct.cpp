#include <algorithm>
#include <cmath>
#include <limits>

#include "data/coefficients.h"

namespace radical {
namespace {

constexpr std::uint32_t kAbsentRow = std::numeric_limits<std::uint32_t>::max();

// For each frame, the row of the view at the top of each of the block's columns. An unused frame
// starts with kAbsentRow. An unused frame follows each column of blocks, and a column each plane.
RowIndices place_blocks(const OrderedComponents& components, size_t size) {
  const DataView& x = components.get_view();
  const ImageSize image_size = x.get_layout().image_size.value_or(ImageSize{1, 1});
  const size_t height = image_size.height;
  const size_t width = image_size.width;
  RowIndices view_rows(x.get_original_row_count(), kAbsentRow);
  for (size_t row = 0; row < x.get_row_count(); ++row) {
    view_rows[x.get_original_row(row)] = static_cast<std::uint32_t>(row);
  }
  const size_t stride = height / size + 1;
  const size_t plane_stride = stride * (width / size + 1);
  const size_t plane_count = view_rows.size() / (height * width);
  RowIndices tops(round_up(plane_count * plane_stride - stride, kMaxLanes) * size, kAbsentRow);
  const auto place_block = [&](size_t first_pixel, std::uint32_t* block) {
    size_t informative_count = 0;
    for (size_t column = 0; column < size; ++column) {
      const std::uint32_t* rows = view_rows.data() + first_pixel + column * height;
      if (rows[0] == kAbsentRow || !std::equal(rows + 1, rows + size, rows, [](auto a, auto b) {
            return a == b + 1 && a != kAbsentRow;
          })) {
        return false;
      }
      block[column] = rows[0];
      informative_count += components.count_informative_rows(rows[0], rows[0] + size);
    }
    return static_cast<double>(informative_count) >
           kMinInformativeFraction * static_cast<double>(size * size);
  };
  for (size_t plane = 0; plane < plane_count; ++plane) {
    for (size_t right = 0; right < width / size; ++right) {
      for (size_t down = 0; down < height / size; ++down) {
        std::uint32_t* block = tops.data() + (plane * plane_stride + right * stride + down) * size;
        if (!place_block((plane * width + right * size) * height + down * size, block)) {
          block[0] = kAbsentRow;
        }
      }
    }
  }
  return tops;
}

// The orthonormal DCT-II, with one basis vector per column.
std::vector<float> make_dct_basis(size_t size) {
  const auto length = static_cast<double>(size);
  std::vector<float> basis;
  for (size_t frequency = 0; frequency < size; ++frequency) {
    for (size_t i = 0; i < size; ++i) {
      const double angle = kPi * static_cast<double>(frequency * (2 * i + 1)) / (2 * length);
      basis.push_back(
          static_cast<float>(std::sqrt((frequency == 0 ? 1 : 2) / length) * std::cos(angle)));
    }
  }
  return basis;
}

// By diagonals, from low to high, without the mean.
std::vector<Coefficients::Frequency> list_block_frequencies(size_t size) {
  std::vector<Coefficients::Frequency> frequencies;
  for (size_t sum = 1; sum < 2 * size - 1; ++sum) {
    for (size_t vertical = 0; vertical <= sum && vertical < size; ++vertical) {
      if (sum - vertical < size) frequencies.push_back({vertical, sum - vertical});
    }
  }
  return frequencies;
}

}  // namespace

std::optional<Coefficients> compute_block_dct(const Context& context,
                                              const OrderedComponents& components,
                                              size_t block_size) {
  constexpr size_t kBlocksPerTask = 3 * kMaxLanes;  // one strip of the product kernel
  const size_t size = block_size;
  const RowIndices tops = place_blocks(components, size);
  Coefficients out;
  for (size_t i = 0; i < tops.size(); i += size) {
    out.mask.push_back(tops[i] == kAbsentRow ? 0 : 1);
    if (tops[i] != kAbsentRow) ++out.used_frame_count;
  }
  // The blocks must cover half of the pixels.
  if (out.used_frame_count < kMinFrameCount ||
      2 * out.used_frame_count * size * size <
          components.count_informative_rows(0, components.get_view().get_row_count())) {
    return std::nullopt;
  }
  out.component_count = components.get_component_count();
  out.column_stride =
      components.get_view().get_layout().image_size.value_or(ImageSize{1, 1}).height / size + 1;
  out.frequencies = list_block_frequencies(size);
  float* planes = out.values.reserve(out.component_count * out.get_plane_size());

  const std::vector<float> basis = make_dct_basis(size);
  const size_t frame_count = out.get_frame_count();
  const size_t part_count = divide_rounding_up(frame_count, kBlocksPerTask);
  const size_t line = size * kBlocksPerTask;
  std::vector<Buffer<float>> buffers(context.thread_pool.get_thread_count());
  context.thread_pool.run(out.component_count * part_count, [&](size_t task, size_t thread_index) {
    const size_t j = task / part_count;
    const size_t first = task % part_count * kBlocksPerTask;
    const size_t count = std::min(kBlocksPerTask, frame_count - first);
    // Pixel (r, c) of block b is at (c * size + r) * kBlocksPerTask + b.
    float* pixels = buffers[thread_index].reserve(2 * size * line);
    float* work = pixels + size * line;
    std::fill_n(pixels, size * line, 0.0F);
    for (size_t block = 0; block < count; ++block) {
      const std::uint32_t* top = tops.data() + (first + block) * size;
      for (size_t c = 0; c < size && top[0] != kAbsentRow; ++c) {
        const float* column = components.get_component(j) + top[c];
        for (size_t r = 0; r < size; ++r) pixels[c * line + r * kBlocksPerTask + block] = column[r];
      }
    }
    const auto multiply = context.kernels.floats.multiply;
    multiply({pixels, line, size}, basis.data(), {work, line, size}, line);
    for (size_t c = 0; c < size; ++c) {
      multiply({work + c * line, kBlocksPerTask, size}, basis.data(),
               {pixels + c * line, kBlocksPerTask, size}, kBlocksPerTask);
    }
    float* to = planes + j * out.get_plane_size() + first;
    for (size_t bin = 0; bin < out.get_bin_count(); ++bin) {
      const auto [vertical, horizontal] = out.frequencies[bin];
      std::copy_n(pixels + horizontal * line + vertical * kBlocksPerTask, count,
                  to + bin * frame_count);
    }
  });
  return out;
}

}  // namespace radical
