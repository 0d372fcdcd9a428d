# Traces against time.

# Bins of an envelope: about two per pixel of a screen, with a minimum that allows zooming into a
# small panel, and a maximum because devices draw dense lines slowly.
envelope_resolution <- list(per_inch = 200, minimum = 500, maximum = 1500)

draw_traces <- function(data, style) {
  axis <- create_time_axis(data, style$xlim)
  count <- ncol(data$values)
  open_trace_stack(colnames(data$values), axis, style)
  colours <- get_line_colours(style, count)
  for (index in seq_len(count)) {
    draw_trace(axis, data$values[axis$rows, index], count - index + c(0.06, 0.94), colours[index])
  }
}

# Starts a figure with one band of unit height for each of `labels`, from the top down.
open_trace_stack <- function(labels, axis, style, top_margin = 0,
                             right_margin = get_line_height(1.2)) {
  count <- length(labels)
  labels <- truncate_labels(labels)
  cex <- fit_text_size(labels, height = (graphics::par("fin")[2] - get_line_height(5)) / count)
  left_margin <- measure_text_width(labels, cex) + get_line_height(1)
  open_canvas(c(get_line_height(3.2), left_margin, top_margin, right_margin), style$main)
  set_window(axis$limits, c(0, count))
  shade_excluded_rows(axis)
  graphics::text(axis$limits[1], count - seq_len(count) + 0.5, labels, pos = 2, cex = cex, xpd = NA)
  draw_time_axis(axis)
  graphics::title(xlab = if (is.null(style$xlab)) axis$label else style$xlab)
}

# The `time` of every row with its `label`, and for the `rows` within `xlim`, in order of time:
# their `coordinates`, the mask `is_included`, and the indices at which `segment_starts` lie.
create_time_axis <- function(data, xlim = NULL) {
  row_count <- length(data$is_included)
  axis <- get_signal_type(data$metadata)$get_time_axis(data$metadata, row_count)
  segment_starts <- data$layout$segment_starts
  if (length(segment_starts) > 1 && anyDuplicated(axis$time[segment_starts]) > 0) {
    # Segments that start at the same time are epochs. Epoch i spans i to i + 1.
    lengths <- diff(c(segment_starts, row_count + 1))
    axis <- list(time = rep(seq_along(lengths), lengths) +
                   (sequence(lengths) - 1) / rep(lengths, lengths), label = "Epoch")
  }
  coordinates <- if (is.character(axis$time)) seq_len(row_count) else as.numeric(axis$time)
  rows <- if (is.unsorted(coordinates)) order(coordinates) else seq_len(row_count)
  if (!is.null(xlim)) {
    limits <- check_limits(xlim, "time")
    is_visible <- coordinates[rows] >= limits[1] & coordinates[rows] <= limits[2]
    if (!any(is_visible)) {
      signal_error("invalid_argument", "`xlim` contains none of the times, which are %s to %s.",
                   format(axis$time[rows[1]]), format(axis$time[rows[row_count]]))
    }
    rows <- rows[is_visible]
  }
  coordinates <- coordinates[rows]
  limits <- coordinates[c(1, length(rows))]
  if (limits[1] == limits[2]) limits <- limits + c(-0.5, 0.5)
  segments <- findInterval(rows, c(1, segment_starts))
  c(axis, list(rows = rows, coordinates = coordinates, limits = limits,
               is_included = data$is_included[rows],
               segment_starts = which(diff(segments) != 0) + 1))
}

draw_time_axis <- function(axis, cex = 0.9) {
  if (inherits(axis$time, c("Date", "POSIXct"))) {
    ticks <- pretty(axis$time[axis$rows[c(1, length(axis$rows))]])
    labels <- attr(ticks, "labels")
  } else if (is.character(axis$time)) {
    ticks <- intersect(pretty(axis$limits), axis$coordinates)
    labels <- axis$time[ticks]
  } else {
    ticks <- pretty(axis$limits)
    labels <- format(ticks, scientific = 8, trim = TRUE, digits = 15, drop0trailing = TRUE)
  }
  graphics::axis(1, axis$limits, labels = FALSE, lwd.ticks = 0)
  graphics::axis(1, as.numeric(ticks), labels, lwd = 0, lwd.ticks = 1, cex.axis = cex)
}

shade_excluded_rows <- function(axis) {
  runs <- find_runs(!axis$is_included)
  if (length(runs$starts) == 0) return()
  heights <- graphics::par("usr")[3:4]
  graphics::rect(axis$coordinates[runs$starts], heights[1],
                 axis$coordinates[runs$starts + runs$lengths - 1], heights[2],
                 col = "grey90", border = "grey90", lwd = 0.5)
}

# Draws `values`, one for each of `axis$rows`, with `limits` mapped to the two heights in `band`.
draw_trace <- function(axis, values, band, colour,
                       limits = compute_limits(values, axis$is_included),
                       width = graphics::par("pin")[1]) {
  to_height <- function(values) band[1] + diff(band) * normalize_values(values, limits)
  bin_count <- scale_resolution(envelope_resolution, width)
  line_width <- graphics::par("lwd")
  # An envelope has two vertices per bin, so it saves nothing on a shorter trace.
  if (length(values) > 4 * bin_count) {
    envelope <- compute_envelope(axis, values, bin_count)
    graphics::polygon(envelope$x, to_height(envelope$y), col = colour, border = colour,
                      lwd = 0.6 * line_width)
    return(invisible())
  }
  runs <- find_runs(!is.na(values), axis$segment_starts)
  path <- utils::head(sequence(runs$lengths + 1, runs$starts), -1)
  path[cumsum(runs$lengths + 1)[-length(runs$starts)]] <- NA
  graphics::lines(axis$coordinates[path], to_height(values[path]), col = colour,
                  lwd = 0.8 * line_width)
  isolated <- runs$starts[runs$lengths == 1]
  if (length(isolated) > 0) {
    graphics::points(axis$coordinates[isolated], to_height(values[isolated]), col = colour,
                     pch = 16, cex = 0.5)
  }
}

# The outline of the extremes of `values` in `bin_count` equal intervals of time, as polygons that
# NA separates at gaps.
compute_envelope <- function(axis, values, bin_count) {
  x <- axis$coordinates
  last <- unique(findInterval(seq(x[1], x[length(x)], length.out = bin_count + 1)[-1], x))
  first <- c(1, last[-length(last)] + 1)
  extremes <- vapply(seq_along(last), function(bin) {
    part <- values[first[bin]:last[bin]]
    c(min(part, Inf, na.rm = TRUE), max(part, -Inf, na.rm = TRUE))
  }, numeric(2))
  runs <- find_runs(is.finite(extremes[1, ]), which(first %in% axis$segment_starts))
  # Indices into `extremes`: forward along the minima, then back along the maxima.
  path <- unlist(Map(function(start, length) {
    bins <- start + seq_len(length) - 1
    c(2 * bins - 1, 2 * rev(bins), NA)
  }, runs$starts, runs$lengths))
  path <- path[-length(path)]
  list(x = rep((x[first] + x[last]) / 2, each = 2)[path], y = extremes[path])
}
