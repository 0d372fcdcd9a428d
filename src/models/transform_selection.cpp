#include "models/transform_selection.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>

namespace radical {
namespace {

// Block sizes in pixels, or hop sizes in rows, as a geometric sequence. The likelihood is flat
// enough that a finer sequence gains nothing.
struct SizeSequence {
  size_t minimum;
  size_t maximum;
  size_t ratio;
  size_t initial;
};
constexpr SizeSequence kBlockSizes = {4, 16, 2, 8};
constexpr SizeSequence kHopSizes = {4, 4096, 4, 256};

constexpr size_t kSelectedTransformCount = 3;

struct TransformCandidate {
  size_t size;
  double loss;
  std::unique_ptr<LocalVarianceModel> model;
};

SizeSequence get_sizes(RowStructure structure) {
  return structure == RowStructure::kSpatial ? kBlockSizes : kHopSizes;
}

std::optional<Coefficients> compute_coefficients(const Context& context,
                                                 const OrderedComponents& components,
                                                 RowStructure structure, size_t size) {
  if (size < get_sizes(structure).minimum || size > get_sizes(structure).maximum) {
    return std::nullopt;
  }
  if (structure == RowStructure::kSpatial) return compute_block_dct(context, components, size);
  return compute_mdct(context, components, size, Mdct::kCosine);
}

}  // namespace

LocalVarianceModels select_transforms(const Context& context, const OrderedComponents& components,
                                      RowStructure structure, const Vector& min_sds,
                                      Precision precision) {
  const SizeSequence sizes = get_sizes(structure);
  std::deque<TransformCandidate> window;  // consecutive sizes, in increasing order
  const auto add_size = [&](size_t size) {
    std::optional<Coefficients> data = compute_coefficients(context, components, structure, size);
    if (!data) return false;
    const bool is_smaller = !window.empty() && size < window.front().size;
    if (window.size() == kSelectedTransformCount) {
      is_smaller ? window.pop_back() : window.pop_front();
    }
    auto model =
        std::make_unique<LocalVarianceModel>(context.kernels, std::move(*data), min_sds, precision);
    const double loss = model->initialize_parameters(context);
    TransformCandidate candidate = {size, loss, std::move(model)};
    is_smaller ? window.push_front(std::move(candidate)) : window.push_back(std::move(candidate));
    return true;
  };
  const auto find_best = [&] {
    return std::min_element(window.begin(), window.end(),
                            [](const auto& a, const auto& b) { return a.loss < b.loss; });
  };

  for (size_t size = sizes.initial; !add_size(size); size /= sizes.ratio) {
    if (size <= sizes.minimum) return {};
  }
  // The window grows, and then slides while its best size is at an end.
  while (find_best() == window.begin() && add_size(window.front().size / sizes.ratio)) {
  }
  while ((window.size() < kSelectedTransformCount || find_best() + 1 == window.end()) &&
         add_size(window.back().size * sizes.ratio)) {
  }
  if (window.size() < kSelectedTransformCount) add_size(window.front().size / sizes.ratio);

  std::iter_swap(window.begin(), find_best());
  LocalVarianceModels models;
  for (TransformCandidate& candidate : window) models.push_back(std::move(candidate.model));
  return models;
}

}  // namespace radical
