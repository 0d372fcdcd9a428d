#pragma once

#include "methods/unmix/iid_fit.h"
#include "models/transform_selection.h"

namespace radical {

// Refines the components `indices` of `fit`, a fit to input.filtered, within their own subspace
// under a LocalVarianceModel. Where that model is less precise,
// the estimate of `fit` is kept. Returns whether `fit` changed.
bool refine_by_structure(const Context& context, const FitInput& input, RowStructure structure,
                         const RowIndices& indices, ConvergenceMonitor& monitor, UnmixFit& fit);

}  // namespace radical
