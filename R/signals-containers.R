# R's own containers of signals: ts, zoo and xts objects, data frames with a date column, and
# time x channel x epoch arrays. as_data_matrix() removes the container, and these restore it.

# The metadata that any accepted input implies.
infer_signal_metadata <- function(x) {
  if (!is.object(x)) return(infer_array_metadata(x))
  if (inherits(x, "signals")) return(get_signal_metadata(x))
  if (inherits(x, "zoo")) {
    # readRDS() does not load the package whose time() method interprets the index.
    check_package_installed(if (inherits(x, "xts")) "xts" else "zoo", "A zoo or xts index")
  }
  if (inherits(x, c("ts", "zoo"))) return(new_series_metadata(stats::time(x)))
  index <- find_date_column(x)
  if (length(index) == 1 && !anyNA(x[[index]])) {
    time <- x[[index]]
    return(new_series_metadata(if (is.list(time)) as.POSIXct(time) else time, names(x)[index]))
  }
  infer_array_metadata(x)
}

infer_array_metadata <- function(x) {
  if (length(dim(x)) != 3) return(new_plain_metadata())
  epoch_rows <- rep(seq_len(dim(x)[1]), dim(x)[3])
  set_segment_starts(new_series_metadata(epoch_rows), which(epoch_rows == 1))
}

# The index of the only date or date-time column of a data frame, or else NULL.
find_date_column <- function(x) {
  if (!is.data.frame(x)) return(NULL)
  indices <- which(vapply(x, inherits, logical(1), c("Date", "POSIXt"), USE.NAMES = FALSE))
  if (length(indices) == 1) indices
}

drop_date_column <- function(x, arg) {
  index <- find_date_column(x)
  if (is.null(index)) return(x)
  if (anyNA(x[[index]])) {
    row <- which.max(is.na(x[[index]]))
    signal_error("non_finite", "`%s` has NA in row %d of its time base, %s. Drop that row.",
                 arg, row, describe_column(x, index), fields = list(row = row, column = index))
  }
  # Subsetting would make repeated names unique.
  stats::setNames(as.data.frame(x)[-index], names(x)[-index])
}

# A (time * epoch) x channel matrix, in which the rows of each epoch are contiguous.
stack_epochs <- function(x) {
  values <- aperm(unclass(x), c(1, 3, 2))
  attributes(values) <- list(dim = c(dim(x)[1] * dim(x)[3], dim(x)[2]))
  colnames(values) <- dimnames(x)[[2]]
  values
}

unstack_epochs <- function(values, model) {
  names <- if (is.null(dimnames(model))) vector("list", 3) else dimnames(model)
  names[2] <- list(colnames(values))
  dim(values) <- c(dim(model)[c(1, 3)], ncol(values))
  values <- aperm(values, c(1, 3, 2))
  if (any(lengths(names) > 0)) dimnames(values) <- names
  values
}

# Puts the matrix `values`, which has the rows of `model`, in the container of `model`.
copy_signal_attributes <- function(values, model) {
  if (length(dim(model)) == 3) return(unstack_epochs(values, model))
  if (!is.object(model)) return(values)
  if (stats::is.ts(model)) {
    times <- stats::tsp(model)
    return(stats::ts(values, start = times[1], frequency = times[3], names = colnames(values)))
  }
  if (inherits(model, "zoo")) {
    # The index, and a zooreg's frequency, are attributes that do not depend on the columns.
    is_copied <- !names(attributes(model)) %in% c("dim", "dimnames", "names", "oclass")
    attributes(values) <- c(attributes(values), attributes(model)[is_copied])
    return(values)
  }
  metadata <- infer_signal_metadata(model)
  if (inherits(model, "signals") || metadata$type != "plain") new_signals(values, metadata) else
    values
}
