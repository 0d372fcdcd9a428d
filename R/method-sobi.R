#' SOBI
#'
#' Second-order blind identification: finds the uncorrelated components whose covariances at several
#' lags are most nearly diagonal. It separates sources with different spectra, including Gaussian
#' ones, and cannot separate sources with the same spectrum.
#'
#' The rows must be in time order, in a plain matrix too. A lag never spans two epochs, a missing
#' row or a gap in `subset`.
#'
#' @inheritParams unmix
#' @inheritParams unmix-inputs
#' @param lags At most 1000 distinct lags, in rows: `1:12` is twelve lags, and `12` is one. `NULL`
#'   means `1:12`, or for images the 12 offsets of up to two pixels in each direction, without any
#'   that are too long for the data.
#' @param tolerance The fit has converged when a sweep over all pairs of components rotates none by
#'   more than this angle, in radians.
#' @param max_iterations The largest number of sweeps.
#' @return An [unmixing] object, which also has the `lags` that were used.
#' @references Belouchrani, A., Abed-Meraim, K., Cardoso, J.-F. and Moulines, E. (1997). A blind
#'   source separation technique using second-order statistics. *IEEE Transactions on Signal
#'   Processing*, 45, 434-444.
#' @examples
#' set.seed(1)
#' sources <- sapply(c(0.9, 0.4, -0.5), function(a) arima.sim(list(ar = a), 2000))
#' fit <- unmix_sobi(sources %*% matrix(rnorm(9), 3))
#' match_sources(fit, sources)
#' @export
unmix_sobi <- function(x, n_components = NULL, lags = NULL, tolerance = 1e-6,
                       max_iterations = 1000, start = NULL, subset = NULL, highpass = NULL,
                       scale = NULL) {
  fit_unmixing("sobi", x, n_components, list(
    lags = check_lags(lags), tolerance = tolerance, max_iterations = max_iterations, start = start,
    subset = subset, highpass = highpass, scale = scale
  ))
}

# Time and memory are proportional to the lag count, and far fewer lags describe any spectrum.
max_lag_count <- 1000

check_lags <- function(lags) {
  if (is.null(lags)) return(NULL)
  is_valid <- is.numeric(lags) && length(lags) %in% seq_len(max_lag_count) && !anyNA(lags) &&
    all(lags >= 1 & lags <= .Machine$integer.max & lags == round(lags)) && !anyDuplicated(lags)
  if (!is_valid) {
    signal_error("invalid_argument",
                 "`lags` must be 1 to %d distinct positive whole numbers, such as `lags = 1:12`.",
                 max_lag_count)
  }
  as.integer(lags)
}

get_default_lags <- function(layout) {
  height <- layout$image_size[1]
  if (is.null(height)) return(1:12)
  offsets <- unique(c(1:2, height + -2:2, 2 * height + -2:2))
  offsets[offsets > 0]
}

define_method(
  "sobi",
  run_fit = function(input, options, settings) {
    lags <- if (is.null(options$lags)) get_default_lags(input$layout) else options$lags
    result <- cpp_fit_sobi(input, as.double(lags), settings)
    missing_lags <- setdiff(lags, result$lags)
    if (length(result$lags) == 0 || (!is.null(options$lags) && length(missing_lags) > 0)) {
      signal_error("lag_range",
                   paste("No run of consecutive rows is longer than lag %d. Set `lags` lower, or",
                         "select longer runs with `subset`."),
                   min(missing_lags), fields = list(lags = missing_lags))
    }
    result
  },
  format_heading = function(fit) {
    sprintf("Uncorrelated components by SOBI (%s)", format_count(length(fit$lags), "lag"))
  },
  format_fields = function(result, options, labels) {
    list(source_model = "temporal", lags = as.integer(result$lags))
  },
  reference_model = "temporal"
)
