# Power spectra, one panel per signal.

# The standard error of the average of this many periodograms is under 0.3 dB.
max_window_count <- 256
# The stop band of a filter would otherwise flatten the pass band.
max_decibel_range <- 80

draw_spectra <- function(data, style) {
  spectra <- estimate_spectra(data, style$xlim)
  labels <- truncate_labels(colnames(data$values))
  open_canvas(get_line_height(c(2.8, 3.2, 0, 0.3)), style$main)
  graphics::title(xlab = if (is.null(style$xlab)) spectra$label else style$xlab, line = 1.6)
  graphics::title(ylab = "Power density (dB)", line = 2.1)
  grid <- split_box(get_plot_box(), length(labels), aspect_ratio = 1.3, max_stretch = Inf)
  caption_height <- min(get_line_height(1.3), 0.25 * grid$cell_size[2])
  cex <- fit_text_size(labels, caption_height, 0.9 * grid$cell_size[1])
  colours <- get_line_colours(style, length(labels))
  limits <- compute_decibel_limits(spectra$decibels)
  for (index in seq_along(labels)) {
    box <- inset_box(grid$boxes[[index]], c(0, 0, caption_height, 0.15 * sqrt(grid$cell_size[1])))
    axis_sides <- c(if (index > length(labels) - grid$column_count) 1,
                    if ((index - 1) %% grid$column_count == 0) 2)
    draw_spectrum(box, spectra$frequencies, spectra$decibels[, index], limits, colours[index],
                  axis_sides, min(cex, 0.8))
    graphics::text(mean(graphics::par("usr")[1:2]), limits[2], labels[index], adj = c(0.5, -0.3),
                   cex = cex, xpd = NA)
  }
}

draw_spectrum <- function(box, frequencies, decibels, limits, colour, axis_sides, cex) {
  # The axis starts at 0 if the curve starts at the first frequency above it.
  step <- frequencies[2] - frequencies[1]
  open_panel(box, c(max(0, frequencies[1] - step), max(frequencies)), limits)
  tick_counts <- pmin(6, pmax(2, round(graphics::par("pin") / get_line_height(2 * cex))))
  ticks <- Map(pretty, list(graphics::par("usr")[1:2], limits), tick_counts)
  graphics::abline(v = ticks[[1]], h = ticks[[2]], col = "grey90", lwd = 0.6)
  graphics::lines(frequencies, pmax(decibels, limits[1]), col = colour,
                  lwd = 1.2 * graphics::par("lwd"))
  graphics::box(col = frame_colour, lwd = 0.6)
  for (side in axis_sides) {
    graphics::axis(side, ticks[[side]], cex.axis = cex, col = frame_colour, lwd = 0,
                   lwd.ticks = 0.6, tcl = -0.2, mgp = c(0, if (side == 1) 0.3 * cex else 0.4, 0))
  }
}

compute_decibel_limits <- function(decibels) {
  limits <- compute_limits(decibels)
  c(max(limits[1], limits[2] - max_decibel_range), limits[2]) + c(-2, 2)
}

# One-sided power spectral densities by the method of Welch (1967), with half-overlapping Hann
# windows that contain only consecutive included rows. Returns `decibels` (frequencies by signals)
# at the `frequencies` within `frequency_limits`, and their axis `label`.
estimate_spectra <- function(data, frequency_limits = NULL) {
  windows <- select_windows(find_runs(find_complete_rows(data), data$layout$segment_starts))
  rate <- if (is.null(data$layout$rate)) 1 else data$layout$rate
  window_length <- nrow(windows)
  bins <- seq_len((window_length - 1) %/% 2)
  frequencies <- bins * rate / window_length
  if (!is.null(frequency_limits)) {
    limits <- check_limits(frequency_limits, "frequency")
    bins <- bins[frequencies >= limits[1] & frequencies <= limits[2]]
    if (length(bins) < 2) {
      signal_error("invalid_argument",
                   "`xlim` must span at least two of the frequencies %.3g, %.3g, ..., %.3g.",
                   frequencies[1], frequencies[2], max(frequencies))
    }
  }
  taper <- sinpi((seq_len(window_length) - 0.5) / window_length)^2
  power <- vapply(seq_len(ncol(data$values)), function(column) {
    frames <- matrix(data$values[as.vector(windows), column], window_length)
    transform <- stats::mvfft((frames - rep(colMeans(frames), each = window_length)) * taper)
    rowMeans(Mod(transform[bins + 1, , drop = FALSE])^2)
  }, numeric(length(bins)))
  list(frequencies = frequencies[bins], decibels = 10 * log10(2 * power / (rate * sum(taper^2))),
       label = sprintf("Frequency (%s)", if (is.null(data$layout$rate)) "cycles per row" else "Hz"))
}

# A matrix with the row indices of one window in each column. The length grows with the square
# root of the row count, so that resolution and precision improve together.
select_windows <- function(runs) {
  min_window_length <- 8
  median_run_length <- stats::median(rep(runs$lengths, runs$lengths))
  if (!isTRUE(median_run_length >= min_window_length)) {
    signal_error("too_few_rows", paste("A spectrum needs runs of at least %d consecutive included",
                                       "rows, but the median run has %.0f."),
                 min_window_length, max(0, median_run_length, na.rm = TRUE))
  }
  window_length <- 2^min(round(log2(2 * sqrt(sum(runs$lengths)))), floor(log2(median_run_length)))
  window_length <- max(window_length, min_window_length)
  counts <- pmax((2 * runs$lengths) %/% window_length - 1, 0)
  starts <- sequence(counts, runs$starts, by = window_length / 2)
  outer(seq_len(window_length) - 1, starts[subsample_row_indices(length(starts), max_window_count)],
        "+")
}

# The `starts` and `lengths` of the maximal runs of TRUE in `mask` that cross no segment start.
find_runs <- function(mask, segment_starts = NULL) {
  is_boundary <- c(TRUE, mask[-1] != mask[-length(mask)])
  is_boundary[segment_starts] <- TRUE
  starts <- which(is_boundary)
  lengths <- diff(c(starts, length(mask) + 1L))
  list(starts = starts[mask[starts]], lengths = lengths[mask[starts]])
}
