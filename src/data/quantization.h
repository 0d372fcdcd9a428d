// The precision of the data. A step s stands for rounding error of variance s^2 / 12.
#pragma once

#include "data/tiles.h"

namespace radical {

// The spacing of the lattice that a sample of the column lies on, or 0 if it lies on none, or on
// one that spans fewer than `min_step_count` steps.
double estimate_lattice_step(const DataView& x, size_t column, double min_step_count);

// For each column, the coarsest of: its lattice step, the last digit that any value uses in base 10
// or 2, and the rounding of its significant digits or floating-point type. `mean` and `sd` describe
// the columns. A column whose step is 2 sd or more is discrete rather than rounded, and gets the
// step of a double.
Vector estimate_precision(const Context& context, const DataView& x, const Vector& mean,
                          const Vector& sd);

// For each component of x * weights, the step that has the same rounding variance.
Vector project_quantization_steps(const Vector& steps, Matrix weights);

}  // namespace radical
