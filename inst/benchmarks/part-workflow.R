# Removes blinks from a long EEG recording, from EDF file to EDF file, here and in MNE with Picard.

rate <- 256
row_count <- rate * if (settings$is_quick) 60 else 3600
channel_count <- scale_column_count(64)
input_path <- tempfile(fileext = ".edf")
output_path <- tempfile(fileext = ".edf")

# AR(1) sources with Laplace innovations and slowly varying amplitudes, and one source of blinks,
# which an EOG channel records with noise.
write_recording <- function() {
  sources <- vapply(seq(0.5, 0.95, length.out = channel_count), function(coefficient) {
    log_amplitude <- approx(rnorm(row_count / rate + 1, sd = 0.5), n = row_count)$y
    c(stats::filter(draw_laplace(row_count) * exp(log_amplitude), coefficient, "recursive"))
  }, numeric(row_count))
  blinks <- stats::filter(rbinom(row_count, 1, 0.25 / rate), sinpi(0:75 / 75)^2, circular = TRUE)
  sources[, 1] <- sources[, 1] / 1000 + blinks
  mixture <- create_mixture(sources)
  x <- cbind(5 * mixture$x, 50 * mixture$sources[, 1] + 5 * rnorm(row_count))
  colnames(x) <- c(paste0("E", seq_len(channel_count)), "EOG")
  write_signals(as_signals(x, rate = rate, type = "series"), input_path)
}

remove_blinks <- function() {
  x <- read_signals(input_path)
  fit <- unmix(x[, seq_len(channel_count)], highpass = 1)
  artifacts <- find_artifacts(fit, x[, "EOG"])
  write_signals(reconstruct(fit, drop = artifacts, newdata = x), output_path, overwrite = TRUE)
  length(artifacts)
}

if (is_available("the EEG workflow", "edfReader")) {
  run_in_child(write_recording())
  title <- sprintf("From EDF to EDF: %s at %d Hz", format_shape(row_count, channel_count), rate)
  print_header(title, "Software", "Time", "MB", "Components removed", "Ratio")
  result <- measure_call(remove_blinks, identity)
  print_row("radical", format_duration(result$seconds), round(result$mb), result$value, "")
  timeout <- 240
  peer <- run_python_peer(c("clean", input_path, output_path, "EOG"), timeout)
  if (identical(peer, Inf)) {
    print_row("MNE with Picard", paste("over", format_duration(timeout)), "", "",
              paste("over", format_number(timeout / result$seconds)))
  } else if (!is.null(peer)) {
    print_row("MNE with Picard", format_duration(peer[1]), round(peer[2:3]),
              format_number(peer[1] / result$seconds))
  }
  unlink(c(input_path, output_path))
}
