#' InfoMax
#'
#' Maximises the likelihood under a fixed density for each component. The unmixing matrix is
#' unconstrained, so the components need not be uncorrelated.
#'
#' The fit solves `crossprod(f(U), U) / n = I` to within `tolerance`, where `U` is the sources times
#' `scales`. `f(u)` is `tanh(u)` for a super-Gaussian component and `u - tanh(u)` for a sub-Gaussian
#' one. For a skewed one it is `u - tanh(u)^2`, or `u + tanh(u)^2` if the left tail is the longer.
#' With a filter, `U` is filtered and centred too. The solver is a preconditioned quasi-Newton
#' method, so there is no learning rate to tune.
#'
#' @inheritParams unmix
#' @param distribution `"super"` for heavy-tailed sources such as speech, or `"sub"` for
#'   light-tailed ones such as a sine. The wrong choice fails to separate, and gives a warning.
#'   `"auto"` chooses for each component, and uses the skewed density if the tails barely
#'   distinguish the component from a Gaussian and its skewness does so at least twice as well.
#' @return An [unmixing] object, with two more elements.
#' \item{distribution}{`"super"`, `"sub"` or `"skewed"` for each component.}
#' \item{scales}{The standard deviation of each column of `U`.}
#' @references Bell, A. J. and Sejnowski, T. J. (1995). An information-maximization approach to
#'   blind separation and blind deconvolution. *Neural Computation*, 7, 1129-1159.
#'
#'   Lee, T.-W., Girolami, M. and Sejnowski, T. J. (1999). Independent component analysis using an
#'   extended infomax algorithm for mixed subgaussian and supergaussian sources. *Neural
#'   Computation*, 11, 417-441.
#'
#'   Ablin, P., Cardoso, J.-F. and Gramfort, A. (2018). Faster independent component analysis by
#'   preconditioning with Hessian approximations. *IEEE Transactions on Signal Processing*, 66,
#'   4040-4049.
#' @examples
#' set.seed(1)
#' sources <- cbind(sin(1:2000 / 9), runif(2000), rexp(2000))
#' fit <- unmix_infomax(sources %*% matrix(rnorm(9), 3))
#' fit$distribution
#' @export
unmix_infomax <- function(x, n_components = NULL, distribution = c("auto", "super", "sub"),
                          tolerance = 1e-4, max_iterations = 1000, start = NULL,
                          prefilter = c("auto", "none", "difference"), subset = NULL,
                          highpass = NULL, scale = NULL) {
  distribution <- check_choice(distribution, "distribution", distribution_choices)
  fit_unmixing("infomax", x, n_components, list(
    distribution = distribution,
    tolerance = tolerance, max_iterations = max_iterations, start = start, prefilter = prefilter,
    subset = subset, highpass = highpass, scale = scale
  ))
}

# In the order of SourceDistribution in C++.
distribution_choices <- c("auto", "super", "sub")

define_method(
  "infomax",
  run_fit = function(input, options, settings) {
    cpp_fit_infomax(input, match(options$distribution, distribution_choices), settings)
  },
  format_heading = function(fit) "Independent components by InfoMax",
  format_fields = function(result, options, labels) {
    if (result$mismatch_count > 0) {
      signal_warning("distribution_mismatch",
                     paste("`distribution` is \"%s\", but %d of the %d sources are %s-Gaussian,",
                           "and may not be separated. Set `distribution = \"auto\"`."),
                     options$distribution, result$mismatch_count, length(labels),
                     setdiff(c("super", "sub"), options$distribution),
                     fields = list(mismatch_count = result$mismatch_count))
    }
    list(distribution = stats::setNames(get_source_shapes(result), labels),
         scales = stats::setNames(result$sd, labels))
  }
)
