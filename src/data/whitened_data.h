#pragma once

#include <functional>
#include <vector>

#include "data/row_sampling.h"
#include "data/tiles.h"
#include "runtime/buffer.h"

namespace radical {

enum class Precision { kSingle, kDouble };

inline Precision select_precision(double tolerance) {
  // Rounding in single precision moves a fitted direction by up to about 1e-6.
  constexpr double kMinSingleTolerance = 1e-5;
  return tolerance >= kMinSingleTolerance ? Precision::kSingle : Precision::kDouble;
}

// Means over the rows, for Y = Z W.
struct ScoreMoments {
  Matrix cross;  // Z' psi(Y) / n
  std::vector<ScoreSums> means;
};

// The n x k matrix Z that iterative fits pass over, stored tile by tile. Its member functions use
// the thread pool and caches, so call them from the main thread only.
class WhitenedData {
 public:
  // Z is x after `transform`.
  WhitenedData(const Context& context, const DataView& x, const AffineTransform& transform,
               Precision precision);
  // The rows all.draw_row_sample(context, size), in that order.
  WhitenedData(const Context& context, const WhitenedData& all, size_t size);

  size_t get_row_count() const { return tiling_.row_count; }
  size_t get_column_count() const { return column_count_; }

  // At most `size` row indices, chosen by the values of the rows. Any prefix is a sample too.
  RowIndices draw_row_sample(const Context& context, size_t size) const;

  // The pass that FastICA, InfoMax and unmix() repeat. Column j of W gets scores[j].
  ScoreMoments compute_score_moments(const Context& context, const Matrix& w,
                                     const std::vector<Score>& scores) const;

  // Receives `row_count` values of one column of Z W, from `first_row` on.
  using ComponentVisitor = std::function<void(size_t thread_index, size_t column, size_t first_row,
                                              const double* values, size_t row_count)>;
  // Passes all of Z W to `visit`, on any thread.
  void for_each_component(const Context& context, const Matrix& w,
                          const ComponentVisitor& visit) const;
  // Writes Z W in column-major order.
  void project(const Context& context, const Matrix& w, double* out) const;

 private:
  WhitenedData(const Context& context, const WhitenedData& all, const RowIndices& rows);

  // Calls action(T{}), where T is the type of the stored values.
  template <typename Action>
  void dispatch_precision(const Action& action) const;
  template <typename T>
  T* get_tile(size_t index);
  template <typename T>
  const T* get_tile(size_t index) const;
  template <typename T>
  void prefetch_column(size_t tile_index, size_t column) const;
  template <typename T, typename Visit>
  void for_each_product(const Context& context, const Matrix& w, const Tiling& tiling,
                        const Visit& visit) const;

  DataView x_;
  Precision precision_;
  size_t column_count_;
  Tiling tiling_;
  Buffer<char> bytes_;
  mutable RowKeys row_keys_;
  mutable RowIndices row_sample_;
  // The workspace of a pass, which the next pass reuses.
  mutable Buffer<char> pass_weights_;
  mutable std::vector<Buffer<char>> thread_products_;
  mutable Buffer<double> chunk_sums_;
};

}  // namespace radical
