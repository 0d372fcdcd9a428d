#' Simulate an EEG recording
#'
#' Generates the 19 channels of the 10-20 system and an EOG channel, in microvolts, for trying the
#' workflow in [radical-eeg]. The sources are blinks, and 14 cortical patches that produce
#' bursts of theta, alpha or beta rhythm. Each has a smooth scalp map. Every channel also has its
#' own noise and slow drift. R's random number generator is used.
#'
#' @param seconds The duration.
#' @param rate The sample rate in Hz.
#' @return A [signals] series. Its attribute `"truth"` has the `sources`, of which the first is the
#'   blinks, and their `mixing` weights.
#' @examples
#' set.seed(1)
#' plot(simulate_eeg(seconds = 10))
#' @export
simulate_eeg <- function(seconds = 60, rate = 128) {
  check_number(seconds, "seconds", 5, 86400)
  check_number(rate, "rate", 64, 2048)
  time <- (seq_len(round(seconds * rate)) - 1) / rate
  # The position on the map, the frequency in Hz and the amplitude in microvolts of each patch.
  patches <- cbind(
    x = c(-0.3, 0.3, 0, -0.5, 0.5, 0, -0.9, 0.9, -0.4, 0.4, -0.7, 0.7, 0, 0),
    y = c(-0.85, -0.85, -0.5, 0, 0, 0.45, 0.1, 0.1, 0.5, 0.5, -0.55, -0.55, 0, 0.9),
    frequency = c(10, 10.5, 9.5, 11, 11.5, 6, 22, 24, 17, 19, 9, 8.5, 14, 5),
    amplitude = c(18, 17, 15, 12, 11, 11, 6, 6, 7, 7, 9, 9, 8, 6)
  )
  sources <- cbind(simulate_blinks(time),
                   vapply(patches[, "frequency"] / rate, simulate_rhythm, time, length(time)))
  colnames(sources) <- c("blinks", paste0("cortex", seq_len(nrow(patches))))
  electrodes <- rbind(compute_standard_positions()[ten_twenty_names, ], EOG = c(0, 1.5))
  mixing <- rbind(
    350 * exp(-1.6 * sqrt(compute_squared_distances(rbind(c(0, 1.4)), electrodes))),
    patches[, "amplitude"] / (1 + 4 * compute_squared_distances(patches, electrodes))^1.5
  )
  dimnames(mixing) <- list(colnames(sources), rownames(electrodes))
  noise <- replicate(nrow(electrodes), {
    stats::rnorm(length(time), sd = 0.5) + cumsum(stats::rnorm(length(time), sd = 0.3 / sqrt(rate)))
  })
  structure(as_signals(sources %*% mixing + noise, rate = rate, type = "series"),
            truth = list(sources = sources, mixing = mixing))
}

ten_twenty_names <- c("Fp1", "Fp2", "F7", "F3", "Fz", "F4", "F8", "T7", "C3", "Cz", "C4", "T8",
                      "P7", "P3", "Pz", "P4", "P8", "O1", "O2")

# Pulses about 0.3 s long and 1 high, one in every 4 s.
simulate_blinks <- function(time) {
  periods <- time %/% 4 + 1
  peaks <- stats::runif(max(periods), 0.5, 3.5)
  heights <- stats::runif(max(periods), 0.7, 1.2)
  heights[periods] * exp(-((time %% 4 - peaks[periods]) / 0.09)^2)
}

# A damped oscillator at `frequency` cycles per row, driven by noise of varying amplitude, with unit
# variance.
simulate_rhythm <- function(frequency, row_count) {
  radius <- exp(-0.4 * frequency)
  knot_count <- ceiling(row_count * frequency / 8) + 1
  envelope <- exp(stats::spline(stats::rnorm(knot_count, sd = 0.6), n = row_count)$y)
  rhythm <- stats::filter(envelope * stats::rnorm(row_count),
                          c(2 * radius * cospi(2 * frequency), -radius^2), "recursive")
  as.vector(rhythm) / stats::sd(rhythm)
}
