// The normal equations of the regression in models/noise_regression.h, for one pair of components.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace radical {

// (E_ij, E_ji, c_ij).
using PairSolution = std::array<double, 3>;
constexpr std::size_t kNoiseUnknown = 2;

// The symmetric matrix [first, cross; cross, second].
struct PairBlock {
  double first;
  double second;
  double cross;
};

struct PairEquations {
  double get_noise_information() const { return information[kNoiseUnknown][kNoiseUnknown]; }
  // The regression coefficient of the score of `unknown` on that of c.
  double get_noise_slope(std::size_t unknown) const {
    return information[unknown][kNoiseUnknown] / get_noise_information();
  }
  PairBlock get_leakage_block() const {
    return {information[0][0], information[1][1], information[0][1]};
  }
  // The fraction of the information on c that a random effect absorbs if it adds `variance` to the
  // variance of the noise correlation.
  double get_absorbed_fraction(double variance) const {
    return count * variance / (1 + count * variance);
  }

  double compute_residual(std::size_t unknown, const PairSolution& solution) const;
  // Integrates out a random effect on c that absorbs `fraction` of the information on c.
  PairEquations absorb_noise(double fraction) const;

  std::array<double, 3> scores;
  std::array<std::array<double, 3>, 3> information;
  double count;  // of coefficients
};

// With an independent random effect on the noise correlation of each band.
PairEquations sum_bands(const std::vector<PairEquations>& bands, double band_variance);

// `noise_fraction` is 0 to hold c at 0, and 1 to leave it free.
PairSolution solve_pair(const PairEquations& equations, double noise_fraction);

// The score statistic for c = 0, which is chi-squared with 1 degree of freedom.
double test_noise_term(const PairEquations& equations);

// The sandwich variances of E_ij and E_ji, at most 1, for scores with the given covariance.
std::array<double, 2> compute_pair_variances(const PairBlock& information,
                                             const PairBlock& covariance);

}  // namespace radical
