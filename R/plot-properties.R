# One cell for each component: its map, spectrum and statistics above its trace.

# The size of a cell, in lines of text, below which the text shrinks.
properties_cell_lines <- c(width = 24, height = 16)
max_weight_bar_count <- 12

draw_properties <- function(data, style) {
  weights <- data$fit$mixing[data$indices, , drop = FALSE]
  colnames(weights) <- get_signal_names(weights)
  electrodes <- tryCatch(
    locate_electrodes(colnames(weights), style$positions),
    radical_error_missing_positions = function(error) if (!is.null(style$positions)) stop(error)
  )
  spectra <- estimate_spectra(data)
  axis <- create_time_axis(data, style$xlim)
  if (!is.null(style$xlab)) axis$label <- style$xlab
  statistics <- summary(data$fit)
  count <- nrow(weights)
  colours <- get_line_colours(style, count)
  open_canvas(get_line_height(c(0, 0.3, 0, 0.3)), style$main)
  grid <- split_box(get_plot_box(), count, aspect_ratio = 1.5)
  shrinkage <- min(1, grid$cell_size / get_line_height(properties_cell_lines))
  graphics::par(cex = graphics::par("cex") * shrinkage, mgp = c(1.3, 0.25, 0), tcl = -0.2)
  interpolator <- if (!is.null(electrodes)) {
    create_map_interpolator(electrodes, grid$cell_size[2] / 2)
  }
  for (index in seq_len(count)) {
    box <- inset_box(grid$boxes[[index]], get_line_height(c(0.4, 0.6, 0, 1)))
    draw_component_heading(box, colnames(data$values)[index], statistics[data$indices[index], ])
    box <- inset_box(box, get_line_height(c(0, 0, 2.4, 0)))
    weight_box <- slice_box(box, c(0, 0.42), c(0.38, 1))
    if (is.null(interpolator)) {
      draw_weight_bars(weight_box, stats::setNames(weights[index, ], colnames(weights)))
    } else {
      draw_map(weight_box, weights[index, ], interpolator)
    }
    spectrum_box <- inset_box(slice_box(box, c(0.42, 1), c(0.38, 1)),
                              get_line_height(c(2.3, 2.9, 0.2, 0)))
    decibels <- spectra$decibels[, index]
    draw_spectrum(spectrum_box, spectra$frequencies, decibels, compute_decibel_limits(decibels),
                  colours[index], axis_sides = 1:2, cex = 0.75)
    draw_axis_title(spectra$label, 1, 1.1)
    draw_axis_title("Power (dB)", 2, 1.6)
    open_panel(inset_box(slice_box(box, y = c(0, 0.38)), get_line_height(c(2.2, 0, 0.2, 0))),
               axis$limits, 0:1)
    shade_excluded_rows(axis)
    draw_trace(axis, data$values[axis$rows, index], c(0.05, 0.98), colours[index])
    draw_time_axis(axis, cex = 0.75)
    draw_axis_title(axis$label, 1, 1.1)
  }
}

draw_axis_title <- function(label, side, line) {
  # mtext() takes an absolute character expansion.
  graphics::mtext(label, side, line, cex = 0.8 * graphics::par("cex"), las = 0)
}

# `statistics` is the component's row of summary().
draw_component_heading <- function(box, label, statistics) {
  text <- toString(c(
    sprintf("Variance %.1f%%, kurtosis %.1f, skewness %.1f", 100 * statistics$variance,
            round(statistics$kurtosis, 1) + 0, round(statistics$skewness, 1) + 0),
    sprintf("cross-talk %.2g", statistics$crosstalk),
    if (isTRUE(statistics$near_gaussian)) "unresolved"
  ))
  open_panel(box, box[1:2], box[3:4])
  graphics::text(box[1], box[4] - get_line_height(0.6), label, adj = 0, font = 2, xpd = NA)
  graphics::text(box[1], box[4] - get_line_height(1.6), text, adj = 0, col = "grey25", xpd = NA,
                 cex = fit_text_size(text, width = box[2] - box[1], max_cex = 0.85))
}

# Horizontal bars for the named `weights` of largest magnitude, in their original order.
draw_weight_bars <- function(box, weights) {
  ranking <- order(abs(weights), decreasing = TRUE)
  weights <- weights[sort(utils::head(ranking, max_weight_bar_count))] / abs(weights[ranking[1]])
  count <- length(weights)
  labels <- truncate_labels(names(weights))
  box <- inset_box(box, get_line_height(c(2.3, 0, 0.2, 0.3)))
  cex <- fit_text_size(labels, (box[4] - box[3]) / count, 0.45 * (box[2] - box[1]), max_cex = 0.8)
  label_width <- measure_text_width(labels, cex) + get_line_height(0.5)
  open_panel(inset_box(box, c(0, label_width, 0, 0)), c(-1, 1), c(count + 0.5, 0.5))
  graphics::rect(0, seq_len(count) - 0.38, weights, seq_len(count) + 0.38, border = NA,
                 col = ifelse(weights > 0, accent_colour, primary_colour))
  graphics::abline(v = 0, col = frame_colour, lwd = 0.6)
  graphics::text(-1, seq_len(count), labels, pos = 2, offset = 0.3, cex = cex, xpd = NA)
  graphics::axis(1, -1:1, cex.axis = 0.75)
  draw_axis_title("Relative weight", 1, 1.1)
}
