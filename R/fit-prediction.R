#' @rdname unmixing
#' @export
predict.unmixing <- function(object, newdata = NULL, ...) {
  check_no_dots(...)
  fit <- unclass(check_fit(object, "object", needs_rows = is.null(newdata)))
  if (is.null(newdata)) return(fit$sources)
  if (is_large_sparse(newdata)) return(project_sparse_newdata(newdata, fit))
  data <- prepare_newdata(newdata, fit)
  sources <- project_newdata(data, fit$unmixing, fit$center)
  copy_signal_attributes(sources, newdata)
}

#' @rdname unmixing
#' @export
reconstruct <- function(fit, drop = NULL, newdata = NULL, keep = NULL, residual = TRUE) {
  fit <- unclass(check_fit(fit, needs_rows = is.null(newdata)))
  check_flag(residual, "residual")
  is_kept <- select_kept_components(drop, keep, dimnames(fit$mixing)[[1]])
  if (is.null(newdata)) {
    values <- mix_fitted_sources(fit, is_kept, residual)
    return(copy_signal_attributes(insert_passthrough_columns(values, fit$passthrough), fit$sources))
  }
  data <- prepare_newdata(newdata, fit)
  values <- reconstruct_newdata(data, fit, is_kept, residual)
  if (is.null(data$frame_columns)) return(copy_signal_attributes(values, newdata))
  newdata[data$frame_columns] <- as.data.frame(unname(values))
  newdata
}

#' @rdname unmixing
#' @export
fitted.unmixing <- function(object, ...) {
  check_no_dots(...)
  fit <- check_fit(object, "object")
  copy_signal_attributes(mix_fitted_sources(fit, TRUE, FALSE), fit$sources)
}

#' @rdname unmixing
#' @export
residuals.unmixing <- function(object, ...) {
  check_no_dots(...)
  fit <- check_fit(object, "object")
  fit$center[] <- 0
  copy_signal_attributes(mix_fitted_sources(fit, FALSE, TRUE), fit$sources)
}

select_kept_components <- function(drop, keep, labels) {
  is_kept <- rep(is.null(keep), length(labels))
  if (is.null(keep)) {
    is_kept[match_component_indices(drop, labels, "drop")] <- FALSE
  } else {
    if (!is.null(drop)) signal_error("invalid_argument", "Set only one of `drop` and `keep`.")
    is_kept[match_component_indices(keep, labels, "keep")] <- TRUE
  }
  is_kept
}

# The fitted columns of the original data, as a matrix, from the components where `is_kept`.
mix_fitted_sources <- function(fit, is_kept, has_residual) {
  sources <- as_double_matrix(fit$sources, "sources")
  missing_rows <- find_missing_rows(sources, "sources")
  apply_affine_transform(sources, fit$mixing * is_kept, offset = fit$center,
                         base = if (has_residual) fit$residual,
                         dimnames = make_dimnames(dimnames(sources)[[1]], names(fit$center)),
                         missing_rows = missing_rows)
}

insert_passthrough_columns <- function(values, passthrough) {
  if (is.null(passthrough)) return(values)
  all_columns <- seq_len(ncol(values) + length(passthrough$columns))
  positions <- c(all_columns[-passthrough$columns], passthrough$columns)
  cbind(values, passthrough$values)[, order(positions), drop = FALSE]
}

make_dimnames <- function(rows, columns) {
  if (!is.null(rows) || !is.null(columns)) list(rows, columns)
}

# Returns a list:
# * values: a double matrix, in which the columns that were not fitted are finite.
# * columns: the column of `values` for each row of `fit$unmixing`.
# * has_fitted_layout: whether those are all columns, in their order.
# * unfitted_values: the other columns as given, or NULL.
# * missing_rows: the rows with NA in a fitted column.
# * frame_columns: for a data frame with non-numeric columns, those that `values` contains.
prepare_newdata <- function(newdata, fit) {
  frame_columns <- NULL
  if (!is.object(newdata)) {
    if (is.null(dim(newdata)) && is.atomic(newdata) && length(fit$center) > 1) newdata <- t(newdata)
  } else if (is.data.frame(newdata)) {
    frame_columns <- select_frame_columns(newdata, names(fit$center))
    if (!is.null(frame_columns)) newdata <- as.data.frame(newdata)[frame_columns]
  }
  values <- as_double_matrix(newdata, "newdata")
  missing_rows <- find_missing_rows(values, "newdata")
  columns <- match_fitted_columns(values, fit)
  unfitted_values <- if (length(columns) < dim(values)[2]) values[, -columns, drop = FALSE]
  # These columns get weights of 0, which saves a copy of the others, but 0 * NA is NA.
  if (anyNA(unfitted_values)) {
    values[, -columns] <- 0
    missing_rows <- find_missing_rows(values)
  }
  list(values = values, columns = columns, unfitted_values = unfitted_values,
       has_fitted_layout = is.null(unfitted_values) && all(columns == seq_along(columns)),
       missing_rows = missing_rows, frame_columns = frame_columns)
}

# The columns to use of a data frame, or NULL if all are numeric.
select_frame_columns <- function(frame, fitted_names) {
  is_numeric <- vapply(frame, is_numeric_like, logical(1))
  if (all(is_numeric)) return(NULL)
  columns <- match_column_names(names(frame), fitted_names, "newdata")
  if (is.null(columns)) which(is_numeric) else columns
}

match_fitted_columns <- function(values, fit) {
  columns <- match_column_names(dimnames(values)[[2]], names(fit$center), "newdata")
  if (!is.null(columns)) return(columns)
  expected <- length(fit$center)
  columns <- seq_len(dim(values)[2])
  if (length(columns) > expected) columns <- setdiff(columns, fit$passthrough$columns)
  if (length(columns) != expected) {
    signal_error("size_mismatch", "`newdata` has %d columns, but the fit has %d.", ncol(values),
                 expected, fields = list(expected = expected, actual = ncol(values)))
  }
  columns
}

# Places the rows of `weights`, one for each fitted column, among zeros for the other columns.
expand_to_newdata <- function(weights, data) {
  if (data$has_fitted_layout) return(weights)
  expanded <- matrix(0, ncol(data$values), NCOL(weights))
  expanded[data$columns, ] <- weights
  expanded
}

project_newdata <- function(data, unmixing, center) {
  apply_affine_transform(data$values, expand_to_newdata(unmixing, data),
                         expand_to_newdata(center, data),
                         dimnames = list(dimnames(data$values)[[1]], dimnames(unmixing)[[2]]),
                         missing_rows = data$missing_rows)
}

# With the residual, subtracts the dropped components from the data. Without it, sums the kept ones.
reconstruct_newdata <- function(data, fit, is_kept, has_residual) {
  signs <- if (has_residual) is_kept - 1 else is_kept
  # The transform needs at least one column.
  components <- if (any(signs != 0)) signs != 0 else 1L
  mixing <- (signs * fit$mixing)[components, , drop = FALSE]
  column_names <- dimnames(data$values)[[2]]
  if (is.null(column_names) && is.null(data$unfitted_values)) column_names <- names(fit$center)
  values <- apply_affine_transform(
    project_newdata(data, fit$unmixing[, components, drop = FALSE], fit$center),
    if (data$has_fitted_layout) mixing else t(expand_to_newdata(t(mixing), data)),
    offset = if (!has_residual) expand_to_newdata(fit$center, data),
    base = if (has_residual) data$values,
    dimnames = make_dimnames(dimnames(data$values)[[1]], column_names),
    missing_rows = data$missing_rows
  )
  if (!is.null(data$unfitted_values)) values[, -data$columns] <- data$unfitted_values
  values
}
