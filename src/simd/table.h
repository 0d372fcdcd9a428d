// Every kernel, compiled once for each instruction set by the file that includes this one.
// All of it has internal linkage and includes no library header, because the linker would merge an
// inline function across instruction sets.
#pragma once

#include "simd/binned_spacings.h"
#include "simd/columns.h"
#include "simd/features.h"
#include "simd/histograms.h"
#include "simd/local_variances.h"
#include "simd/normal.h"
#include "simd/points.h"
#include "simd/products.h"
#include "simd/score_bases.h"
#include "simd/scores.h"
#include "simd/spacings.h"
#include "simd/twister.h"

namespace radical {
namespace {

template <typename T>
constexpr DenseKernels<T> kDenseKernels = {multiply<T>,    add_cross<T>, apply_score<T>,
                                           standardize<T>, widen<T>,     rotate<T>,
                                           add_scaled<T>,  dot<T>};

inline constexpr PairKernels kPairKernels = {
    extend_twister,   convert_twister_words, add_noise,  project_points,
    count_bins,       sum_binned_spacings,   find_cells, project_grid,
    sum_weighted_logs};

constexpr Kernels make_kernels(const char* name) {
  return {name,
          kDenseKernels<float>,
          kDenseKernels<double>,
          kVarianceKernels,
          &kPairKernels,
          summarize,
          find_bins,
          evaluate_sigmoid,
          combine_adjacent_rows,
          sum_log_spacings,
          compute_smoothed_entropy,
          compute_normal_quantiles,
          add_bell_sums,
          compute_features};
}

}  // namespace
}  // namespace radical
