#' @export
as.matrix.signals <- function(x, ...) {
  attributes(x) <- list(dim = dim(x), dimnames = dimnames(x))
  x
}

#' @export
t.signals <- function(x) t(as.matrix(x))

#' @export
`[.signals` <- function(x, i, j, ..., drop = TRUE) {
  values <- NextMethod()
  if (!is.matrix(values)) return(values)
  metadata <- get_signal_metadata(x)
  truth <- attr(x, "truth")
  if (!missing(i)) {
    rows <- unname(stats::setNames(seq_len(nrow(x)), rownames(x))[i])
    metadata <- subset_metadata_rows(metadata, rows, nrow(x))
    if (!is.null(truth)) truth$sources <- truth$sources[rows, , drop = FALSE]
  }
  if (!missing(j)) {
    metadata <- select_channels(metadata, colnames(values))
    columns <- stats::setNames(seq_len(ncol(x)), colnames(x))[j]
    if (!is.null(truth)) truth$mixing <- truth$mixing[, columns, drop = FALSE]
  }
  values <- new_signals(values, metadata)
  attr(values, "truth") <- truth
  values
}

subset_metadata_rows <- function(metadata, rows, row_count) {
  if (anyNA(rows)) return(new_plain_metadata())
  get_signal_type(metadata)$subset_rows(metadata, rows, row_count)
}

# As for a ts object, each difference has the time of its later row.
#' @export
diff.signals <- function(x, ...) {
  values <- diff(as.matrix(x), ...)
  if (!is.matrix(values)) return(values)
  rows <- seq.int(to = nrow(x), length.out = nrow(values))
  new_signals(values, subset_metadata_rows(get_signal_metadata(x), rows, nrow(x)))
}

#' @export
print.signals <- function(x, ...) {
  if (!is.matrix(x)) return(print(as.vector(x), ...))
  metadata <- get_signal_metadata(x)
  cat(get_signal_type(metadata)$describe_signals(metadata, nrow(x), ncol(x)), "\n", sep = "")
  rows <- seq_len(if (nrow(x) > 10) 6 else nrow(x))
  columns <- seq_len(min(ncol(x), 8))
  preview <- as.matrix(x[rows, columns, drop = FALSE])
  if (!is.null(metadata$time)) rownames(preview) <- format(metadata$time[rows])
  print(preview, ...)
  omitted <- c(row = nrow(x) - length(rows), column = ncol(x) - length(columns))
  omitted <- omitted[omitted > 0]
  if (length(omitted) > 0) {
    cat("... and ", toString(format_count(omitted, paste("more", names(omitted)))), "\n", sep = "")
  }
  invisible(x)
}

format_count <- function(n, noun) {
  digits <- gsub("(?<=.)(?=(...)+$)", ",", sprintf("%.0f", n), perl = TRUE)
  paste0(digits, " ", noun, c("s", "")[(n == 1) + 1])
}
