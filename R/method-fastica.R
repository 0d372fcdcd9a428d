#' FastICA
#'
#' Finds the uncorrelated components that are least Gaussian by a fixed contrast: the fixed points
#' of Hyvärinen's iteration. The symmetric scheme reaches them by a preconditioned quasi-Newton
#' method, which also converges on recordings where the iteration itself oscillates.
#'
#' @inheritParams unmix
#' @param contrast The measure of distance from a Gaussian. `"logcosh"` suits most data, `"exp"`
#'   very heavy tails, and `"kurtosis"` light tails with no outliers. These three do not detect
#'   skewness, and can fail on sources such as counts. `"auto"` is `"logcosh"`, except that a
#'   component uses the nonlinearity `tanh(y)^2` if `"logcosh"` barely distinguishes it from a
#'   Gaussian and its skewness does so at least twice as well.
#' @param scheme `"symmetric"` finds all components together. `"deflation"` finds one after another,
#'   so that errors propagate to the later ones; `max_iterations` then applies to each.
#' @return An [unmixing] object, with three more elements.
#' \item{contrast}{The contrast, which is `"logcosh"` for `"auto"`.}
#' \item{skewed}{For each component, whether it used `tanh(y)^2` in place of that contrast.}
#' \item{scheme}{As given.}
#' @references Hyvärinen, A. (1999). Fast and robust fixed-point algorithms for independent
#'   component analysis. *IEEE Transactions on Neural Networks*, 10, 626-634.
#'
#'   Ablin, P., Cardoso, J.-F. and Gramfort, A. (2018). Faster ICA under orthogonal constraint.
#'   *IEEE International Conference on Acoustics, Speech and Signal Processing*.
#' @examples
#' set.seed(1)
#' sources <- cbind(sin(1:2000 / 9), runif(2000), rexp(2000))
#' fit <- unmix_fastica(sources %*% matrix(rnorm(9), 3))
#' match_sources(fit, sources)
#' @export
unmix_fastica <- function(x, n_components = NULL,
                          contrast = c("auto", "logcosh", "exp", "kurtosis"),
                          scheme = c("symmetric", "deflation"), tolerance = 1e-4,
                          max_iterations = 1000, start = NULL,
                          prefilter = c("auto", "none", "difference"), subset = NULL,
                          highpass = NULL, scale = NULL) {
  contrast <- check_choice(contrast, "contrast", contrast_choices)
  scheme <- check_choice(scheme, "scheme", c("symmetric", "deflation"))
  fit_unmixing("fastica", x, n_components, list(
    contrast = contrast, scheme = scheme,
    tolerance = tolerance, max_iterations = max_iterations, start = start, prefilter = prefilter,
    subset = subset, highpass = highpass, scale = scale
  ))
}

# In the order of kContrasts in C++.
contrast_choices <- c("auto", "logcosh", "exp", "kurtosis")

# Names the SourceShape of each component in the `result` of a binding.
get_source_shapes <- function(result) {
  c("super", "sub", "skewed", "skewed")[result$shape_indices[result$permutation]]
}

define_method(
  "fastica",
  run_fit = function(input, options, settings) {
    cpp_fit_fastica(input, match(options$contrast, contrast_choices),
                    options$scheme == "deflation", settings)
  },
  format_heading = function(fit) {
    skewed_count <- sum(fit$skewed)
    sprintf("Independent components by FastICA (%s, %s)%s", fit$contrast, fit$scheme,
            if (skewed_count > 0) sprintf(", skewness contrast for %d", skewed_count) else "")
  },
  format_fields = function(result, options, labels) {
    is_skewed <- get_source_shapes(result) == "skewed"
    names(is_skewed) <- labels
    list(contrast = if (options$contrast == "auto") "logcosh" else options$contrast,
         skewed = is_skewed, scheme = options$scheme)
  }
)
