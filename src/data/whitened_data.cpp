#include "data/whitened_data.h"

#include <algorithm>
#include <numeric>

namespace radical {
namespace {

constexpr size_t kCacheLineSize = 64;
// Clearing and adding the sums of a chunk takes as long as about one row per column of Z.
constexpr size_t kMinChunkRowsPerColumn = 16;

// In single precision, to a multiple of 2^-16 or coarser. The order of the rows changes the
// whitening by about 1e-13, which then hardly ever changes a value.
template <typename T>
T round_to_grid(T value) {
  constexpr T kOffset = 192;
  return (value + kOffset) - kOffset;
}

// A power of two divides evenly among the usual thread counts.
Tiling make_pass_tiling(size_t row_count, size_t column_count, size_t output_count) {
  Tiling tiling(row_count, column_count, output_count);
  const size_t limit = std::min(
      tiling.chunk_count, std::max<size_t>(row_count / (kMinChunkRowsPerColumn * column_count), 2));
  for (tiling.chunk_count = 1; 2 * tiling.chunk_count <= limit;) tiling.chunk_count *= 2;
  return tiling;
}

template <typename T>
T* reserve_values(Buffer<char>& bytes, size_t count) {
  return reinterpret_cast<T*>(bytes.reserve(count * sizeof(T)));
}

void add_score_sums(ScoreSums& total, double weight, const ScoreSums& part) {
  total.slope += weight * part.slope;
  total.square += weight * part.square;
  total.slope_square += weight * part.slope_square;
  total.product += weight * part.product;
  for (size_t i = 0; i < 4; ++i) total.tanh_powers[i] += weight * part.tanh_powers[i];
  for (size_t i = 0; i < 2; ++i) total.tanh_products[i] += weight * part.tanh_products[i];
}

}  // namespace

template <typename Action>
void WhitenedData::dispatch_precision(const Action& action) const {
  if (precision_ == Precision::kSingle) return action(float{});
  action(double{});
}

template <typename T>
T* WhitenedData::get_tile(size_t index) {
  return reinterpret_cast<T*>(bytes_.data()) + index * tiling_.height * column_count_;
}

template <typename T>
const T* WhitenedData::get_tile(size_t index) const {
  return reinterpret_cast<const T*>(bytes_.data()) + index * tiling_.height * column_count_;
}

// A product reads a tile across its columns, which the hardware prefetcher does not follow.
template <typename T>
[[gnu::always_inline]] inline void WhitenedData::prefetch_column(size_t tile_index,
                                                                 size_t column) const {
  if (tile_index >= tiling_.tile_count || column >= column_count_) return;
  const T* values = get_tile<T>(tile_index) + column * tiling_.height;
  for (size_t i = 0; i < tiling_.height; i += kCacheLineSize / sizeof(T)) {
    __builtin_prefetch(values + i, 0, 2);
  }
}

WhitenedData::WhitenedData(const Context& context, const DataView& x,
                           const AffineTransform& transform, Precision precision)
    : x_(x),
      precision_(precision),
      column_count_(get_output_count(x, transform)),
      tiling_(x.get_row_count(), x.get_column_count(), column_count_) {
  dispatch_precision([&](auto zero) {
    using T = decltype(zero);
    const size_t size = tiling_.height * column_count_;
    bytes_.reserve(tiling_.tile_count * size * sizeof(T));
    for_each_tile(context, x, transform, tiling_, [&](const Tile& tile) {
      context.get_dense_kernels<T>().standardize(tile.values.data, nullptr, size, 0, 1,
                                                 get_tile<T>(tile.first_row / tiling_.height));
    });
  });
}

WhitenedData::WhitenedData(const Context& context, const WhitenedData& all, size_t size)
    : WhitenedData(context, all, all.draw_row_sample(context, size)) {
  // The rows are already in the order of their keys.
  row_sample_.resize(get_row_count());
  std::iota(row_sample_.begin(), row_sample_.end(), 0U);
}

WhitenedData::WhitenedData(const Context& context, const WhitenedData& all, const RowIndices& rows)
    : x_(all.x_.select_rows(rows)),
      precision_(all.precision_),
      column_count_(all.column_count_),
      tiling_(rows.size(), column_count_, column_count_) {
  dispatch_precision([&](auto zero) {
    using T = decltype(zero);
    const size_t height = tiling_.height;
    const size_t source_height = all.tiling_.height;
    bytes_.reserve(tiling_.tile_count * height * column_count_ * sizeof(T));
    context.thread_pool.run(tiling_.chunk_count, [&](size_t chunk, size_t) {
      std::vector<const T*> sources(height);
      for (size_t tile = tiling_.get_first_tile(chunk); tile < tiling_.get_first_tile(chunk + 1);
           ++tile) {
        const size_t row_count = tiling_.count_tile_rows(tile);
        for (size_t i = 0; i < row_count; ++i) {
          const size_t row = rows[tile * height + i];
          sources[i] = all.get_tile<T>(row / source_height) + row % source_height;
        }
        for (size_t j = 0; j < column_count_; ++j) {
          T* target = get_tile<T>(tile) + j * height;
          for (size_t i = 0; i < row_count; ++i) {
            target[i] = round_to_grid(sources[i][j * source_height]);
          }
          std::fill(target + row_count, target + height, T{});
        }
      }
    });
  });
}

RowIndices WhitenedData::draw_row_sample(const Context& context, size_t size) const {
  size = std::min(size, get_row_count());
  if (row_sample_.size() < size) {
    if (row_keys_.empty()) row_keys_ = compute_row_keys(context, x_);
    row_sample_ = radical::draw_row_sample(row_keys_, size);
  }
  return {row_sample_.data(), row_sample_.data() + size};
}

// Calls visit(chunk, thread_index, tile_index, Y) for each tile Y of Z W.
template <typename T, typename Visit>
void WhitenedData::for_each_product(const Context& context, const Matrix& w, const Tiling& tiling,
                                    const Visit& visit) const {
  const DenseKernels<T>& kernels = context.get_dense_kernels<T>();
  const size_t height = tiling.height;
  const size_t output_count = radical::get_column_count(w);
  T* weights = reserve_values<T>(pass_weights_, column_count_ * output_count);
  kernels.standardize(w.data(), nullptr, column_count_ * output_count, 0, 1, weights);
  thread_products_.resize(context.thread_pool.get_thread_count());
  context.thread_pool.run(tiling.chunk_count, [&](size_t chunk, size_t thread_index) {
    const Panel<T> y = {reserve_values<T>(thread_products_[thread_index], height * output_count),
                        height, output_count};
    const size_t end = tiling.get_first_tile(chunk + 1);
    for (size_t index = tiling.get_first_tile(chunk); index < end; ++index) {
      kernels.multiply({get_tile<T>(index), height, column_count_}, weights, y, height);
      visit(chunk, thread_index, index, y);
    }
  });
}

ScoreMoments WhitenedData::compute_score_moments(const Context& context, const Matrix& w,
                                                 const std::vector<Score>& scores) const {
  const size_t output_count = radical::get_column_count(w);
  const Tiling tiling = make_pass_tiling(get_row_count(), column_count_, output_count);
  const size_t size = column_count_ * output_count;
  const size_t stride = round_up(size, kCacheLineSize / sizeof(double));
  double* cross_sums = chunk_sums_.reserve(tiling.chunk_count * stride);
  std::vector<ScoreSums> score_sums(tiling.chunk_count * output_count);
  dispatch_precision([&](auto zero) {
    using T = decltype(zero);
    const DenseKernels<T>& kernels = context.get_dense_kernels<T>();
    for_each_product<T>(context, w, tiling, [&](size_t chunk, size_t, size_t index, Panel<T> y) {
      double* cross = cross_sums + chunk * stride;
      if (index == tiling.get_first_tile(chunk)) std::fill_n(cross, size, 0.0);
      const size_t row_count = tiling.count_tile_rows(index);
      for (size_t j = 0; j < output_count; ++j) {
        for (size_t column = j; column < column_count_; column += output_count) {
          prefetch_column<T>(index + 1, column);
        }
        kernels.apply_score(scores[j], y.data + j * y.stride, row_count,
                            score_sums[chunk * output_count + j]);
      }
      kernels.add_cross({get_tile<T>(index), y.stride, column_count_},
                        {y.data, y.stride, output_count}, row_count, cross);
    });
  });

  const double weight = 1 / static_cast<double>(get_row_count());
  ScoreMoments moments = {make_zero_matrix(column_count_, output_count),
                          std::vector<ScoreSums>(output_count)};
  for (size_t chunk = 0; chunk < tiling.chunk_count; ++chunk) {
    context.kernels.doubles.add_scaled(moments.cross.data(), weight, cross_sums + chunk * stride,
                                       size);
    for (size_t j = 0; j < output_count; ++j) {
      add_score_sums(moments.means[j], weight, score_sums[chunk * output_count + j]);
    }
  }
  return moments;
}

void WhitenedData::for_each_component(const Context& context, const Matrix& w,
                                      const ComponentVisitor& visit) const {
  const Tiling tiling(get_row_count(), column_count_, radical::get_column_count(w));
  std::vector<Buffer<double>> thread_buffers(context.thread_pool.get_thread_count());
  dispatch_precision([&](auto zero) {
    using T = decltype(zero);
    for_each_product<T>(
        context, w, tiling, [&](size_t, size_t thread_index, size_t index, Panel<T> y) {
          double* values = thread_buffers[thread_index].reserve(y.stride);
          const size_t row_count = tiling.count_tile_rows(index);
          for (size_t j = 0; j < y.columns; ++j) {
            prefetch_column<T>(index + 1, j);
            context.get_dense_kernels<T>().widen(y.data + j * y.stride, row_count, values);
            visit(thread_index, j, index * y.stride, values, row_count);
          }
        });
  });
}

void WhitenedData::project(const Context& context, const Matrix& w, double* out) const {
  for_each_component(
      context, w,
      [&](size_t, size_t column, size_t first_row, const double* values, size_t row_count) {
        std::copy_n(values, row_count, out + column * get_row_count() + first_row);
      });
}

}  // namespace radical
