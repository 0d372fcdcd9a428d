#' Describe the components of a fit
#'
#' Gives the variance and the shape of each component, and says how far to trust it. Rows in the
#' fit's `excluded_rows` take no part.
#'
#' @section Cross-talk:
#' `crosstalk` is the expected amplitude of the other sources in a component, as a fraction of its
#' own, up to 1: 0.01 is a signal-to-interference ratio of 40 dB. The actual value scatters about
#' it, most widely with two or three components. It combines:
#'
#' * **Sampling error**: the Cramér-Rao bound for the estimated densities, raised to a sandwich
#'   estimate over blocks of consecutive rows where rows are autocorrelated or sources share a
#'   volatility. Keep the rows in their recorded order.
#'   Between sparse or very heavy-tailed components, the error is measured on their largest values.
#' * **Dependence**: where a component still depends significantly on the others, the cross-talk
#'   that would account for that. Clipping, echoes and sources that are not independent all raise
#'   it, and often overstate the actual value.
#' * **Noise**: the distance from an estimate that Gaussian sensor noise does not bias, where that
#'   is significant. The bias from rounding is computed from the precision of the data.
#'
#' In simulations, the median ratio of the actual to the reported value is 0.6 to 1 for independent
#' Laplace, uniform, exponential, t and Cauchy sources, and 1 to 1.5 with sensor noise at 10 to 30
#' dB. It is about 0.4 under clipping, and lower still for discrete or extremely skewed sources.
#'
#' A source that is weaker than the noise is spread over the other components, and leaves one that
#' holds noise alone. Where a Gaussian component lies along the weakest principal direction, the
#' others therefore report at least about the amplitude of their noise. If there are in fact fewer
#' sources than components, lower `n_components`.
#'
#' [unmix()] computes the cross-talk as it fits. For the other ICA methods, and for fits saved by
#' version 0.1.0, `summary()` runs [unmix()] on the same rows and adds each component's distance
#' from that reference fit, so it takes longer.
#'
#' @section Unresolved components:
#' The distribution of the rows does not determine a rotation of two Gaussian sources, nor of any
#' sources with a spherical joint distribution, such as a multivariate t. A search still finds
#' directions that look non-Gaussian, the more so with many components or few effective rows.
#' `near_gaussian` marks the components that do not exceed what it would find in noise. Interpret
#' them together or not at all. A single Gaussian source is not marked, because the others determine
#' it. The test needs enough rows: at 2000 it marks 98% of the pairs of a multivariate t with 4
#' degrees of freedom, and at 400 about 88%. A pair that escapes reports far too little cross-talk.
#'
#' @param object A fit of class [unmixing].
#' @param x A summary.
#' @param digits The number of decimal places to show.
#' @param ... Not used.
#' @return A data frame of class `"summary.unmixing"`, with a row for each component.
#' \item{variance}{The variance that the component contributes to the signals, as a fraction of
#'   their total. The fractions of correlated components need not sum to 1.}
#' \item{skewness, kurtosis}{Kurtosis is the excess over a Gaussian's.}
#' \item{negentropy}{The [spacing_entropy()] of a Gaussian sample less that of the component, in
#'   nats. It is `Inf` for a component with heavy ties.}
#' \item{crosstalk, near_gaussian}{See below. Principal components have neither.}
#' @references Huber, P. J. (1967). The behavior of maximum likelihood estimates under nonstandard
#'   conditions. *Proceedings of the Fifth Berkeley Symposium*, 1, 221-233.
#' @seealso [estimate_component_count()], [assess_stability()]
#' @examples
#' set.seed(1)
#' sources <- cbind(runif(5000), rexp(5000), rnorm(5000), rnorm(5000))
#' summary(unmix(sources %*% matrix(rnorm(16), 4)))
#' @export
summary.unmixing <- function(object, ...) {
  fit <- check_fit(object, "object")
  sources <- select_included_values(fit$sources, fit, "object$sources")
  row_count <- nrow(sources)
  moments <- cpp_moments(sources, get_runtime_settings())
  entropies <- compute_spacing_entropy(sources, floor(sqrt(row_count)))
  columns <- c(list(
    variance = compute_variance_fractions(fit, sources, moments$second),
    skewness = moments$higher[, 1],
    kurtosis = moments$higher[, 2] - 3,
    negentropy = pmax.int(compute_gaussian_entropy(row_count) - entropies, 0)
  ), assess_components(fit))
  structure(new_data_frame(columns, rownames(fit$mixing)), heading = describe_fit(fit),
            is_autocorrelated = has_unused_autocorrelation(fit, sources, columns$near_gaussian),
            class = c("summary.unmixing", "data.frame"))
}

# The rows of `values`, an element of `fit`, that determined the fit, as a double matrix.
select_included_values <- function(values, fit, arg) {
  values <- as_data_matrix(values, arg, allow_missing = TRUE)
  if (length(fit$excluded_rows) > 0) values <- values[-fit$excluded_rows, , drop = FALSE]
  if (nrow(values) < 2 || anyNA(values)) {
    signal_error("invalid_fit", "`%s` must have 2 or more rows, with NA only in `excluded_rows`.",
                 arg, fields = list(element = sub(".*[$]", "", arg)))
  }
  values
}

# `second_moments` is the k x k matrix of the included rows of the components, `sources`.
compute_variance_fractions <- function(fit, sources, second_moments) {
  # After a filter or a robust reduction, a dense residual is correlated with the components.
  total <- if (!is.double(fit$residual)) {
    sum(second_moments * tcrossprod(fit$mixing), compute_residual_variances(fit))
  } else {
    residual <- select_included_values(fit$residual, fit, "object$residual")
    sum(apply_affine_transform(sources, fit$mixing, base = residual)^2) / nrow(sources)
  }
  as.vector(rowSums(fit$mixing^2)) / total
}

# The expectation of spacing_entropy() for `sample_size` standard normal values.
compute_gaussian_entropy <- function(sample_size) {
  m <- floor(sqrt(sample_size))
  # Eight nodes per spacing suffice for the midpoint rule.
  node_count <- min(sample_size - m, 8 * m)
  ranks <- (seq_len(node_count) - 0.5) * (sample_size - m) / node_count
  spacings <- stats::qnorm((ranks + m) / sample_size) - stats::qnorm(ranks / sample_size)
  # Random spacings have a lower mean log than those of exact quantiles.
  mean(log((sample_size + 1) / m * spacings)) + digamma(m) - log(m)
}

# The lag-1 autocorrelation of white noise has a standard error of 1 / sqrt(n). A temporal model
# needs several times that.
min_autocorrelation_z_score <- 5

# Whether an unresolved component is autocorrelated, in input whose row order the fit ignored.
has_unused_autocorrelation <- function(fit, sources, is_unresolved) {
  used_models <- c(fit$source_model, fit$settings$source_model,
                   get_method(fit$method)$reference_model)
  if (!any(is_unresolved) || !all(used_models %in% c("auto", "iid"))) return(FALSE)
  if (get_row_layout(fit$sources)$type != "plain") return(FALSE)
  row_count <- nrow(sources)
  correlations <- vapply(which(is_unresolved), function(component) {
    mean(sources[-1, component] * sources[-row_count, component])
  }, numeric(1))
  any(abs(correlations) > min_autocorrelation_z_score / sqrt(row_count))
}

#' @rdname summary.unmixing
#' @export
print.summary.unmixing <- function(x, digits = 3, ...) {
  cat(attr(x, "heading"), "", sep = "\n")
  table <- as.data.frame(x)
  table$near_gaussian <- NULL
  print(round(table, digits))
  if (any(x$near_gaussian)) {
    notes <- c(
      paste("Too near Gaussian to be told apart:", toString(rownames(x)[x$near_gaussian])),
      if (isTRUE(attr(x, "is_autocorrelated"))) {
        paste("They are autocorrelated. If the rows are in time order,",
              "unmix(x, source_model = \"temporal\") may resolve them.", sep = "\n")
      }
    )
    writeLines(c("", strwrap(notes[1], exdent = 2), notes[-1]))
  }
  invisible(x)
}
