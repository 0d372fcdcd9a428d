#' A fitted unmixing
#'
#' Every `unmix*()` function returns a plain list of class `"unmixing"`, which survives
#' [saveRDS()]. `predict()` gives the components of new rows, and `reconstruct()` rebuilds the
#' signals from some of the components. As for a factor model, `fitted()` gives the part of the data
#' that the components explain, and `residuals()` the rest. `coef()` gives the unmixing matrix, and
#' `nobs()` the number of rows that determined it.
#'
#' @section Elements:
#' For data `x` with n rows and p fitted columns, and k components:
#'
#' | Element | Shape | Meaning |
#' |---|---|---|
#' | `sources` | n x k | `sweep(x, 2, center) %*% unmixing`; `NA` in rows that contain `NA` |
#' | `unmixing` | p x k | whitening included |
#' | `mixing` | k x p | `x` is `sources %*% mixing` plus `center` and `residual` |
#' | `residual` | n x p | what the components leave out, or `NULL` if k is p |
#' | `center` | p | the column means |
#' | `excluded_rows` | | the rows outside `subset`, with `NA`, or rejected as outliers |
#' | `method` | | `"unmix"`, `"fastica"`, `"infomax"`, `"sobi"`, `"jade"` or `"pca"` |
#' | `converged`, `iterations` | | whether the fit reached its tolerance, and in how many steps |
#' | `prefilter` | | `"none"`, `"difference"` or `"adaptive"`, as applied |
#' | `prefilter_cutoff` | | for `"adaptive"`, the cutoff frequency in cycles per row |
#' | `source_model` | | `"iid"`, `"temporal"` or `"spatial"`, as applied |
#'
#' Components have mean 0 and variance 1, with the row count as the divisor. They are in order of
#' the variance that they explain, and signed so that the mixing weight of largest magnitude is
#' positive. `center`, this scale and this order ignore `excluded_rows`.
#'
#' Fits are deterministic and leave `.Random.seed` alone. Row and column names carry through. `ts`,
#' `zoo`, `xts` and [signals] input gives results of the same class and time base, and a time x
#' channel x epoch array gives arrays. The one date or date-time column of a data frame is its time
#' base. Status and trigger channels of a recording are not fitted, and `reconstruct()` returns them
#' unchanged.
#'
#' A sparse Matrix of over 2^24 cells stays sparse if `n_components` reduces it. `residual` then
#' computes its values when it is indexed or passed to `as.matrix()`. Outliers and rounding error
#' are handled after the reduction only. `reconstruct()`, `fitted()`, `residuals()` and
#' [assess_stability()] need memory for a dense n x p matrix.
#'
#' @param object,fit,x A fit.
#' @param newdata Rows of the same signals. Columns are matched by name where both sides have names,
#'   and otherwise by position. A vector is one row. The default is the data that were fitted.
#' @param drop,keep The components to remove, or the only ones to retain: by number, by name, or as
#'   a logical vector. Set at most one of the two.
#' @param residual Whether to retain the part of the data that no component explains.
#' @param ... Not used.
#' @return `predict()` gives a column for each component. `reconstruct()` gives all columns of
#'   `newdata`, in its order and with its metadata; those that were not fitted are unchanged. A data
#'   frame stays one if it has non-numeric columns. Dropping nothing gives the data back, except
#'   that `NA` in one fitted column makes the row `NA` in all of them.
#' @seealso [summary.unmixing()], [plot.unmixing()], [unmix-inputs]
#' @examples
#' set.seed(1)
#' blinks <- 20 * (1:2000 %% 400 < 10)
#' x <- cbind(blinks, sin(1:2000 / 9), runif(2000)) %*% matrix(runif(9), 3)
#' fit <- unmix(x)
#' cleaned <- reconstruct(fit, drop = which.max(summary(fit)$kurtosis))
#' matplot(cbind(x[, 1], cleaned[, 1]), type = "l", lty = 1, ylab = "")
#'
#' predict(fit, x[1:3, ])
#' apply(residuals(unmix(x, n_components = 2)), 2, sd)
#' @name unmixing
NULL

#' @rdname unmixing
#' @export
coef.unmixing <- function(object, ...) object$unmixing

#' @rdname unmixing
#' @importFrom stats nobs
#' @export
nobs.unmixing <- function(object, ...) length(get_included_rows(check_fit(object, "object")))

#' @rdname unmixing
#' @export
print.unmixing <- function(x, ...) {
  cat(describe_fit(check_fit(x, "x", needs_rows = FALSE)), sep = "\n")
  invisible(x)
}

prefilter_descriptions <- c(none = "", difference = ", fitted on first differences",
                            adaptive = ", fitted after a filter chosen from the data")

describe_fit <- function(fit) {
  method <- get_method(fit$method)
  size <- sprintf("%s from %s of %s", format_count(ncol(fit$unmixing), "component"),
                  format_count(nrow(fit$unmixing), "signal"),
                  format_count(get_fit_row_count(fit), "row"))
  excluded_count <- length(fit$excluded_rows)
  c(
    method$format_heading(fit),
    paste0(size, prefilter_descriptions[[fit$prefilter]]),
    if (method$is_iterative) {
      paste(if (fit$converged) "Converged in" else "NOT converged after",
            format_count(fit$iterations, "iteration"))
    },
    if (!is.null(fit$near_gaussian)) {
      sprintf("%d of %s resolved", sum(!fit$near_gaussian),
              format_count(length(fit$near_gaussian), "component"))
    },
    if (excluded_count > 0) {
      paste(format_count(excluded_count, "row"), "excluded from the fit: see `excluded_rows`")
    }
  )
}

# The version of the elements of a fit. Version 1 has no `format_version`.
fit_format_version <- 2L

# Returns `fit` in the current format, after checking that its elements agree, since a user may have
# edited them. `needs_rows` is FALSE where `sources` and `residual` are not used.
check_fit <- function(fit, arg = "fit", needs_rows = TRUE) {
  if (!inherits(fit, "unmixing") || !is.list(fit)) {
    signal_error("invalid_type", "`%s` must be the result of an unmix*() function, but is %s.",
                 arg, describe_value(fit))
  }
  # `$` on an object would search for a method.
  version <- .subset2(fit, "format_version")
  if (is.null(version)) {
    fit <- migrate_format_1(fit)
  } else if (!identical(version, fit_format_version)) {
    signal_error("invalid_fit", "`%s` has format %s, but this version reads up to %d. %s", arg,
                 describe_value(version), fit_format_version, "Update the package.")
  }
  element <- cpp_find_invalid_element(fit, needs_rows, dim(.subset2(fit, "residual")),
                                      names(method_table), filter_names)
  if (element == "") return(fit)
  signal_error("invalid_fit",
               "The type or size of `%s$%s` does not agree with the other elements. Fit again.",
               arg, element, fields = list(element = element))
}

# Format 1 took `center` and the scale from all rows, and did not record the arguments of the fit.
migrate_format_1 <- function(fit) {
  settings <- list(tolerance = 1e-4, max_iterations = 1000, prefilter = fit$prefilter,
                   source_model = "iid", orthogonal = FALSE, distribution = "auto",
                   contrast = fit$contrast, scheme = fit$scheme)
  fit[c("source_model", "excluded_rows", "settings", "format_version")] <-
    list("iid", integer(), settings, 2L)
  fit
}
