#include "models/noise_regression.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "models/pair_equations.h"

namespace radical {
namespace {

PairEquations get_pair_equations(const BandSums& band, Index i, Index j) {
  constexpr double kMinNoiseInformation = 1e-30;  // the slopes of a small band can all be 0
  const double coupling = std::sqrt(band.products(i, i) * band.products(j, j));
  return {{band.products(i, j), band.products(j, i), band.score_products(i, j)},
          {{{band.curvature(i, j), coupling, band.slopes(j)},
            {coupling, band.curvature(j, i), band.slopes(i)},
            {band.slopes(j), band.slopes(i),
             std::max(band.slope_products(i, j), kMinNoiseInformation)}}},
          band.count};
}

// Scales each score to mean(y_j psi_j) = 1. Returns var(psi_j) / mean(psi_j'), at least 1, which is
// 1 if the model is correct.
Vector normalize_scores(std::vector<BandSums>& bands) {
  const Index k = bands.front().products.cols();
  Vector scales(k);
  Vector dispersions(k);
  for (Index j = 0; j < k; ++j) {
    double count = 0;
    double product = 0;
    double score_square = 0;
    double slope = 0;
    for (const BandSums& band : bands) {
      count += band.count;
      product += band.products(j, j);
      score_square += band.score_products(j, j);
      slope += band.slopes(j);
    }
    scales[j] = product > 0 ? count / product : 1;
    dispersions[j] = slope > 0 ? std::max(1.0, scales[j] * score_square / slope) : 1;
  }
  for (BandSums& band : bands) {
    for (Index j = 0; j < k; ++j) {
      band.slopes(j) *= scales[j];
      for (Index i = 0; i < k; ++i) {
        band.products(i, j) *= scales[j];
        band.curvature(i, j) *= scales[j];
        band.score_products(i, j) *= scales[i] * scales[j];
        band.slope_products(i, j) *= scales[i] * scales[j];
      }
    }
  }
  return dispersions;
}

// The excess of a chi-squared statistic over what chance explains.
double compute_significant_excess(double statistic, double degrees_of_freedom) {
  constexpr double kSigmaCount = 3;  // a false alarm in about 1% of fits
  return std::max(0.0,
                  statistic - degrees_of_freedom - kSigmaCount * std::sqrt(2 * degrees_of_freedom));
}

// The variance of the noise correlation across bands, as by DerSimonian and Laird (1986).
double estimate_band_variance(const std::vector<PairEquations>& bands) {
  const PairSolution solution = solve_pair(sum_bands(bands, 0), 1);
  double statistic = 0;
  double count = 0;
  for (const PairEquations& band : bands) {
    const double residual = band.compute_residual(kNoiseUnknown, solution);
    statistic += residual * residual / band.get_noise_information();
    count += band.count;
  }
  const double excess = compute_significant_excess(statistic, static_cast<double>(bands.size()));
  return std::min(excess / count, 1.0);
}

NoiseFit fit_bands(std::vector<BandSums>& bands, bool has_noise_term) {
  const Vector dispersions = normalize_scores(bands);
  const size_t k = get_column_count(bands.front().products);
  const Matrix zero = make_zero_matrix(k, k);
  std::vector<PairEquations> equations(bands.size());
  const auto for_each_pair = [&](const auto& visit) {
    for (Index j = 0; j < zero.cols(); ++j) {
      for (Index i = 0; i < j; ++i) {
        for (size_t b = 0; b < bands.size(); ++b) equations[b] = get_pair_equations(bands[b], i, j);
        visit(i, j);
      }
    }
  };

  // White noise reaches every pair, so one test over all pairs decides how free its term is.
  double white_fraction = 0;
  if (has_noise_term) {
    double statistic = 0;
    for_each_pair([&](Index, Index) { statistic += test_noise_term(sum_bands(equations, 0)); });
    const auto pair_count = static_cast<double>(k * (k - 1)) / 2;
    const double excess = compute_significant_excess(statistic, pair_count);
    white_fraction = excess / (excess + pair_count);
  }

  NoiseFit out = {std::vector<Matrix>(bands.size(), zero), zero, zero, has_noise_term};
  for_each_pair([&](Index i, Index j) {
    const double band_variance = has_noise_term ? estimate_band_variance(equations) : 0;
    const PairEquations total = sum_bands(equations, band_variance);
    const PairSolution solution = solve_pair(total, white_fraction);
    PairBlock scatter = {};
    for (size_t b = 0; b < bands.size(); ++b) {
      const PairEquations& band = equations[b];
      const double fraction = band.get_absorbed_fraction(band_variance);
      const double residual = band.compute_residual(kNoiseUnknown, solution);
      out.covariances[b](i, j) = out.covariances[b](j, i) =
          solution[kNoiseUnknown] + fraction * residual / band.get_noise_information();
      // The band's scores for E, less what the two terms of c absorb.
      const auto compute_score = [&](size_t unknown) {
        return band.compute_residual(unknown, solution) -
               residual * (fraction * band.get_noise_slope(unknown) +
                           (1 - fraction) * white_fraction * total.get_noise_slope(unknown));
      };
      const double first = compute_score(0);
      const double second = compute_score(1);
      scatter = {scatter.first + first * first, scatter.second + second * second,
                 scatter.cross + first * second};
    }
    // The scatter across bands exposes a misfit, but is too small if one band dominates.
    const PairBlock information = total.absorb_noise(white_fraction).get_leakage_block();
    const auto observed = compute_pair_variances(information, scatter);
    const auto modelled = compute_pair_variances(
        information, {dispersions[j] * information.first, dispersions[i] * information.second,
                      information.cross});
    out.errors(i, j) = std::sqrt(std::max(observed[0], modelled[0]));
    out.errors(j, i) = std::sqrt(std::max(observed[1], modelled[1]));
    out.leakage(i, j) = solution[0];
    out.leakage(j, i) = solution[1];
  });
  return out;
}

// The squared bias of `fit` that its difference from a fit to fewer bands shows.
double estimate_squared_bias(const NoiseFit& fit, const NoiseFit& reference) {
  constexpr double kChanceVarianceRatio = 4;   // two standard errors
  constexpr double kMaxReferenceError = 0.05;  // a less precise entry would only add noise
  double sum = 0;
  for (Index i = 0; i < fit.errors.size(); ++i) {
    const double error = reference.errors(i);
    const double difference = fit.leakage(i) - reference.leakage(i);
    if (error > kMaxReferenceError) continue;
    sum += difference * difference - kChanceVarianceRatio * error * error;
  }
  return sum;
}

// Selects the number of bands with the least estimated mean squared error, as Goldenshluger and
// Lepski (2011) select a bandwidth.
NoiseFit fit_lower_bands(std::vector<BandSums> bands) {
  constexpr size_t kMinBandCount = 2;
  // Bands are dropped only for a larger reduction than chance gives.
  constexpr double kMinRiskReduction = 2.5;
  std::vector<NoiseFit> fits;
  fits.push_back(fit_bands(bands, true));
  while (bands.size() > kMinBandCount) {
    bands.resize(bands.size() * 3 / 4);
    fits.push_back(fit_bands(bands, true));
  }
  size_t best_index = 0;
  double min_risk = std::numeric_limits<double>::infinity();
  for (size_t index = 0; index < fits.size(); ++index) {
    double squared_bias = 0;
    for (size_t reference = index + 1; reference < fits.size(); ++reference) {
      squared_bias = std::max(squared_bias, estimate_squared_bias(fits[index], fits[reference]));
    }
    const double risk =
        (compute_inner_product(fits[index].errors, fits[index].errors) + squared_bias) /
        (index == 0 ? kMinRiskReduction : 1);
    if (risk >= min_risk) continue;
    min_risk = risk;
    best_index = index;
  }
  return std::move(fits[best_index]);
}

std::ptrdiff_t count_unresolved_entries(const NoiseFit& fit) {
  return std::count_if(fit.errors.data(), fit.errors.data() + fit.errors.size(),
                       [](double error) { return error >= kMaxLinearError; });
}

}  // namespace

NoiseFit fit_noise_regression(std::vector<BandSums> bands, bool is_noise_optional) {
  NoiseFit fit = fit_lower_bands(bands);
  if (!is_noise_optional || count_unresolved_entries(fit) == 0) return fit;
  NoiseFit noiseless = fit_bands(bands, false);
  return count_unresolved_entries(noiseless) < count_unresolved_entries(fit) ? noiseless : fit;
}

}  // namespace radical
