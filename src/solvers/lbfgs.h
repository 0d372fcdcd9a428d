#pragma once

#include <deque>

#include "models/source_model.h"

namespace radical {

// Maximises the likelihood of a SourceModel by steps W <- W exp(-E). As in Picard (Ablin, Cardoso
// and Gramfort, 2018), L-BFGS is preconditioned by the Hessian for independent components.
class LbfgsSolver {
 public:
  // An adaptive model fits any scale, so its components are held at unit variance.
  // kOrthogonal also keeps them uncorrelated: W is orthogonalized, and E is antisymmetric.
  enum class Scales { kFree, kUnit, kOrthogonal };

  LbfgsSolver(const Context& context, const SourceModel& model, Matrix w, Scales scales);

  // Clears the memory and evaluates the model. Call it first, and after each change of the model.
  void restart();
  // Takes a Newton step in the scale of each component alone.
  void update_scales();
  void take_step();

  const Matrix& get_weights() const { return current_point_.w; }
  const Matrix& get_gradient() const { return current_point_.derivatives.gradient; }
  // The largest entry of the next E, for components of equal variance.
  double compute_step_size() const;

 private:
  struct Point {
    Matrix w;
    Derivatives derivatives;
  };
  struct SecantPair {
    Matrix step;
    Matrix gradient_change;
    double curvature;
  };

  Point evaluate_point(Matrix w) const;
  Matrix precondition_gradient(const Matrix& gradient) const;
  void update_direction();
  Matrix standardize_direction() const;

  const Context& context_;
  const SourceModel& model_;
  Scales scales_;
  Point current_point_;
  Matrix direction_;
  std::deque<SecantPair> memory_;
};

}  // namespace radical
