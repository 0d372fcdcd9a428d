#pragma once

#include "methods/radical/density_grid.h"
#include "methods/radical/normal_source.h"
#include "methods/radical/points.h"
#include "runtime/buffer.h"
#include "runtime/context.h"

namespace radical {

struct Augmentation {
  size_t copy_count;  // 1 for the rows themselves, without noise
  double noise_sd;
};

// A pair of components with each row replaced by noisy copies, which smooths the entropy as a
// function of the angle.
class AugmentedPair {
 public:
  AugmentedPair(const Context& context, size_t row_count, size_t m, Augmentation augmentation,
                NormalSource& normal_source);

  // Replaces the points by copies of the rows (x, y), with new noise.
  void load_rows(const double* x, const double* y);

  const CenteredPoints& get_points() const { return points_; }
  DensityGrid& get_density_grid() { return density_grid_; }

 private:
  double add_points(Plane<double> rows, size_t first, size_t count, const double* noise,
                    size_t thread_index);

  const Context& context_;
  size_t row_count_;
  size_t point_count_;
  double noise_sd_;
  NormalSource& normal_source_;
  Buffer<float> x_high_, x_low_, y_high_, y_low_;
  double center_x_ = 0;
  double center_y_ = 0;
  CenteredPoints points_{};
  DensityGrid density_grid_;
};

}  // namespace radical
