# kMaxCompleteDecompositionSize and kMaxLeadingCount in C++.
max_decomposition_size <- 2048
max_truncated_count <- 512

# The number of components to fit, after checking `components` against the shape of `x`. With
# `allow_wide`, `x` may be wide or large if `components` reduces it, and that may be a fraction.
check_shape <- function(x, components, arg, components_arg, allow_wide = FALSE) {
  size <- dim(x)
  if (!is.null(components)) check_component_count(components, components_arg, size[2], allow_wide)
  is_reduced <- allow_wide & !is.null(components)
  count <- if (is_reduced) components else size[2]
  if (size[1] <= size[2] && !is_reduced) {
    signal_error("too_few_rows",
                 paste("`%s` has %d rows and %d columns, but needs more rows than columns.",
                       "Signals go in columns: try t(%s)%s."),
                 arg, size[1], size[2], arg,
                 if (allow_wide) sprintf(", or set `n_components` below %d", size[1]) else "",
                 fields = list(row_count = size[1], column_count = size[2]))
  }
  if (min(size) > max_decomposition_size && count > max_truncated_count) {
    signal_error("size_limit", "`%s` has %d columns, and the limit is %d%s.",
                 arg, size[2], max_decomposition_size,
                 if (allow_wide) sprintf(" unless `n_components` is at most %d",
                                         max_truncated_count) else "",
                 fields = list(size = size[2], limit = max_decomposition_size))
  }
  if (is.null(components)) size[2] else components
}

check_component_count <- function(components, arg, column_count, allow_fraction) {
  if (!allow_fraction) return(check_number(components, arg, 1, column_count, whole = TRUE))
  is_valid <- is.numeric(components) && length(components) == 1 && isTRUE(
    components > 0 & components <= column_count & (components < 1 | components == floor(components))
  )
  if (is_valid) return(invisible())
  signal_error("invalid_argument", paste(
    "`%s` must be a whole number from 1 to %d, or a fraction of the variance between 0 and 1, but",
    "is %s."
  ), arg, column_count, describe_value(components))
}

# See compute_whitening() in C++. `rows` is NULL for all rows of `values`, and `scale` is NULL to
# decide from the data. `is_published` selects the fixed rank rule of radical(), which keeps every
# row. Otherwise the result's `rows` holds the remaining rows, if gross errors were removed.
compute_whitening <- function(values, rows, component_count, settings, is_principal = FALSE,
                              scale = FALSE, is_published = FALSE) {
  options <- make_whitening_options(component_count, is_principal, scale, is_published)
  whitening <- cpp_whiten(values, rows, options, settings)
  whitening$options <- options
  whitening
}

# `component_count` may be a fraction of the variance.
make_whitening_options <- function(component_count, is_principal, scale, is_published = FALSE) {
  list(
    component_count = floor(component_count), variance_fraction = component_count %% 1,
    is_principal = is_principal, scaling_index = if (is.null(scale)) 1L else 2L + scale,
    uses_precision = !is_published, removes_gross_errors = !is_published
  )
}

# A rank under the default number of components is a warning, and under a given one an error.
check_rank <- function(x, whitening, components, arg, components_arg) {
  rank <- whitening$rank
  if (rank >= (if (is.null(components)) dim(x)[2] else components)) return(invisible())
  fields <- list(rank = as.integer(rank), column_count = ncol(x))
  if (rank == 0) {
    signal_error("rank_deficient", "`%s` has rank 0: every column is constant.", arg,
                 fields = fields)
  }
  has_cause <- nrow(x) > ncol(x) && ncol(x) <= max_decomposition_size
  cause <- if (has_cause) paste(", because", describe_rank_deficiency(x, whitening)) else ""
  if (!is.null(components)) {
    advice <- if (components < nrow(x)) "Set" else
      sprintf("Signals go in columns: try t(%s), or set", arg)
    signal_error("rank_deficient", "`%s` is %d, but `%s` has rank %d%s. %s it to %d or less.",
                 components_arg, components, arg, rank, cause, advice, rank, fields = fields)
  }
  signal_warning("rank_deficient",
                 "`%s` has %d columns but rank %d%s. Fitting %s; set `%s` to silence this.",
                 arg, ncol(x), rank, cause, format_count(rank, "component"), components_arg,
                 fields = fields)
}

describe_rank_deficiency <- function(x, whitening) {
  sd <- sqrt(colSums(whitening$loadings^2))
  if (any(sd == 0)) return(paste(describe_column(x, which(sd == 0)[1]), "is constant"))
  directions <- whitening$loadings / rep(sd, each = whitening$rank)
  index <- qr(directions, tol = 1e-5)$pivot[whitening$rank + 1]
  duplicate_index <- which(abs(crossprod(directions, directions[, index])) > 1 - 1e-10)[1]
  if (duplicate_index < index) {
    return(paste(describe_column(x, index), "repeats", describe_column(x, duplicate_index)))
  }
  paste(describe_column(x, index), "is a combination of other columns, within their precision")
}
