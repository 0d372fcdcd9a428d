#include "data/tiles.h"

#include <array>
#include <vector>

#include "runtime/buffer.h"

namespace radical {
namespace {

// A multiple of every kernel's block height, and far from a power of two, which would map the
// columns of a tile to the same cache sets.
constexpr size_t kTileHeight = 240;
constexpr size_t kBlockHeight = 3 * kMaxLanes;
// Up to this row count, a second tile would be mostly padding.
constexpr size_t kMaxSingleTileHeight = kTileHeight + 2 * kBlockHeight;
// In multiplications: enough to repay the use of another thread, and well under a second.
constexpr size_t kMinChunkWork = 400000;
constexpr size_t kMaxChunkWork = 1000000000;
// Balances the load on a few threads.
constexpr size_t kDefaultChunkCount = 32;
// Reading a value or applying a function to it costs about this many multiplications.
constexpr size_t kWorkPerValue = 16;
// Fewer values take less time to summarize than to hand to another thread.
constexpr size_t kMinValuesPerTask = 100000;

// Sums are taken about the first value, so that a large offset costs no precision.
Summary summarize_column(const Kernels& kernels, const DataView& x, size_t column) {
  const double origin = x.get_value(0, column);
  const size_t n = x.get_row_count();
  if (n == x.get_original_row_count() && x.is_contiguous(0, n)) {
    return kernels.summarize(x.get_original_column(column), n, origin);
  }
  std::array<double, kTileHeight> values{};
  Summary total{};
  for (size_t first_row = 0; first_row < n; first_row += values.size()) {
    const size_t row_count = std::min(values.size(), n - first_row);
    read_column(kernels, x, column, first_row, row_count, origin, values.data());
    const Summary part = kernels.summarize(values.data(), row_count, 0);
    total = {{std::min(total.range.minimum, part.range.minimum),
              std::max(total.range.maximum, part.range.maximum)},
             total.sum + part.sum};
  }
  return total;
}

}  // namespace

Tiling::Tiling(size_t row_count, size_t input_count, size_t output_count)
    : row_count(row_count),
      height(row_count <= kMaxSingleTileHeight ? round_up(row_count, kBlockHeight) : kTileHeight),
      tile_count(divide_rounding_up(row_count, height)) {
  const size_t work = row_count * input_count * (output_count + kWorkPerValue);
  const size_t preferred_count =
      std::max(std::min(work / kMinChunkWork, kDefaultChunkCount), work / kMaxChunkWork);
  // Each chunk may keep an input_count x output_count sum, and together these must stay small.
  chunk_count =
      std::clamp<size_t>(std::min(preferred_count, row_count / (4 * output_count)), 1, tile_count);
}

void read_column(const Kernels& kernels, const DataView& x, size_t column, size_t first_row,
                 size_t row_count, double center, double* out) {
  if (x.is_contiguous(first_row, row_count)) {
    const double* values = x.get_original_column(column) + x.get_original_row(first_row);
    kernels.doubles.standardize(values, nullptr, row_count, center, 1, out);
    return;
  }
  for (size_t i = 0; i < row_count; ++i) out[i] = x.get_value(first_row + i, column) - center;
}

void read_tile(const Kernels& kernels, const DataView& x, const Vector& center, size_t first_row,
               size_t row_count, Panel<double> out) {
  for (size_t j = 0; j < x.get_column_count(); ++j) {
    double* column = out.data + j * out.stride;
    read_column(kernels, x, j, first_row, row_count, center.data()[j], column);
    std::fill(column + row_count, column + out.stride, 0.0);
  }
}

void for_each_tile(const Context& context, const DataView& x, const AffineTransform& transform,
                   const Tiling& tiling, const std::function<void(const Tile&)>& visit) {
  const size_t height = tiling.height;
  const size_t input_count = x.get_column_count();
  const size_t output_count = get_output_count(x, transform);
  const bool has_weights = transform.weights.size() > 0;
  std::vector<Buffer<double>> thread_buffers(context.thread_pool.get_thread_count());
  context.thread_pool.run(tiling.chunk_count, [&](size_t chunk, size_t thread_index) {
    double* centered = thread_buffers[thread_index].reserve(
        height * (input_count + (has_weights ? output_count : 0)));
    double* out = has_weights ? centered + height * input_count : centered;
    const size_t end_tile = tiling.get_first_tile(chunk + 1);
    for (size_t tile = tiling.get_first_tile(chunk); tile < end_tile; ++tile) {
      const size_t row_count = tiling.count_tile_rows(tile);
      read_tile(context.kernels, x, transform.center, tile * height, row_count,
                {centered, height, input_count});
      if (has_weights) {
        context.kernels.doubles.multiply({centered, height, input_count}, transform.weights.data(),
                                         {out, height, output_count}, height);
      }
      visit({{out, height, output_count}, tile * height, row_count, chunk, thread_index});
    }
  });
}

ColumnSummaries summarize_columns(const Context& context, const DataView& x) {
  const size_t p = x.get_column_count();
  const auto size = static_cast<Index>(p);
  ColumnSummaries out = {Vector(size), Vector(size), Vector(size)};
  const size_t task_count = std::clamp<size_t>(x.get_row_count() * p / kMinValuesPerTask, 1, p);
  context.thread_pool.run(task_count, [&](size_t task, size_t) {
    for (size_t j = task; j < p; j += task_count) {
      const Summary summary = summarize_column(context.kernels, x, j);
      const double origin = x.get_value(0, j);
      out.mean.data()[j] = origin + summary.sum / static_cast<double>(x.get_row_count());
      out.minimum.data()[j] = origin + summary.range.minimum;
      out.maximum.data()[j] = origin + summary.range.maximum;
    }
  });
  return out;
}

void apply_transform(const Context& context, const DataView& x, const AffineTransform& transform,
                     double* out, const double* offset, const double* base) {
  const Tiling tiling(x.get_row_count(), x.get_column_count(), get_output_count(x, transform));
  for_each_tile(context, x, transform, tiling, [&](const Tile& tile) {
    for (size_t j = 0; j < tile.values.columns; ++j) {
      const size_t start = j * tiling.row_count + tile.first_row;
      const double* values = tile.values.data + j * tile.values.stride;
      const double shift = offset != nullptr ? offset[j] : 0;
      if (base == nullptr) {
        context.kernels.doubles.standardize(values, nullptr, tile.row_count, -shift, 1,
                                            out + start);
        continue;
      }
      for (size_t i = 0; i < tile.row_count; ++i) {
        out[start + i] = (base[start + i] + shift) + values[i];
      }
    }
  });
}

}  // namespace radical
