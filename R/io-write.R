#' Write signals or components to files
#'
#' Writes sound, images, recordings or tables that [read_signals()] reads back. All paths are
#' checked and all files are written under temporary names before any is renamed, so invalid input
#' changes no file.
#'
#' @section Formats:
#' | Extension | Package | What is written |
#' |---|---|---|
#' | `wav` | wav | sound at its own rate, in one multichannel file or one file per signal |
#' | `png`, `jpg`, `jpeg`, `bmp` | magick | one 8-bit image per signal; JPEG loses detail |
#' | `edf`, `bdf` | | a series with a sample rate, as 16-bit EDF+ or 24-bit BDF+ |
#' | `csv`, `tsv`, `txt`, `dat` | data.table | one table or one per signal, with names and times |
#'
#' Only tables can store `NA`.
#'
#' Any signals can go to a table, which does not record a sample rate or an image size. `csv` has
#' commas and the others have tabs. Date-times are written in UTC, to the microsecond. Text that a
#' spreadsheet would take for a formula or a value gets a leading apostrophe, which
#' [read_signals()] removes.
#'
#' @section Sound and images:
#' Sound keeps its level. Each component of a fit is written at its level in the channel where it is
#' loudest, so components that are only sensor noise stay quiet. Samples are 16-bit integers, or
#' 32-bit floats in a file that peaks below 1% of full scale. A WAV file stores no signal names, and
#' is limited to 256 channels (64 above 384 kHz) and 4 GiB.
#'
#' A fit signs each component so that its largest mixing weight is positive. Images that were added
#' together are therefore written as positives. Colour images are written in colour.
#'
#' @section EDF and BDF:
#' The file keeps the rate, start time, names, units, annotations, and patient and recording fields.
#' The header is ASCII, with at most 16 characters in a name. Unchanged channels of a recording, and
#' integers within the format's range, are stored exactly. Any other channel is quantised over its
#' own range, with an error of at most half a step. A trigger channel whose codes would merge in 16
#' bits is an error.
#'
#' Gaps between segments, and the end of the last data record, are filled with the preceding sample
#' and annotated as `BAD_ACQ_SKIP padding`. MNE skips those samples, and [read_signals()] removes
#' them. A series with under 10% of its time span in segments is written as EDF+D, which pyedflib
#' cannot open.
#'
#' @param x A [signals] matrix, a fit, whose components are written, or anything that
#'   [as_signals()] accepts.
#' @param files One file, one file per signal, or a directory: a path that exists as one, ends in
#'   `/` or has no extension. A directory gets a WAV or PNG file named after each signal, or else
#'   one table, `signals.csv`. Characters that are invalid in file names are percent-encoded.
#'   Missing directories are created.
#' @param overwrite Whether to replace files that exist.
#' @param rescale With `TRUE`, each image is scaled to the full range of levels, and if any sound
#'   would clip, all are scaled by one gain to peak at 99% of full scale. With `FALSE`, values out
#'   of range are an error.
#' @param exact With `TRUE`, tables have 17 significant digits, which identify every number, so 0.1
#'   becomes 0.10000000000000001. `FALSE` writes 15 digits.
#' @return The paths written, invisibly.
#' @seealso [read_signals()], [play_signal()]
#' @examplesIf requireNamespace("data.table", quietly = TRUE)
#' directory <- tempfile()
#' returns <- diff(log(EuStockMarkets))
#' written <- returns |> unmix() |> write_signals(directory)
#' read_signals(written)
#' unlink(directory, recursive = TRUE)
#' @export
write_signals <- function(x, files, overwrite = FALSE, rescale = TRUE, exact = TRUE) {
  mixing <- if (inherits(x, "unmixing")) x$mixing
  x <- extract_signals(x)
  check_paths(files)
  check_flag(overwrite, "overwrite")
  options <- list(rescale = check_flag(rescale, "rescale"), exact = check_flag(exact, "exact"))
  if (!identical(colnames(x), get_signal_names(x))) colnames(x) <- get_signal_names(x)
  files <- list_output_files(x, unname(files))
  formats <- get_file_formats(files)
  check_output_formats(x, files, formats)
  format_names <- vapply(formats, `[[`, character(1), "name")
  scaled <- lapply(formats[!duplicated(format_names)], function(format) {
    if (!format$allows_missing && !cpp_sum_is_finite(x)) check_finite(x, "x")
    format$set_levels(x, mixing, options)
  })
  invisible(write_staged_files(files, overwrite, function(index, path) {
    signals <- scaled[[match(format_names[index], unique(format_names))]]
    if (length(files) > 1) signals <- signals[, index, drop = FALSE]
    formats[[index]]$write_file(signals, path, options)
  }))
}

# Expands an output directory to the files in it.
list_output_files <- function(x, files) {
  is_directory <- length(files) == 1 &&
    (dir.exists(resolve_path(files)) || grepl("[/\\\\]$", files) || get_file_extension(files) == "")
  if (!is_directory) return(files)
  extension <- get_signal_type(get_signal_metadata(x))$default_extension
  stems <- if (extension == "csv") "signals" else encode_file_stem(colnames(x))
  file.path(sub("(.)/+$", "\\1", files), paste0(stems, ".", extension))
}

check_output_formats <- function(x, files, formats) {
  type <- get_signal_metadata(x)$type
  extensions <- list_writable_extensions(type)
  is_unsupported <- !get_file_extension(files) %in% extensions
  if (any(is_unsupported)) {
    signal_error("unsupported_format", paste(
      "Cannot write %s: signals of type \"%s\" need one of the extensions %s, or a directory that",
      "ends in /. `as_signals(x, rate, size, type = )` sets the type."
    ), format_file_list(files[is_unsupported]), type, format_extensions(extensions),
    fields = list(files = files[is_unsupported]))
  }
  is_single_file <- length(files) == 1 && formats[[1]]$is_multichannel
  if (!is_single_file && length(files) != ncol(x)) {
    signal_error("size_mismatch",
                 "`files` names %s for %s. Pass one path for each signal, or a directory.",
                 format_count(length(files), "file"), format_count(ncol(x), "signal"),
                 fields = list(file_count = length(files), signal_count = ncol(x)))
  }
}
