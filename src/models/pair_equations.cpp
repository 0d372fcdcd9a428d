#include "models/pair_equations.h"

#include <algorithm>
#include <cmath>

namespace radical {
namespace {

double compute_quadratic_form(const PairBlock& block, double a, double b) {
  return a * a * block.first + 2 * a * b * block.cross + b * b * block.second;
}

// Regularised, because sampling error can leave the block of an unresolved pair indefinite.
PairBlock invert_leakage_block(const PairEquations& equations) {
  const PairBlock block = equations.get_leakage_block();
  const double first = std::max(block.first, 1.0);
  const double second = std::max(block.second, 1.0);
  const double max_cross = std::sqrt(first * second) / (1 + 1 / std::sqrt(equations.count));
  const double cross = std::clamp(block.cross, -max_cross, max_cross);
  const double determinant = first * second - cross * cross;
  return {second / determinant, first / determinant, -cross / determinant};
}

}  // namespace

double PairEquations::compute_residual(std::size_t unknown, const PairSolution& solution) const {
  double residual = scores[unknown];
  for (std::size_t i = 0; i < solution.size(); ++i) {
    residual -= information[unknown][i] * solution[i];
  }
  return residual;
}

PairEquations PairEquations::absorb_noise(double fraction) const {
  PairEquations out = *this;
  for (std::size_t i = 0; i < scores.size() && fraction > 0; ++i) {
    const double factor = fraction * get_noise_slope(i);
    out.scores[i] -= factor * scores[kNoiseUnknown];
    for (std::size_t j = 0; j < scores.size(); ++j) {
      out.information[i][j] -= factor * information[kNoiseUnknown][j];
    }
  }
  return out;
}

PairEquations sum_bands(const std::vector<PairEquations>& bands, double band_variance) {
  PairEquations total = {};
  for (const PairEquations& band : bands) {
    const PairEquations part = band.absorb_noise(band.get_absorbed_fraction(band_variance));
    total.count += part.count;
    for (std::size_t i = 0; i < total.scores.size(); ++i) {
      total.scores[i] += part.scores[i];
      for (std::size_t j = 0; j < total.scores.size(); ++j) {
        total.information[i][j] += part.information[i][j];
      }
    }
  }
  return total;
}

PairSolution solve_pair(const PairEquations& equations, double noise_fraction) {
  // The linear model does not hold for a larger step, which would give an impossible c.
  constexpr double kMaxLeakage = 0.2;
  const PairEquations reduced = equations.absorb_noise(noise_fraction);
  const PairBlock inverse = invert_leakage_block(reduced);
  const double first = inverse.first * reduced.scores[0] + inverse.cross * reduced.scores[1];
  const double second = inverse.cross * reduced.scores[0] + inverse.second * reduced.scores[1];
  const double scale = kMaxLeakage / std::max({std::abs(first), std::abs(second), kMaxLeakage});
  PairSolution solution = {scale * first, scale * second, 0};
  solution[kNoiseUnknown] = noise_fraction * equations.compute_residual(kNoiseUnknown, solution) /
                            equations.get_noise_information();
  return solution;
}

double test_noise_term(const PairEquations& equations) {
  constexpr double kMinUnexplainedFraction = 0.01;  // a smaller one is sampling error
  const double residual = equations.compute_residual(kNoiseUnknown, solve_pair(equations, 0));
  const auto& [first, second, information] = equations.information[kNoiseUnknown];
  const double explained = compute_quadratic_form(invert_leakage_block(equations), first, second);
  return residual * residual /
         std::max(information - explained, kMinUnexplainedFraction * information);
}

std::array<double, 2> compute_pair_variances(const PairBlock& information,
                                             const PairBlock& covariance) {
  // The excess of the determinant, per coefficient, that fitting the variances and the rotation
  // finds in white Gaussian noise: on average, and in about 1% of pairs.
  constexpr double kMeanSpuriousExcess = 30;
  constexpr double kMaxSpuriousExcess = 150;
  const auto [first, second, cross] = information;
  const double unit = std::abs(cross);
  const double raw_determinant = first * second - cross * cross;
  if (!(first > 0 && raw_determinant > kMaxSpuriousExcess * unit)) return {1, 1};
  const double determinant = raw_determinant - kMeanSpuriousExcess * unit;
  return {
      std::min(1.0, compute_quadratic_form(covariance, second / determinant, -cross / determinant)),
      std::min(1.0, compute_quadratic_form(covariance, -cross / determinant, first / determinant))};
}

}  // namespace radical
