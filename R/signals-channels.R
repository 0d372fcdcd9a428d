# `metadata$channels` is a data frame with one row for each channel of a recording. Rows are matched
# to columns by `name`, so components, which inherit the metadata under other names, match none.

# The field of each column of `x`, or `default` where the column has no channel.
get_channel_field <- function(x, field, default) {
  channels <- get_signal_metadata(x)$channels
  if (is.null(channels) || is.null(colnames(x))) return(rep(default, NCOL(x)))
  values <- channels[[field]][match(colnames(x), channels$name)]
  replace(values, is.na(values), default)
}

get_signal_units <- function(x) get_channel_field(x, "unit", "")

# The indices of status and trigger channels, which are not fitted by default.
get_passthrough_columns <- function(x) {
  if (is.object(x) && inherits(x, "signals")) which(get_channel_field(x, "passthrough", FALSE))
}

select_channels <- function(metadata, names) {
  channels <- metadata$channels
  if (is.null(channels)) return(metadata)
  indices <- stats::na.omit(match(names, channels$name))
  metadata$channels <- `rownames<-`(channels[indices, , drop = FALSE], NULL)
  metadata
}

#' @export
`dimnames<-.signals` <- function(x, value) {
  old_names <- colnames(x)
  x <- NextMethod()
  channels <- attr(x, "kind")$channels
  if (is.null(channels) || is.null(colnames(x))) return(x)
  indices <- match(old_names, channels$name)
  has_channel <- !is.na(indices)
  if (any(has_channel)) {
    channels <- `rownames<-`(channels[indices[has_channel], , drop = FALSE], NULL)
    channels$name <- colnames(x)[has_channel]
    attr(x, "kind")$channels <- channels
  }
  x
}
