// Separates cross-talk from sensor noise. For two components with local variances v_i and v_j,
//   E[y_i y_j] = E_ij v_i + E_ji v_j + c_ij,
// where E_ij is the fraction of source i in component j and c_ij is the covariance of their noise.
// Ignoring c_ij biases E, most where both sources are weak and the weights are largest.
#pragma once

#include <vector>

#include "math/matrix.h"

namespace radical {

// With a larger standard error a component need not be near one source, and the linear model fails.
constexpr double kMaxLinearError = 0.3;

// Sums over the coefficients of one frequency band. Element (i, j) of each k x k matrix is given.
struct BandSums {
  double count;
  Matrix products;        // y_i psi_j
  Matrix curvature;       // y_i^2 psi_j'
  Matrix score_products;  // psi_i psi_j, for i <= j
  Matrix slope_products;  // psi_i' psi_j', for i <= j
  Matrix slopes;          // 1 x k: psi_j'
};

struct NoiseFit {
  std::vector<Matrix> covariances;  // for each band that is used, c with 0 on the diagonal
  Matrix leakage;                   // the estimate of E
  Matrix errors;                    // its standard errors, at most 1
  bool has_noise_term;
};

// c is a constant (white noise) plus a random effect for each band. Each term is shrunk to 0 unless
// it is significant, since it costs precision where the variances are smooth. Lossy compression
// sets weak coefficients to 0, which no c describes, so the upper bands are dropped where they
// disagree with the lower ones.
//
// Far from the solution, cross-talk can be mistaken for noise. With `is_noise_optional`, c is 0 if
// that leaves fewer pairs unresolved.
NoiseFit fit_noise_regression(std::vector<BandSums> bands, bool is_noise_optional);

}  // namespace radical
