# One entry for each value of `metadata$type`. With `metadata` and the row count `n`:
# * has_row_count(metadata, n): whether the metadata can describe n rows.
# * get_row_layout(metadata): see get_row_layout().
# * subset_rows(metadata, rows, n): the metadata of x[rows, ], for positive indices.
# * get_time_axis(metadata, n): list(time, label), with one time for each row.
# * describe_signals(metadata, n, signal_count): the heading that print() shows.
# * draw_signals(data, style): the default plot.
# * draw_mixing_matrix(size): the default of mix_signals().
# * default_extension: the file format in an output directory.
define_signal_type <- function(name, subset_rows, describe_signals,
                               has_row_count = function(metadata, n) TRUE,
                               get_row_layout = get_segmented_layout,
                               get_time_axis = get_row_index_axis, draw_signals = draw_traces,
                               draw_mixing_matrix = draw_conditioned_mixing,
                               default_extension = "csv") {
  list(name = name, has_row_count = has_row_count, get_row_layout = get_row_layout,
       subset_rows = subset_rows, get_time_axis = get_time_axis,
       describe_signals = describe_signals, draw_signals = draw_signals,
       draw_mixing_matrix = draw_mixing_matrix, default_extension = default_extension)
}

get_signal_type <- function(metadata) {
  type <- signal_types[[metadata$type]]
  if (!is.null(type)) return(type)
  signal_error("invalid_signals", "The \"kind\" attribute has the unknown type \"%s\".",
               metadata$type)
}

new_plain_metadata <- function() list(type = "plain")
new_sound_metadata <- function(rate) list(type = "sound", rate = as.numeric(rate))

new_image_metadata <- function(size, plane_count = 1L) {
  c(list(type = "image", size = as.integer(size)),
    if (plane_count > 1) list(plane_count = as.integer(plane_count)))
}

new_series_metadata <- function(time, time_name = "time") {
  if (is.object(time)) {
    if (stats::is.ts(time)) time <- as.vector(time)
    if (is.factor(time)) time <- as.character(time)
  }
  list(type = "series", time = time, time_name = time_name)
}

# A series with a sample rate, whose times are in seconds.
new_sampled_metadata <- function(rate, time) {
  c(new_series_metadata(time, "Time (s)"), list(rate = as.numeric(rate)))
}

# A single segment is stored as no element, so that equal signals have identical metadata.
set_segment_starts <- function(metadata, segment_starts) {
  metadata$segment_starts <- if (length(segment_starts) > 1) as.integer(segment_starts)
  metadata
}

get_plane_count <- function(metadata) max(1L, metadata$plane_count)

# The row structure of any accepted input: list(type, rate, segment_starts, image_size).
# `segment_starts` is NULL for unordered rows, and otherwise the first row of each contiguous run.
get_row_layout <- function(x) {
  if (!is.object(x) && is.matrix(x)) return(plain_row_layout)
  metadata <- infer_signal_metadata(x)
  if (stats::is.ts(x)) metadata$rate <- stats::frequency(x)
  get_signal_type(metadata)$get_row_layout(metadata)
}

new_row_layout <- function(metadata, segment_starts = NULL) {
  list(type = metadata$type, rate = metadata$rate, segment_starts = segment_starts,
       image_size = metadata$size)
}

plain_row_layout <- new_row_layout(new_plain_metadata())

get_segmented_layout <- function(metadata) {
  new_row_layout(metadata, union(1L, metadata$segment_starts))
}

get_image_layout <- function(metadata) {
  plane_offsets <- (seq_len(get_plane_count(metadata)) - 1) * prod(metadata$size)
  new_row_layout(metadata, as.integer(plane_offsets + 1))
}

get_row_index_axis <- function(metadata, n) list(time = seq_len(n), label = "Row")

# The first index of each run of `rows` that advances by `stride` within one segment.
find_segment_starts <- function(metadata, rows, stride = 1) {
  is_boundary <- diff(rows) != stride
  if (!is.null(metadata$segment_starts)) {
    is_boundary <- is_boundary | diff(findInterval(rows, metadata$segment_starts)) != 0
  }
  c(1L, which(is_boundary) + 1L)
}

subset_series_rows <- function(metadata, rows, n) {
  # A constant stride decimates or reverses the series, and leaves no gap.
  strides <- unique(diff(rows))
  stride <- if (length(rows) > 2 && length(strides) == 1 && strides != 0) strides else 1
  metadata <- set_segment_starts(metadata, find_segment_starts(metadata, rows, stride))
  if (!is.null(metadata$rate)) metadata$rate <- metadata$rate / abs(stride)
  if (!is.null(metadata$annotations) && length(rows) > 0) {
    metadata$annotations <- crop_annotations(metadata, metadata$time[rows])
  }
  metadata$time <- metadata$time[rows]
  metadata
}

# Drops the annotations that lie within the rows cropped from either end.
crop_annotations <- function(metadata, kept_time) {
  annotations <- metadata$annotations
  first <- if (min(kept_time) > min(metadata$time)) min(kept_time) else -Inf
  last <- if (max(kept_time) < max(metadata$time)) max(kept_time) + 1 / metadata$rate else Inf
  ends <- annotations$onset + pmax(annotations$duration, 0, na.rm = TRUE)
  `rownames<-`(annotations[ends >= first & annotations$onset < last, , drop = FALSE], NULL)
}

# Sound with excerpts removed is still sound. Reordered or decimated samples are not.
subset_sound_rows <- function(metadata, rows, n) {
  segment_starts <- find_segment_starts(metadata, rows)
  is_fragmented <- length(segment_starts) > max(1, length(rows) / 2)
  if (is_fragmented || is.unsorted(rows, strictly = TRUE)) return(new_plain_metadata())
  set_segment_starts(metadata, segment_starts)
}

describe_series <- function(metadata, n, signal_count) {
  extent <- if (is.null(metadata$rate)) format_count(n, "row") else describe_duration(metadata, n)
  counts <- c(segment = length(metadata$segment_starts), annotation = NROW(metadata$annotations))
  counts <- counts[counts > 0]
  toString(c(sprintf("%d time series of %s", signal_count, extent),
             if (length(counts) > 0) format_count(counts, names(counts))))
}

describe_duration <- function(metadata, n) {
  sprintf("%s s at %.7g Hz", format(n / metadata$rate, digits = 3, scientific = 8), metadata$rate)
}

describe_size <- function(size) sprintf("%d high and %d wide", size[1], size[2])

# Built with the package, and so placed after the functions that it refers to.
signal_types <- list(
  plain = define_signal_type(
    "plain",
    get_row_layout = new_row_layout,
    subset_rows = function(metadata, rows, n) metadata,
    describe_signals = function(metadata, n, signal_count) {
      sprintf("%s of %s", format_count(signal_count, "signal"), format_count(n, "row"))
    }
  ),
  series = define_signal_type(
    "series",
    has_row_count = function(metadata, n) length(metadata$time) == n,
    subset_rows = subset_series_rows,
    get_time_axis = function(metadata, n) list(time = metadata$time, label = metadata$time_name),
    describe_signals = describe_series
  ),
  sound = define_signal_type(
    "sound",
    has_row_count = function(metadata, n) all(metadata$segment_starts <= n),
    subset_rows = subset_sound_rows,
    get_time_axis = function(metadata, n) {
      list(time = (seq_len(n) - 1) / metadata$rate, label = "Time (s)")
    },
    describe_signals = function(metadata, n, signal_count) {
      paste(format_count(signal_count, "sound"), "of", describe_duration(metadata, n))
    },
    default_extension = "wav"
  ),
  image = define_signal_type(
    "image",
    has_row_count = function(metadata, n) prod(metadata$size, get_plane_count(metadata)) == n,
    get_row_layout = get_image_layout,
    subset_rows = function(metadata, rows, n) {
      if (length(rows) == n && all(rows == seq_len(n))) metadata else new_plain_metadata()
    },
    describe_signals = function(metadata, n, signal_count) {
      noun <- if (get_plane_count(metadata) > 1) "colour image" else "image"
      paste0(format_count(signal_count, noun), ", ", describe_size(metadata$size))
    },
    draw_signals = draw_images,
    draw_mixing_matrix = draw_convex_mixing,
    default_extension = "png"
  )
)
