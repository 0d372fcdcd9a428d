#' Count the components that the data can resolve
#'
#' Fits [unmix()] and counts the components that [summary.unmixing()] would not mark as
#' `near_gaussian`. Unlike a rule on eigenvalues, this does not count Gaussian noise however large
#' its variance, and does count a weak source that is clearly non-Gaussian.
#'
#' Each dimension of noise makes a source harder to detect. Where some components are unresolved,
#' the fit is therefore repeated on half as many principal components, and so on, and the result is
#' the largest count. A fit has at most one component for every 10 rows, which also makes wide data
#' acceptable, and at most 128 unless over half of those are resolved.
#'
#' The count is a good `n_components` where the sources have more variance than the noise, as with
#' many sensors. Otherwise a reduction would discard part of each source: fit all components, and
#' use those that are resolved.
#'
#' @param x Signals, in any form that [unmix()] accepts, with any number of columns.
#' @return An integer from 0 to the rank of `x`. If only one dimension of `x` is Gaussian, it is
#'   counted too, because the others determine it.
#' @seealso [assess_stability()]
#' @examples
#' set.seed(1)
#' sources <- cbind(runif(2000), rexp(2000), rt(2000, 3))
#' x <- sources %*% matrix(rnorm(30), 3) + rnorm(20000, sd = 0.1)
#' estimate_component_count(x)
#' estimate_component_count(matrix(rnorm(20000), 2000))
#' @export
estimate_component_count <- function(x) {
  data <- if (is_large_sparse(x)) list(values = x) else prepare_fit_data(x, NULL, NULL)
  row_count <- nrow(data$values) - length(data$missing_rows)
  column_count <- ncol(data$values)
  max_dimension <- min(column_count, max(row_count - 1, 1),
                       max(row_count %/% min_rows_per_dimension, min_search_dimension))
  result <- count_resolved_components(x, min(max_dimension, initial_search_dimension), column_count)
  while (2 * result$count > result$dimension &&
           result$dimension < min(max_dimension, result$rank)) {
    result <- count_resolved_components(x, min(max_dimension, 2 * result$dimension), result$rank)
  }
  max_count <- result$count
  # Each further reduction would otherwise decompose all of `x` again.
  if (2 * result$dimension < column_count && result$dimension > 0) x <- compress_columns(result$fit)
  while (ceiling(result$dimension / 2) - 1 > max_count) {
    result <- count_resolved_components(x, ceiling(result$dimension / 2), result$rank)
    max_count <- max(max_count, result$count)
  }
  as.integer(max_count)
}

# list(count, dimension, rank, fit) for the leading `dimension` principal components of `x`.
# `rank` is an upper bound; the result has a lower `dimension` and `rank` if `x` requires it.
count_resolved_components <- function(x, dimension, rank) {
  if (dimension == 0) return(list(count = 0, dimension = 0, rank = 0))
  fit <- tryCatch(fit_quietly(x, dimension, max_iterations = max_count_iterations),
                  radical_error_rank_deficient = identity)
  if (inherits(fit, "condition")) {
    rank <- min(fit$rank, dimension - 1)
    return(count_resolved_components(x, rank, rank))
  }
  # The last component of a reduction would count as resolved even if it were noise.
  list(count = min(sum(!fit$near_gaussian), dimension - (dimension < rank)), dimension = dimension,
       rank = rank, fit = fit)
}

# k columns with the same principal components as fitted(fit).
compress_columns <- function(fit) {
  values <- as_data_matrix(fit$sources, allow_missing = TRUE)
  eigenpairs <- eigen(tcrossprod(fit$mixing / max(abs(fit$mixing))), symmetric = TRUE)
  root <- eigenpairs$vectors %*% (sqrt(abs(eigenpairs$values)) * t(eigenpairs$vectors))
  copy_signal_attributes(values %*% root, fit$sources)
}

# Time grows with at least the square of the dimension, so larger fits are made only when needed.
initial_search_dimension <- 128

# With fewer rows per dimension, not even a uniform source exceeds what a search finds in noise.
min_rows_per_dimension <- 10

# Up to this many columns are fitted without a reduction, however few the rows.
min_search_dimension <- 8

# Resolved components converge well within this many steps, and the others may never converge.
max_count_iterations <- 100

# For an auxiliary fit, whose warnings and messages would refer to arguments that the caller lacks.
fit_quietly <- function(...) {
  suppressMessages(suppressWarnings(unmix(...), "radical_warning"), "radical_message")
}

# list(crosstalk, near_gaussian), each with an element per component, or NULL for a method that does
# not seek independent components.
assess_components <- function(fit) {
  component_count <- ncol(fit$unmixing)
  if (!is.null(fit$near_gaussian) && !is.null(fit$crosstalk)) {
    if (!is.logical(fit$near_gaussian) || sum(!is.na(fit$near_gaussian)) != component_count) {
      signal_error("invalid_fit", "`object$near_gaussian` must be %d logical values. Fit again.",
                   component_count, fields = list(element = "near_gaussian"))
    }
    return(list(crosstalk = pmin.int(sqrt(colSums(fit$crosstalk^2)), 1),
                near_gaussian = fit$near_gaussian))
  }
  source_model <- get_method(fit$method)$reference_model
  if (is.null(source_model)) return(NULL)
  reference <- fit_reference(fit, source_model)
  if (is.null(reference)) {
    return(list(crosstalk = rep(1, component_count), near_gaussian = rep(TRUE, component_count)))
  }
  # The difference between an estimate and an efficient one is uncorrelated with the error of the
  # latter (Hausman, 1978), so their squares add.
  powers <- unname(reference$gains^2)
  dominant <- max.col(t(powers), "first")
  distances <- colSums(powers) / powers[cbind(dominant, seq_len(component_count))] - 1
  list(crosstalk = pmin.int(sqrt(distances + colSums(reference$crosstalk^2)[dominant]), 1),
       near_gaussian = reference$near_gaussian[dominant])
}

# unmix() on the rows, the subspace and the passband of `fit`, with the additional element `gains`:
# the k x k weights of its components in those of `fit`. NULL if those rows are too few for unmix().
fit_reference <- function(fit, source_model) {
  component_count <- ncol(fit$unmixing)
  # The columns as given show their precision, which the components do not.
  is_reduced <- component_count < nrow(fit$unmixing)
  fit$passthrough <- NULL
  reference <- tryCatch(
    fit_quietly(if (is_reduced) fit$sources else reconstruct(fit), n_components = component_count,
                prefilter = if (fit$prefilter == "adaptive") "auto" else fit$prefilter,
                subset = if (length(fit$excluded_rows) > 0) -fit$excluded_rows,
                highpass = fit$settings$highpass, source_model = source_model),
    radical_error_rank_deficient = function(condition) NULL,
    radical_error_filter_rank = function(condition) NULL
  )
  if (is.null(reference)) return(NULL)
  reference$gains <- if (is_reduced) reference$mixing else
    apply_affine_transform(reference$mixing, fit$unmixing)
  reference
}
