#' Read sound, images, recordings or tables
#'
#' Reads files into a [signals] matrix with one column per signal. The extension, in either letter
#' case, selects the format.
#'
#' @section Sound:
#' Each channel is a signal, with full scale at -1 and 1. Samples have single precision and are
#' never clipped. Files must share a sample rate, and are truncated to the shortest with a message.
#'
#' | Format | Package | Limits |
#' |---|---|---|
#' | WAV, also big-endian, extensible and RF64 | wav | 256 channels, 384 kHz |
#' | Other WAV, FLAC, MP3, Ogg, Opus, AIFF, M4A | av | 64 channels; a layout that av preserves |
#'
#' av preserves the speaker layouts mono, stereo, 2.1, 4.0, 5.0, 5.1, 6.1, 7.1, and channels
#' without a layout.
#'
#' @section Images:
#' PNG, JPEG and BMP files are read by the magick package. Each is one signal of the stored levels,
#' from 0 for black to 1 for white. Transparency is composited over white, and the EXIF orientation
#' is applied. Images must share a size. With `colour = TRUE`, each signal is the red, green and
#' blue plane in turn, so a fit has one unmixing matrix for the three planes.
#'
#' @section EDF and BDF:
#' EDF, EDF+ and BDF files need the edfReader package. The result is a series in physical units,
#' with its rate, start time, channel names, units and annotations; see [signals]. The start time is
#' the recorder's clock, labelled as UTC. Gaps in EDF+D separate segments. Duplicate names get a
#' numeric suffix. A truncated file is an error.
#'
#' Where rates differ, the channels at the rate with the most samples are read, with a message.
#' `select` takes the names or numbers of other channels of one rate. A channel named `Status`,
#' `Trigger`, `STI`, `Event` or `Marker` is read, but is not fitted by default.
#'
#' @param files Paths of files of one type, or of a directory, whose files are read in the order of
#'   their names, with `IC2` before `IC10`.
#' @param colour `TRUE` to read images in colour, or `FALSE` to convert them to grey.
#' @return A [signals] matrix. Columns are named after the file's header, or else after the file.
#' @seealso [write_signals()], [mix_signals()], [plot.signals()]
#' @examplesIf requireNamespace("data.table", quietly = TRUE)
#' file <- tempfile(fileext = ".csv")
#' writeLines(c("Date;north;south", "30.01.2024;1,5;2,25", "31.01.2024;0,5;-1"), file)
#' read_signals(file)
#' unlink(file)
#' @order 1
#' @export
read_signals <- function(files, by_row = FALSE, select = NULL, time = NULL, header = NULL,
                         sep = NULL, dec = NULL, skip = 0, time_format = NULL, encoding = "UTF-8",
                         colour = FALSE) {
  files <- list_input_files(files)
  options <- check_table_options(by_row, select, time, header, sep, dec, skip, time_format,
                                 encoding)
  options$colour <- check_flag(colour, "colour")
  formats <- get_file_formats(files)
  contents <- vapply(formats, `[[`, character(1), "content")
  if (length(unique(contents)) > 1) {
    signal_file_error("file_mismatch", "Files of different types cannot be read together: %s.",
                      files, contents)
  }
  formats[[1]]$read_files(files, options)
}

# Joins one matrix for each file. Columns without a distinct name are named after their file.
bind_file_columns <- function(blocks, files, metadata) {
  values <- if (length(blocks) == 1) blocks[[1]] else do.call(cbind, blocks)
  file_names <- derive_signal_names(files, vapply(blocks, ncol, integer(1)))
  names <- get_signal_names(values, file_names)
  if (length(files) > 1 && anyDuplicated(names)) names <- file_names
  new_signals(values, metadata, list(rownames(values), names))
}
