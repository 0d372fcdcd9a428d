# Selects the rows and columns of `x` to fit. Returns a list:
# * values: a double matrix with all rows, and without status channels.
# * rows: the increasing indices of the rows to fit, or NULL for all.
# * missing_rows: the indices of the rows that contain NA, or NULL.
# * layout: see get_row_layout().
# * cutoff: `highpass` in cycles per row, or NULL.
# * passthrough: NULL, or list(values, columns) for the status channels.
prepare_fit_data <- function(x, subset, highpass) {
  values <- as_double_matrix(x, "x")
  missing_rows <- find_missing_rows(values, "x")
  layout <- get_row_layout(x)
  passthrough <- NULL
  columns <- get_passthrough_columns(x)
  if (length(columns) > 0 && length(columns) < ncol(values)) {
    passthrough <- list(values = values[, columns, drop = FALSE], columns = columns)
    values <- values[, -columns, drop = FALSE]
    if (length(missing_rows) > 0) missing_rows <- find_missing_rows(values)
  }
  rows <- if (!is.null(subset)) convert_subset_to_indices(subset, nrow(values))
  if (length(missing_rows) > 0) rows <- drop_missing_rows(rows, missing_rows, values)
  list(values = values, rows = rows, missing_rows = missing_rows, layout = layout,
       cutoff = if (!is.null(highpass)) convert_highpass_to_cutoff(highpass, layout),
       passthrough = passthrough)
}

# NULL if all values are finite. With `arg`, an infinite value is an error.
find_missing_rows <- function(values, arg = NULL) {
  if (cpp_sum_is_finite(values)) return(NULL)
  if (!is.null(arg)) check_finite(values, arg, allow_missing = TRUE)
  which(!stats::complete.cases(values))
}

convert_subset_to_indices <- function(subset, row_count) {
  if (is.logical(subset) && length(subset) == row_count) return(which(as.vector(subset)))
  if (!is.numeric(subset)) {
    signal_error("invalid_argument",
                 "`subset` must be row indices, or a logical vector of length %d, but is %s.",
                 row_count, describe_value(subset), fields = list(row_count = row_count))
  }
  indices <- as.vector(subset)
  is_valid <- !is.na(indices) & indices == trunc(indices) & abs(indices) <= row_count &
    indices * sign(indices[1]) > 0
  if (!all(is_valid)) {
    signal_error("invalid_argument",
                 "`subset` contains %s, but its indices must all be from 1 to %d, or all negative.",
                 format(indices[!is_valid][1], scientific = 10), row_count,
                 fields = list(row_count = row_count))
  }
  is_selected <- logical(row_count)
  is_selected[indices] <- TRUE
  which(is_selected)
}

drop_missing_rows <- function(rows, missing_rows, values) {
  if (is.null(rows)) rows <- seq_len(nrow(values))
  is_missing <- replace(logical(nrow(values)), missing_rows, TRUE)[rows]
  if (!any(is_missing)) return(rows)
  if (all(is_missing)) {
    column <- unname(which.max(colSums(is.na(values))))
    signal_error("too_few_rows",
                 "Every row to fit in `x` contains NA, most often in %s. Drop that column.",
                 describe_column(values, column), fields = list(row_count = 0L, column = column))
  }
  dropped_rows <- rows[is_missing]
  signal_message("missing_rows", "Excluding %s of `x` with NA from the fit; the first is row %d.",
                 format_count(length(dropped_rows), "row"), dropped_rows[1],
                 fields = list(rows = dropped_rows))
  rows[!is_missing]
}

check_fitted_row_count <- function(data, n_components) {
  row_count <- length(data$rows)
  limit <- if (is.null(n_components)) ncol(data$values) else max(1, n_components)
  if (row_count > limit) return(invisible())
  signal_error("too_few_rows",
               paste("`x` has %s without NA in `subset`, but needs more than its %s.",
                     "Select more rows, or set `n_components` lower."),
               format_count(row_count, "row"), format_count(limit, "component"),
               fields = list(row_count = row_count))
}

# At a lower cutoff, in cycles per row, rounding error displaces the poles of the filter.
min_highpass_cutoff <- 1e-7

convert_highpass_to_cutoff <- function(highpass, layout) {
  check_number(highpass, "highpass")
  rate <- layout$rate
  if (is.null(rate)) {
    signal_error("invalid_argument",
                 "`highpass` is in Hz, but `x` has no sample rate. Use as_signals(x, rate = ).")
  }
  if (highpass < min_highpass_cutoff * rate || highpass >= rate / 2) {
    signal_error("invalid_argument",
                 "`highpass` must be from %g to under %g, half the sample rate, but is %g.",
                 min_highpass_cutoff * rate, rate / 2, highpass, fields = list(rate = rate))
  }
  highpass / rate
}

# The double matrix `values` after a zero-phase high-pass filter at `highpass` Hz. `layout` is from
# get_row_layout(), and needs a `rate`. Rows outside `rows` or with NA are gaps, and give NA.
apply_highpass <- function(values, highpass, layout, rows = NULL) {
  missing_rows <- find_missing_rows(values)
  if (length(missing_rows) > 0) {
    rows <- setdiff(if (is.null(rows)) seq_len(nrow(values)) else rows, missing_rows)
  }
  cpp_highpass(values, rows, layout, convert_highpass_to_cutoff(highpass, layout),
               get_runtime_settings())
}

# Selects the columns named `expected`, where both sides have names that identify columns.
select_columns_by_name <- function(x, expected, arg, noun = "column") {
  indices <- match_column_names(colnames(x), expected, arg, noun)
  if (is.null(indices)) x else x[, indices, drop = FALSE]
}

# The indices of `expected` in `actual`, or NULL if columns correspond by position.
match_column_names <- function(actual, expected, arg, noun = "column") {
  is_positional <- is.null(actual) || is.null(expected) || identical(actual, expected) ||
    anyDuplicated(expected) > 0
  if (is_positional) return(NULL)
  indices <- match(expected, actual)
  if (anyNA(indices)) {
    name <- expected[is.na(indices)][1]
    signal_error("unknown_column", "`%s` has no %s named %s. Use unname() to match by position.",
                 arg, noun, encodeString(name, quote = "\""), fields = list(name = name))
  }
  repeated <- intersect(actual[duplicated(actual)], expected)
  if (length(repeated) > 0) {
    signal_error("duplicate_column", "`%s` has more than one %s named %s.", arg, noun,
                 encodeString(repeated[1], quote = "\""), fields = list(name = repeated[1]))
  }
  indices
}

# The indices of the rows that determined `fit`.
get_included_rows <- function(fit) {
  rows <- seq_len(get_fit_row_count(fit))
  if (length(fit$excluded_rows) == 0) rows else rows[-fit$excluded_rows]
}

# Also for `sources` that are an array of epochs.
get_fit_row_count <- function(fit) length(fit$sources) %/% max(1L, dim(fit$unmixing)[2])
