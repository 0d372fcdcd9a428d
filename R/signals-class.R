#' Signals with metadata
#'
#' A `"signals"` object is a numeric matrix, one column per signal, with metadata that identifies it
#' as sound, images or time series. Fits copy the metadata to their components, so that these can be
#' plotted, played and written like the input. [read_signals()] creates one from files, and
#' `as_signals()` from data in memory. Values may be `NA`.
#'
#' @section Structure:
#' The matrix has class `c("signals", "matrix", "array")` and an attribute `"kind"`, a plain list:
#'
#' | `type` | Other elements | A row is |
#' |---|---|---|
#' | `"sound"` | `rate`, in Hz | a sample; full scale is -1 to 1 |
#' | `"image"` | `size`, as `c(height, width)` | a pixel, column by column; 0 is black, 1 white |
#' | `"series"` | `time`, one value per row, and `time_name` | a time point, in the data's units |
#' | `"plain"` | | an observation |
#'
#' These elements are present only where they apply:
#'
#' | Element | Type | Meaning |
#' |---|---|---|
#' | `plane_count` | image | 3 for colour: the rows are the red, green and blue planes in turn |
#' | `segment_starts` | sound, series | the first row of each segment, if there are gaps |
#' | `rate` | series | the sample rate in Hz; `time` is then in seconds |
#' | `start_time` | series | the date-time at which `time` is 0 |
#' | `channels` | series | a data frame: `name`, `unit`, `passthrough` and the EDF header fields |
#' | `patient`, `recording` | series | the identification fields of an EDF header |
#' | `annotations` | series | a data frame: `onset` and `duration` in seconds, and `text` |
#'
#' [mix_signals()] adds an attribute `"truth"`.
#'
#' @section Subsets:
#' Arithmetic, column subsets and renaming keep the metadata. A row subset of a series keeps its
#' times, and so does `diff()`. Removing rows from a series or from sound starts a new segment at
#' each gap. Taking every k-th row of a series divides its rate by k. Reordered or decimated sound
#' is plain, as is part of an image. A single row or column becomes a vector unless `drop = FALSE`.
#' `as.matrix()` and `t()` return a matrix without metadata.
#'
#' @param x A numeric vector, matrix or data frame with signals in columns. The times of a `ts`,
#'   `xts` or `zoo` object, or of a data frame's one date column, are kept. The epochs of a time x
#'   channel x epoch array become segments.
#' @param rate The sample rate in Hz. It creates a series below 8000 Hz, and sound from 8000 Hz up.
#'   Sound needs a whole number.
#' @param size For images, `c(height, width)` in pixels. Each column of `x` is `as.vector()` of a
#'   height x width matrix, or of a height x width x 3 array for colour.
#' @param time For time series, one number, date or date-time for each row.
#' @param type `"sound"`, `"series"`, `"image"` or `"plain"`, to override the type that the other
#'   arguments imply. Without them, it converts `x`.
#' @return A `"signals"` matrix.
#' @examples
#' seconds <- seq_len(8000) / 8000
#' tones <- as_signals(cbind(low = sin(1400 * seconds), high = sin(4100 * seconds)), rate = 8000)
#' tones
#' plot(tones[1:200, ])
#'
#' as_signals(matrix(rnorm(512), ncol = 2), rate = 128)
#' plot(as_signals(as.vector(volcano), size = dim(volcano)))
#' @aliases signals
#' @export
as_signals <- function(x, rate = NULL, size = NULL, time = NULL, type = NULL) {
  values <- as_data_matrix(x, allow_missing = TRUE)
  if (sum(!is.null(rate), !is.null(size), !is.null(time)) > 1) {
    signal_error("invalid_argument", "Set only one of `rate`, `size` and `time`.")
  }
  if (!is.null(type)) type <- check_choice(type, "type", c("sound", "series", "image", "plain"))
  metadata <- infer_signal_metadata(x)
  if (!is.null(rate)) {
    metadata <- set_sample_rate(metadata, rate, type, nrow(values))
  } else if (!is.null(size)) {
    metadata <- new_image_metadata(size, count_image_planes(size, nrow(values)))
  } else if (!is.null(time)) {
    metadata <- set_row_times(metadata, time, nrow(values))
  }
  if (!is.null(type) && type != metadata$type) {
    metadata <- convert_signal_type(metadata, type, nrow(values))
  }
  new_signals(values, metadata)
}

# The telephone rate is the lowest that audio formats use. EEG, ECG and EMG are sampled below it.
min_sound_rate <- 8000

set_sample_rate <- function(metadata, rate, type, row_count) {
  check_number(rate, "rate", upper = .Machine$integer.max)
  if (rate <= 0) signal_error("invalid_argument", "`rate` must be positive, but is %g.", rate)
  is_sound <- if (is.null(type)) rate >= min_sound_rate else type == "sound"
  if (is_sound && rate != round(rate)) {
    signal_error("invalid_argument", paste("`rate` must be a whole number for sound, but is %.10g.",
                                           "Round it, or set `type = \"series\"`."), rate)
  }
  if (is_sound) return(set_segment_starts(new_sound_metadata(rate), metadata$segment_starts))
  if (identical(metadata$rate, as.numeric(rate)) && !is.null(metadata$time)) return(metadata)
  copy_recording_fields(new_sampled_metadata(rate, (seq_len(row_count) - 1) / rate), metadata)
}

set_row_times <- function(metadata, time, row_count) {
  if (inherits(time, "POSIXlt")) time <- as.POSIXct(time)
  if (!is.atomic(time) || length(time) != row_count || anyNA(time)) {
    signal_error("invalid_argument",
                 "`time` must contain one time for each of the %d rows, with none missing.",
                 row_count, fields = list(row_count = row_count))
  }
  copy_recording_fields(new_series_metadata(time), metadata)
}

# Copies the elements that remain valid when the time base is replaced.
copy_recording_fields <- function(metadata, original) {
  metadata$channels <- original$channels
  set_segment_starts(metadata, original$segment_starts)
}

convert_signal_type <- function(metadata, type, row_count) {
  require_argument <- function(arg) {
    signal_error("invalid_argument", "`type = \"%s\"` needs `%s`.", type, arg)
  }
  has_rate <- !is.null(metadata$rate)
  switch(type,
    plain = new_plain_metadata(),
    image = require_argument("size"),
    sound = if (has_rate) set_sample_rate(metadata, metadata$rate, type, row_count) else
      require_argument("rate"),
    series = if (has_rate) set_sample_rate(metadata, metadata$rate, type, row_count) else
      new_series_metadata(seq_len(row_count))
  )
}

count_image_planes <- function(size, row_count) {
  if (length(size) != 2) {
    signal_error("invalid_argument", "`size` must be `c(height, width)`, but is %s.",
                 describe_value(size))
  }
  for (side in size) check_number(side, "size", lower = 1, whole = TRUE)
  plane_count <- row_count / prod(size)
  if (!plane_count %in% c(1, 3)) {
    signal_error("size_mismatch",
                 "`size` gives %.0f pixels, or %.0f rows in colour, but `x` has %d rows.",
                 prod(size), 3 * prod(size), row_count,
                 fields = list(pixel_count = prod(size), row_count = row_count))
  }
  plane_count
}

# NULL unless `x` inherits from "signals".
get_signal_metadata <- function(x) {
  if (inherits(x, "signals")) validate_metadata(attr(x, "kind"), NROW(x))
}

# Some base functions copy the class to a result of another shape, which is then plain.
validate_metadata <- function(metadata, row_count) {
  is_valid <- !is.null(metadata) && get_signal_type(metadata)$has_row_count(metadata, row_count)
  if (is_valid) metadata else new_plain_metadata()
}

# NULL metadata returns `values` unchanged, so new_signals(y, get_signal_metadata(x)) suits any `x`.
# Setting `names` here avoids the copy that `dimnames<-` makes of a shared matrix.
new_signals <- function(values, metadata, names = dimnames(values)) {
  if (is.null(metadata)) return(values)
  attributes(values) <- list(
    dim = dim(values), dimnames = names,
    kind = validate_metadata(metadata, dim(values)[1]), class = c("signals", "matrix", "array")
  )
  values
}

# The signals of `x`, or its components if it is a fit.
extract_signals <- function(x) as_signals(if (inherits(x, "unmixing")) x$sources else x)

# Column names, with `fallback` for those that are missing.
get_signal_names <- function(x, fallback = paste0("signal", seq_len(ncol(x)))) {
  names <- colnames(x)
  if (is.null(names)) fallback else ifelse(is.na(names) | names == "", fallback, names)
}
