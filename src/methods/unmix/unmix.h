// The stages of unmix().
#pragma once

#include "methods/unmix/iid_fit.h"

namespace radical {

enum class SourceModelKind {
  kIid,
  kTemporal,
  kSpatial,
  kTemporalIfUnresolved,  // kIid, then kTemporal for the components that it leaves unresolved
};

struct UnmixOptions {
  SourceModelKind source_model;
  bool is_orthogonal;  // whether the components are exactly uncorrelated on the included rows
};

struct UnmixResult {
  UnmixFit fit;
  SourceModelKind source_model;  // as applied: kIid if the row order added nothing
  double max_delayed_crosstalk;  // from delays or echoes in sound; 0 if none is significant
};

UnmixResult fit_unmix(const Context& context, const FitInput& input, const UnmixOptions& options,
                      ConvergenceMonitor& monitor);

}  // namespace radical
