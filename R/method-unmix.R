#' Separate signals into independent components
#'
#' The method to use unless you need another by name. It assumes nothing about the distributions of
#' the sources, needs no tuning, resists outliers, and says how far to trust each component.
#'
#' @section How it works:
#' 1. Columns that are coarsely rounded or clipped are dithered, so that their repeated values do
#'    not pass for a source. Rows at a large Mahalanobis distance are held back.
#' 2. From a coarse FastICA fit, pairs of components are rotated to their minimum entropy over the
#'    whole circle of angles, as in [radical()]. A kernel density estimate replaces the added noise.
#' 3. Distant rows that lie along the axes of the components, such as blinks, heartbeats and spikes,
#'    are events of sparse sources. If they determine their axes better than the other rows do, the
#'    search is repeated with them. Distant rows in scattered directions, or with one wrong value,
#'    are outliers: they are listed in `excluded_rows`, and affect the result for no other row.
#' 4. The density of each component is estimated by score matching, and the likelihood under those
#'    densities is maximised without forcing the components to be uncorrelated. The two alternate
#'    until a new density moves no weight by much of its standard error.
#' 5. If a component still has a large cross-talk, FastICA's result replaces the fit where that is
#'    clearly better, as it can be for noisy, rounded or clipped sparse sources.
#'
#' @section Source models:
#' A source model says what distinguishes one source from another.
#'
#' | `source_model` | Uses | Suits | `"auto"` selects it for |
#' |---|---|---|---|
#' | `"iid"` | The density of the values | Tables, returns, EEG | Matrices and data frames |
#' | `"temporal"` | Power over time and frequency | Speech, music, ECG, Gaussian sources | Sound |
#' | `"spatial"` | Contrast over position and frequency | Photographs, also as JPEG | Images |
#'
#' For a series, `"auto"` fits `"iid"` after the filter that `prefilter` chooses, and then
#' `"temporal"` among the components that remain unresolved and, without a filter, those with a
#' mutual cross-talk over 0.05. On EEG that gives more physiological scalp maps than `"temporal"`
#' alone. With `"iid"`, the unmixing matrix of a plain matrix does not depend on the order of its
#' rows; with `"temporal"`, those rows are one recording.
#'
#' The temporal and spatial models start from the `"iid"` fit, with its outliers interpolated. The
#' temporal model first rotates its unresolved components by a joint diagonalisation of their lagged
#' covariances and of their covariances in blocks of rows.
#'
#' 1. The components are transformed by an MDCT within each segment, or by a DCT of square blocks
#'    within each image plane. The likelihood selects a hop of 4 to 4096 rows, or blocks of 4 to 16
#'    pixels. Digital silence and blocks with missing pixels are skipped.
#' 2. A regression on neighbouring coefficients predicts the variance of each coefficient.
#' 3. The likelihood under those variances is maximised. Sensor noise, white or coloured, gets its
#'    own term where it is significant. Upper frequency bands are dropped if they disagree with the
#'    lower ones, as after lossy compression. Images are also fitted with a floor under the
#'    variances, and that fit is used if it differs significantly, as it does for JPEG files.
#' 4. The result is averaged with those for two more transform sizes and with the `"iid"` fit, by
#'    their standard errors, so that white sources with distinct densities stay separated.
#'
#' Every model assumes that each channel is a weighted sum of the sources at the same instant.
#' Separate microphones add delays and echoes, which no unmixing matrix can remove. Sound is tested
#' for them, up to lags of about 200 samples: they are added to `crosstalk`, and give a warning of
#' class `radical_warning_delayed_mixture` above 3% of the amplitude.
#'
#' @param x A numeric matrix, data frame, sparse Matrix, `ts`, `zoo` or `xts` object or [signals],
#'   with one signal in each column, or a time x channel x epoch array. Data with no more rows than
#'   columns need `n_components`. Data with over 2048 rows and columns need an `n_components` of at
#'   most 512.
#' @param n_components The number of components, or a fraction between 0 and 1 for the fewest
#'   principal components that explain that much of the variance, after any scaling. With fewer than
#'   the rank of `x`, the leading principal components are unmixed; large data are reduced by block
#'   Lanczos iteration, which computes only those. The default is the rank, with a warning if that
#'   is less than the number of columns.
#' @param tolerance The fit has converged when its next step would mix less than this fraction of
#'   any component into another. Under `1e-5` the passes over the data run in double precision, at
#'   about half the speed.
#' @param max_iterations The maximum number of steps, for each source model of `unmix()`. Reaching
#'   it gives a warning.
#' @param start An unmixing matrix to start from, with a row for each column of `x` and a column for
#'   each component, or an earlier fit. For `unmix()` it replaces the search, and is kept if
#'   refinement would move it by no more than its standard errors.
#' @param source_model `"auto"`, `"iid"`, `"temporal"` or `"spatial"`: see Source models. The last
#'   two apply no filter unless `prefilter` names one, and `"spatial"` needs images.
#' @param orthogonal Whether the components must be exactly uncorrelated, as GO-GARCH models need.
#'   Outliers then count too, unless they would hold most of a component's variance.
#' @inheritParams unmix-inputs
#' @return An [unmixing] object, with three more elements. Its `source_model` is `"iid"` if the
#' order of the rows improved no estimate, or if there are too few rows for a transform.
#' \item{crosstalk}{A matrix: the expected fraction of the source in each row that is left in the
#'   component in each column, as a standard deviation. See [summary.unmixing()].}
#' \item{near_gaussian}{Whether each component is unresolved. See [summary.unmixing()].}
#' \item{outliers}{The number of rows that were rejected as outliers.}
#' @references Learned-Miller, E. G. and Fisher, J. W. (2003). ICA using spacings estimates of
#'   entropy. *Journal of Machine Learning Research*, 4, 1271-1295.
#'
#'   Pham, D. T. and Garat, P. (1997). Blind separation of mixture of independent sources through a
#'   quasi-maximum likelihood approach. *IEEE Transactions on Signal Processing*, 45, 1712-1725.
#'
#'   Hyvärinen, A. (2005). Estimation of non-normalized statistical models by score matching.
#'   *Journal of Machine Learning Research*, 6, 695-709.
#'
#'   Pham, D. T. and Cardoso, J.-F. (2001). Blind separation of instantaneous mixtures of
#'   nonstationary sources. *IEEE Transactions on Signal Processing*, 49, 1837-1848.
#' @seealso [radical-package] on which method to choose.
#' @examples
#' set.seed(1)
#' sources <- cbind(sin(1:2000 / 9), runif(2000), rexp(2000))
#' fit <- unmix(sources %*% matrix(rnorm(9), 3))
#' summary(fit)
#' match_sources(fit, sources)
#'
#' # Gaussian sources, which only their spectra distinguish
#' sources <- sapply(c(0.9, 0.3, -0.5), function(a) arima.sim(list(ar = a), 2000))
#' fit <- unmix(ts(sources %*% matrix(rnorm(9), 3)))
#' fit$source_model
#' match_sources(fit, sources)
#' @export
unmix <- function(x, n_components = NULL, tolerance = 1e-4, max_iterations = 1000, start = NULL,
                  prefilter = c("auto", "none", "difference"), subset = NULL, highpass = NULL,
                  scale = NULL, source_model = c("auto", "iid", "temporal", "spatial"),
                  orthogonal = FALSE) {
  fit_unmixing("unmix", x, n_components, list(
    tolerance = tolerance, max_iterations = max_iterations, start = start, prefilter = prefilter,
    subset = subset, highpass = highpass, scale = scale,
    source_model = select_source_model(source_model, x),
    orthogonal = check_flag(orthogonal, "orthogonal")
  ))
}

# In the order of SourceModelKind in C++.
source_models <- c("iid", "temporal", "spatial", "temporal_if_unresolved")

# What "auto" selects for each type of row layout.
default_source_models <- c(plain = "iid", series = "temporal_if_unresolved", sound = "temporal",
                           image = "spatial")

select_source_model <- function(source_model, x) {
  source_model <- check_choice(source_model, "source_model",
                               c("auto", "iid", "temporal", "spatial"))
  if (source_model == "auto") return(default_source_models[[get_row_layout(x)$type]])
  if (source_model == "spatial" && is.null(get_row_layout(x)$image_size)) {
    signal_error("invalid_argument",
                 paste("`source_model` is \"spatial\", but `x` has no image size. Use",
                       "`as_signals(x, size = c(height, width))`."),
                 fields = list(argument = "source_model"))
  }
  source_model
}

# Under this amplitude, 30 dB down, the cross-talk reports a delay without a warning.
max_silent_delayed_crosstalk <- 0.03

check_delayed_crosstalk <- function(crosstalk) {
  if (crosstalk <= max_silent_delayed_crosstalk) return(invisible())
  signal_warning("delayed_mixture",
                 paste("The channels of `x` contain delays or echoes, which no unmixing matrix can",
                       "remove: a phase-shifted copy of one component is %.0f%% of the amplitude",
                       "of another. Separate microphones in a room need convolutive separation."),
                 100 * crosstalk, fields = list(crosstalk = crosstalk))
}

define_method(
  "unmix",
  run_fit = function(input, options, settings) {
    # A fit in an older format has neither setting.
    cpp_fit_unmix(input, match(c(options$source_model, "iid")[1], source_models),
                  isTRUE(options$orthogonal), settings)
  },
  format_heading = function(fit) "Independent components by unmix()",
  format_fields = function(fit, options, labels) {
    check_delayed_crosstalk(fit$max_delayed_crosstalk)
    permutation <- fit$permutation
    crosstalk <- fit$crosstalk[permutation, permutation, drop = FALSE]
    dimnames(crosstalk) <- list(labels, labels)
    list(source_model = source_models[fit$source_model_index], crosstalk = crosstalk,
         near_gaussian = match(permutation, fit$unresolved_components, 0L) > 0L,
         outliers = length(fit$outlier_rows))
  }
)
