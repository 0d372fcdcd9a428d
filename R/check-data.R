# Converts any accepted input to a double matrix with no attribute but its dimensions and names.
# Infinite values are an error, and so are NA and NaN unless `allow_missing` is TRUE.
as_data_matrix <- function(x, arg = "x", allow_missing = FALSE) {
  x <- as_double_matrix(x, arg)
  if (!cpp_sum_is_finite(x)) check_finite(x, arg, allow_missing)
  x
}

# The conversion alone, for callers that find the missing rows in the same pass as infinite values.
as_double_matrix <- function(x, arg) {
  if (!is.double(x) || !is.matrix(x) || is.object(x)) x <- convert_to_bare_matrix(x, arg)
  if (length(x) > 0) return(x)
  signal_error("invalid_shape", "`%s` has no %s.", arg, if (ncol(x) == 0) "columns" else "rows")
}

convert_to_bare_matrix <- function(x, arg) {
  check_container(x, arg)
  if (is.data.frame(x)) x <- drop_date_column(x, arg)
  # as.matrix() would format the whole index as row names, and invent column names.
  if (inherits(x, "zoo")) x <- unclass(x)
  x <- if (length(dim(x)) == 3) stack_epochs(x) else as.matrix(x)
  attributes(x) <- list(dim = dim(x), dimnames = dimnames(x))
  if (!is.double(x)) storage.mode(x) <- "double"
  x
}

check_container <- function(x, arg) {
  if (is.data.frame(x)) return(check_column_types(x, arg))
  if (!is_numeric_like(x) && !inherits(x, "Matrix")) {
    actual <- if (is.matrix(x)) paste("a", typeof(x), "matrix") else paste("of class", class(x)[1])
    signal_error("invalid_type",
                 "`%s` must be a numeric matrix, data frame or time series, but is %s.",
                 arg, actual)
  }
  if (length(dim(x)) > 3) {
    signal_error("invalid_shape", paste(
      "`%s` has %d dimensions. Reshape it to a matrix with one signal in each column, or to a",
      "time x channel x epoch array."
    ), arg, length(dim(x)))
  }
}

# integer64 stores integers in the bits of doubles, which as.matrix() would interpret as doubles.
is_numeric_like <- function(x) (is.numeric(x) || is.logical(x)) && !inherits(x, "integer64")

check_column_types <- function(x, arg) {
  is_valid <- vapply(x, is_numeric_like, logical(1))
  is_valid[find_date_column(x)] <- TRUE
  if (all(is_valid)) return(invisible())
  index <- unname(which(!is_valid)[1])
  signal_error("invalid_type", "In `%s`, %s is of class %s. Drop it, or convert it to numbers.",
               arg, describe_column(x, index), class(x[[index]])[1], fields = list(column = index))
}

check_finite <- function(x, arg, allow_missing = FALSE) {
  invalid_indices <- which(if (allow_missing) is.infinite(x) else !is.finite(x))
  if (length(invalid_indices) == 0) return(invisible())
  index <- arrayInd(invalid_indices[1], dim(x))
  other_count <- length(invalid_indices) - 1
  signal_error("non_finite", "`%s` has %s in row %d of %s%s. Drop or replace those values.",
               arg, format(x[invalid_indices[1]]), index[1], describe_column(x, index[2]),
               if (other_count > 0) sprintf(", and %.0f more such values", other_count) else "",
               fields = list(row = index[1], column = index[2]))
}

describe_column <- function(x, index) {
  name <- colnames(x)[index]
  if (is.null(name) || is.na(name) || name == "") return(sprintf("column %d", index))
  sprintf("column %d (%s)", index, encodeString(name, quote = "\""))
}
