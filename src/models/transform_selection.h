#pragma once

#include <memory>
#include <vector>

#include "models/local_variance.h"

namespace radical {

enum class RowStructure { kTemporal, kSpatial };

using LocalVarianceModels = std::vector<std::unique_ptr<LocalVarianceModel>>;

// The initialised models for the transform size with the highest likelihood, first, and for up to
// two more sizes near it. Empty if the segments or images are too small for any transform.
LocalVarianceModels select_transforms(const Context& context, const OrderedComponents& components,
                                      RowStructure structure, const Vector& min_sds,
                                      Precision precision);

}  // namespace radical
