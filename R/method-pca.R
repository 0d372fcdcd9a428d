#' Principal components
#'
#' The principal components of the covariance, scaled to unit variance. They are uncorrelated but
#' seldom independent, so they serve for reducing dimension and as a baseline.
#'
#' @inheritParams unmix
#' @inheritParams unmix-inputs
#' @return An [unmixing] object.
#' @examples
#' summary(unmix_pca(USArrests))
#' @export
unmix_pca <- function(x, n_components = NULL, subset = NULL, highpass = NULL, scale = NULL) {
  fit_unmixing("pca", x, n_components, list(subset = subset, highpass = highpass, scale = scale))
}

define_method(
  "pca",
  run_fit = function(input, options, settings) cpp_fit_pca(input, settings),
  format_heading = function(fit) "Principal components",
  label_prefix = "PC", is_iterative = FALSE,
  is_principal = TRUE
)
