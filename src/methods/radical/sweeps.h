#pragma once

#include <functional>
#include <vector>

#include "data/tiles.h"
#include "methods/radical/augment.h"

namespace radical {

struct SweepOptions {
  std::vector<size_t> angle_counts;  // one for each sweep
  Augmentation augmentation;
  bool uses_initial_search;  // start from the rotation that search_rotation() finds
  bool is_exhaustive;        // compute the exact sum at every angle
};

// Called after each rotation, with sweeps and components counted from 0.
using RotationLog = std::function<void(size_t sweep, size_t i, size_t j, double angle)>;

// RADICAL (Learned-Miller and Fisher, 2003): rotates each pair of the whitened components in turn
// to minimize its entropy. Returns whitening.weights times the total rotation.
Matrix sweep_pairs(const Context& context, const DataView& x, const AffineTransform& whitening,
                   const SweepOptions& options, NormalSource& normal_source,
                   const RotationLog& log_rotation);

}  // namespace radical
