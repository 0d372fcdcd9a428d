#' Tidy data frames from a fit
#'
#' Methods for the generics that the generics and broom packages export. They are registered when
#' either package is loaded.
#'
#' @param x A fit of class [unmixing].
#' @param data The data that were fitted, with any other columns to keep. The default is the fitted
#'   columns, after their times if they have any.
#' @param newdata New rows, as for [predict.unmixing()]. They take the place of `data`.
#' @param ... Not used.
#' @return A data frame.
#'
#' * `tidy()` has a row for each input `column` and `component`, with their `mixing` and `unmixing`
#'   weights.
#' * `glance()` has one row: `method`, `n_components`, `n_columns`, the number of rows that were
#'   fitted (`nobs`) and excluded (`n_excluded`), the fraction of the `variance` that the components
#'   retain, `converged` and `iterations`.
#' * `augment()` has the data, with the components as the columns `.IC1`, `.IC2` and so on.
#' @seealso [step_unmix()]
#' @examplesIf requireNamespace("generics", quietly = TRUE)
#' fit <- unmix(iris[1:4], n_components = 2)
#' generics::tidy(fit)
#' generics::glance(fit)
#' head(generics::augment(fit, iris))
#' @exportS3Method generics::tidy
tidy.unmixing <- function(x, ...) { # nolint: object_name_linter.
  tabulate_weights(check_fit(x, "x", needs_rows = FALSE))
}

tabulate_weights <- function(weights) {
  new_data_frame(list(
    column = rep(get_signal_names(weights$mixing), nrow(weights$mixing)),
    component = rep(rownames(weights$mixing), each = ncol(weights$mixing)),
    mixing = as.vector(t(weights$mixing)),
    unmixing = as.vector(weights$unmixing)
  ))
}

#' @rdname tidy.unmixing
#' @exportS3Method generics::glance
glance.unmixing <- function(x, ...) { # nolint: object_name_linter.
  x <- check_fit(x, "x")
  variances <- compute_column_variances(x)
  new_data_frame(list(
    method = x$method, n_components = nrow(x$mixing), n_columns = ncol(x$mixing),
    nobs = stats::nobs(x), n_excluded = length(x$excluded_rows),
    variance = sum(variances$explained) / sum(variances$total),
    converged = x$converged, iterations = x$iterations
  ))
}

#' @rdname tidy.unmixing
#' @exportS3Method generics::augment
augment.unmixing <- function(x, data = NULL, newdata = NULL, ...) { # nolint: object_name_linter.
  components <- as.matrix(as_signals(stats::predict(x, newdata)))
  if (!is.null(newdata)) data <- newdata
  if (is.vector(data) && nrow(components) == 1) data <- t(data)
  if (is.null(data)) data <- reconstruct(x)
  if (!is.data.frame(data)) data <- convert_to_data_frame(as_signals(data))
  if (nrow(data) != nrow(components)) {
    signal_error("size_mismatch",
                 "`data` has %d rows, but the fit has %d. Pass other rows as `newdata`.",
                 nrow(data), nrow(components),
                 fields = list(expected = nrow(components), actual = nrow(data)))
  }
  names <- paste0(".", colnames(components))
  check_new_names(names, names(data), "Rename that column.")
  data[names] <- split(components, col(components))
  data
}

convert_to_data_frame <- function(signals) {
  metadata <- get_signal_metadata(signals)
  table <- stats::setNames(as.data.frame(as.matrix(signals)), get_signal_names(signals))
  if (is.null(metadata$time)) return(table)
  cbind(stats::setNames(data.frame(metadata$time), metadata$time_name), table)
}

check_new_names <- function(new_names, existing_names, advice) {
  conflicts <- intersect(new_names, existing_names)
  if (length(conflicts) > 0) {
    signal_error("invalid_name", "The data already have a column named %s. %s",
                 describe_value(conflicts[1]), advice)
  }
}
