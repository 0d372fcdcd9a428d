// The likelihood of the components Y = Z W of whitened data Z, apart from any solver.
#pragma once

#include "math/matrix.h"
#include "runtime/context.h"

namespace radical {

// Of the negative log-likelihood per row, in E for the update W <- W (I + E). All matrices are k x
// k.
struct Derivatives {
  // Y' psi(Y) / n - I.
  Matrix gradient;
  // mean(psi_j'(y_j) y_i^2). For independent components the Hessian couples E_ij with E_ji alone,
  // in the block [curvature(i, j), 1; 1, curvature(j, i)].
  Matrix curvature;
  // mean(y_j^2).
  Vector variances;
};

class SourceModel {
 public:
  virtual ~SourceModel() = default;

  virtual Derivatives compute_derivatives(const Context& context, const Matrix& w) const = 0;
};

// A model whose parameters are estimated from the components, and so fit any scale of them.
class AdaptiveSourceModel : public SourceModel {
 public:
  // Ignores detail of the densities below `bandwidth`, in standard deviations. Returns whether a
  // smaller bandwidth would change the estimate materially.
  virtual bool update_parameters(const Context& context, const Matrix& w, double bandwidth) = 0;
  // k x k: the standard error of the fraction of source i in component j, with 0 on the diagonal.
  virtual Matrix compute_standard_errors() const = 0;
  virtual size_t get_row_count() const = 0;
};

}  // namespace radical
