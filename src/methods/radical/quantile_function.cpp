#include "methods/radical/quantile_function.h"

#include <algorithm>

#include "simd/pair_kernels.h"

namespace radical {

// The spacing is linear in the rank until either of its ends enters another bin. Each such piece is
// integrated by two-point Gauss-Legendre quadrature, as the log of the product of the two spacings.
double QuantileFunction::compute_mean_log_spacing(const Kernels& kernels, double m) {
  const size_t capacity = 2 * bin_count_ + kMaxLanes;
  float* products = terms_.reserve(2 * capacity);
  float* weights = products + capacity;
  size_t piece_count = 0;
  const Bin* low = begin();
  const Bin* high = std::find_if(begin(), end(), [&](const Bin& bin) { return bin.end_rank > m; });
  for (double rank = 0; high != end(); ++piece_count) {
    const bool low_ends_first = low->end_rank <= high->end_rank - m;
    const double end_rank = std::min(low->end_rank, high->end_rank - m);
    const double middle = (rank + end_rank) / 2;
    const double spacing =
        high->intercept - low->intercept + high->slope * (middle + m) - low->slope * middle;
    const double change = (high->slope - low->slope) * (end_rank - rank);
    products[piece_count] = static_cast<float>(spacing * spacing - change * change / 12);
    weights[piece_count] = static_cast<float>((end_rank - rank) / 2);
    rank = end_rank;
    low += static_cast<int>(low_ends_first);
    high += static_cast<int>(!low_ends_first);
  }
  std::fill_n(products + piece_count, kMaxLanes, 1.0F);
  std::fill_n(weights + piece_count, kMaxLanes, 0.0F);
  return kernels.pairs->sum_weighted_logs(products, weights, piece_count) / (total_mass_ - m);
}

}  // namespace radical
