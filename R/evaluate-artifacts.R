#' Find the components that match a reference signal
#'
#' Scores each component against a recording of an artefact, such as an EOG or ECG channel, and
#' returns those that match. A frontal EEG channel serves as a reference for blinks.
#'
#' Components and reference are first high-pass filtered, so that drift in either has no effect: at
#' 1 Hz, or at 1 cycle in 200 rows if the sample rate is unknown or under 20 Hz. Only rows that the
#' fit included and in which the reference is not missing are used.
#'
#' The score is the larger of two measures that agree for Gaussian signals: the absolute
#' correlation, and the square root of the correlation of the squared signals. The second stays
#' high for brief events, such as blinks and heartbeats, when the reference also picks up brain
#' activity or has another waveform. The largest 0.1% of the magnitudes of each signal are clipped,
#' so that an electrode pop neither hides a match nor creates one.
#'
#' @param fit A fit of class [unmixing].
#' @param reference Names of fitted columns, or one or more signals with the rows of the fitted
#'   data. With several, a component gets its highest score.
#' @param threshold The lowest score, from 0 to 1, that is a match. The default was chosen on two
#'   public EEG recordings and one ECG, where the main blink or heart component scores above 0.9 and
#'   most others under 0.5. Use 0 to see every score.
#' @return The indices of the matching components, best first and named, with their scores as the
#'   attribute `"scores"`. The result is empty if none matches.
#' @seealso [radical-eeg] for the whole workflow, and [reconstruct()] to remove the components.
#' @examples
#' set.seed(1)
#' x <- simulate_eeg(seconds = 30)
#' fit <- unmix(x[, colnames(x) != "EOG"], highpass = 1)
#' find_artifacts(fit, x[, "EOG"])
#' find_artifacts(fit, c("Fp1", "Fp2"))
#' find_artifacts(fit, cumsum(rnorm(nrow(x))))
#' @export
find_artifacts <- function(fit, reference, threshold = 0.6) {
  fit <- check_fit(fit)
  check_number(threshold, "threshold", 0, 1)
  reference <- convert_reference(reference, fit)
  rows <- setdiff(get_included_rows(fit), find_missing_rows(reference))
  check_reference_rows(reference[rows, , drop = FALSE])
  layout <- get_row_layout(fit$sources)
  if (!isTRUE(layout$rate >= drift_filter$min_rate)) layout$rate <- drift_filter$assumed_rate
  remove_drift <- function(values) {
    apply_highpass(values, drift_filter$cutoff_hz, layout, rows)[rows, , drop = FALSE]
  }
  reference <- clip_extremes(remove_drift(reference))
  reference_squares <- reference^2
  sources <- as_data_matrix(fit$sources, "fit$sources", allow_missing = TRUE)
  settings <- get_runtime_settings()
  # One component at a time, so that the copies take little memory.
  scores <- vapply(seq_len(ncol(sources)), function(index) {
    component <- clip_extremes(remove_drift(sources[, index, drop = FALSE]))
    sqrt(max(cpp_correlations(component, reference, settings)^2,
             cpp_correlations(component^2, reference_squares, settings), 0, na.rm = TRUE))
  }, numeric(1))
  scores <- stats::setNames(pmin(scores, 1), rownames(fit$mixing))
  matches <- which(scores >= threshold)
  matches <- matches[order(scores[matches], decreasing = TRUE)]
  structure(matches, scores = scores[matches])
}

# Electrode drift lies below 1 Hz, and blinks and heartbeats above. Data sampled at under `min_rate`
# are no biosignal, so they are treated like data without a rate: as having a typical EEG rate.
drift_filter <- list(cutoff_hz = 1, min_rate = 20, assumed_rate = 200)

# A tenth of the rows that blinks occupy in a recording with few of them.
clipped_fraction <- 0.001

# `reference` as a matrix with the rows of `fit`.
convert_reference <- function(reference, fit) {
  if (is.character(reference)) {
    columns <- match(reference, colnames(fit$mixing))
    if (length(columns) == 0 || anyNA(columns)) {
      name <- describe_value(reference[is.na(columns)][1])
      signal_error("unknown_column",
                   "`reference` names %s, which was not fitted. Pass the signal: `x[, %1$s]`.",
                   name, fields = list(name = reference[is.na(columns)][1]))
    }
    return(restore_columns(fit, columns))
  }
  reference <- as_data_matrix(reference, "reference", allow_missing = TRUE)
  row_count <- get_fit_row_count(fit)
  # One channel of an array of epochs is a matrix of times by epochs.
  if (length(reference) == row_count) return(matrix(reference))
  if (nrow(reference) != row_count) {
    signal_error("size_mismatch",
                 "`reference` must be column names, or signals with the fit's %d rows, but has %d.",
                 row_count, nrow(reference),
                 fields = list(expected = row_count, actual = nrow(reference)))
  }
  reference
}

# With fewer rows, unrelated heavy-tailed signals often reach the default threshold by chance.
min_reference_row_count <- 100

check_reference_rows <- function(reference) {
  if (nrow(reference) < min_reference_row_count) {
    signal_error("too_few_rows", "`reference` has values in %d of the fitted rows, but needs %d.",
                 nrow(reference), min_reference_row_count,
                 fields = list(row_count = nrow(reference)))
  }
  constant_columns <- which(apply(reference, 2, function(values) all(values == values[1])))
  if (length(constant_columns) > 0) {
    signal_error("constant_column", "In `reference`, %s is constant, so nothing can match it.",
                 describe_column(reference, constant_columns[1]),
                 fields = list(column = unname(constant_columns[1])))
  }
}

# Scales each column so that all but `clipped_fraction` of it lies within -1 to 1, and clips it.
clip_extremes <- function(values) {
  rank <- ceiling((1 - clipped_fraction) * nrow(values))
  for (column in seq_len(ncol(values))) {
    limit <- max(sort.int(abs(values[, column]), partial = rank)[rank], .Machine$double.xmin)
    values[, column] <- pmin.int(pmax.int(values[, column] / limit, -1), 1)
  }
  values
}
