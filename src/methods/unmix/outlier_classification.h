// Tells outliers from the rare events of sources, such as blinks, heartbeats and spikes. Both are
// distant rows, but events lie along the axes of the components.
#pragma once

#include "data/fit_input.h"
#include "data/outlier_detection.h"
#include "data/whitened_data.h"

namespace radical {

struct RowClassification {
  Matrix unmixing;          // p x k, at unit variance on the inliers
  RowIndices outlier_rows;  // a subset of the distant rows
  // Whether the outliers have more variance than the inliers in some component.
  bool has_dominant_outliers;
  // The same for the events.
  bool has_dominant_events;
};

// `inliers` holds the inlier rows of x under partition.whitening, and `w` is a fit to them. Unless
// the input has a start, events correct the fit, and replace it where they show more than the
// inliers do.
RowClassification classify_distant_rows(const Context& context, const FitInput& input,
                                        const DataView& x, const RowPartition& partition,
                                        const WhitenedData& inliers, const Matrix& w);

// Searches the span of `weights` on a sample of x that keeps its rare events. Returns the unmixing
// matrix, or nothing if x lacks a dimension there.
std::optional<Matrix> search_with_events(const Context& context, const DataView& x,
                                         const Matrix& weights);

}  // namespace radical
