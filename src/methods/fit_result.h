#pragma once

#include <vector>

#include "data/fit_input.h"

namespace radical {

// What every method returns.
struct FitResult {
  Matrix unmixing;  // p x k, at any scale and in any order
  // The original indices, in increasing order, of the rows that the method rejected as outliers.
  RowIndices outlier_rows;
};

// A fit in the form that every method shares: unit variance, in order of the variance explained,
// and with the mixing weight of largest magnitude positive.
struct Components {
  AffineTransform transform;  // weights is the p x k unmixing matrix
  Matrix mixing;              // k x p
  RowIndices permutation;     // the column of FitResult::unmixing that each component came from
  std::vector<double> sd;     // the standard deviation of that column's component
  RowIndices excluded_rows;   // original rows that are outliers or not in FitInput::x
};

Components arrange_components(const Context& context, const FitInput& input, const FitResult& fit);

}  // namespace radical
