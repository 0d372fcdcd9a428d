#' Remove artefacts from an EEG recording
#'
#' ICA separates blinks, eye movements and heartbeats from brain activity, because each reaches the
#' electrodes with its own fixed pattern. Removing an artefact takes five steps, which the example
#' runs on a recording from [simulate_eeg()].
#'
#' 1. **Read.** [read_signals()] reads EDF, EDF+ and BDF files in physical units, with their
#'    annotations. For a matrix with a channel in each column, use
#'    `as_signals(x, rate = , type = "series")`.
#' 2. **Fit** the EEG channels with [unmix()]. `subset` leaves out bad segments, such as movements
#'    and loose electrodes, which would otherwise take up components. `highpass` fits a filtered
#'    copy, so that drift does not distort the components; the recording itself is never filtered.
#' 3. **Identify.** [find_artifacts()] matches the components with an EOG, ECG or frontal channel.
#' 4. **Inspect** them with [plot.unmixing()]. A blink has a frontal map, mostly low frequencies and
#'    a high kurtosis. Brain rhythms have a spectral peak, often near 10 Hz. Muscle activity has a
#'    focal map at the rim and much power above 20 Hz. [assess_stability()] shows which components
#'    replicate.
#' 5. **Remove and write.** [reconstruct()] subtracts the components from every row of `newdata`,
#'    and leaves the channels that were not fitted unchanged. [write_signals()] writes EDF+ or BDF.
#'
#' Epochs go through steps 2 to 5 as an array of times by channels by epochs. The package does no
#' re-referencing, interpolation or event analysis.
#'
#' @examplesIf requireNamespace("edfReader", quietly = TRUE)
#' set.seed(1)
#' recording <- simulate_eeg(seconds = 40)
#' recording[1001:1200, ] <- recording[1001:1200, ] + rnorm(200 * 20, sd = 150) # a movement
#' input_file <- tempfile(fileext = ".edf")
#' write_signals(recording, input_file)
#'
#' x <- read_signals(input_file)
#' eeg_channels <- setdiff(colnames(x), "EOG")
#' fit <- unmix(x[, eeg_channels], subset = -(1001:1200), highpass = 1)
#' plot(fit, "maps")
#' plot(fit, "spectra", xlim = c(1, 40))
#'
#' artifacts <- find_artifacts(fit, x[, "EOG"])
#' artifacts
#' plot(fit, "properties", which = artifacts)
#' plot(fit, "overlay", which = artifacts, xlim = c(10, 30))
#'
#' output_file <- tempfile(fileext = ".edf")
#' reconstruct(fit, drop = artifacts, newdata = x) |> write_signals(output_file)
#' unlink(c(input_file, output_file))
#' @name radical-eeg
NULL
