#' JADE
#'
#' Joint approximate diagonalisation of eigenmatrices: finds the uncorrelated components whose
#' fourth-order cross-cumulants are smallest. It has no contrast to choose, but is sensitive to
#' outliers, and cannot separate sources that have no excess kurtosis.
#'
#' The number of cumulants grows with the fourth power of the number of components, so more than 64
#' components are an error.
#'
#' @inheritParams unmix_sobi
#' @inheritParams unmix-inputs
#' @return An [unmixing] object.
#' @references Cardoso, J.-F. and Souloumiac, A. (1993). Blind beamforming for non-Gaussian signals.
#'   *IEE Proceedings F*, 140, 362-370.
#' @examples
#' set.seed(1)
#' sources <- cbind(sin(1:2000 / 9), runif(2000), rexp(2000))
#' fit <- unmix_jade(sources %*% matrix(rnorm(9), 3))
#' match_sources(fit, sources)
#' @export
unmix_jade <- function(x, n_components = NULL, tolerance = 1e-6, max_iterations = 1000,
                       start = NULL, prefilter = c("auto", "none", "difference"), subset = NULL,
                       highpass = NULL, scale = NULL) {
  fit_unmixing("jade", x, n_components, list(
    tolerance = tolerance, max_iterations = max_iterations, start = start, prefilter = prefilter,
    subset = subset, highpass = highpass, scale = scale
  ))
}

# The cumulant matrices then take 35 MB, and a sweep over them 1.6e9 operations.
max_jade_component_count <- 64

define_method(
  "jade",
  run_fit = function(input, options, settings) {
    component_count <- ncol(input$whitening$weights)
    if (component_count > max_jade_component_count) {
      signal_error("size_limit",
                   paste("JADE is limited to %d components, but `x` would give %d. Set",
                         "`n_components = %d`, or use unmix()."),
                   max_jade_component_count, component_count, max_jade_component_count,
                   fields = list(component_count = component_count,
                                 limit = max_jade_component_count))
    }
    cpp_fit_jade(input, settings)
  },
  format_heading = function(fit) "Independent components by JADE"
)
