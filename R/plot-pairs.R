# Plots of pairs of signals.

# Bounds on the points of one scatter plot and of all together, which limit overplotting and time.
scatter_point_counts <- list(minimum = 200, maximum = 3000, total = 60000)
max_entropy_row_count <- 20000

# The lower triangle of a scatter plot matrix.
draw_pairs <- function(data, style) {
  if (ncol(data$values) < 2) {
    signal_error("invalid_argument", "The pairs plot needs at least two signals, but has 1.")
  }
  side_count <- ncol(data$values) - 1
  point_count <- scatter_point_counts$total / choose(side_count + 1, 2)
  points <- select_scatter_points(data, style$col, max(point_count, scatter_point_counts$minimum))
  coordinates <- 0.07 + 0.86 * rbind(apply(points$values, 2, normalize_values))
  labels <- truncate_labels(colnames(data$values))
  margins <- c(get_line_height(c(1.8, 1.8, 0)), measure_point_key(points$scale))
  region <- open_canvas(margins, style$main)
  box <- get_plot_box() + c(1, -1) * rep(region - min(region), each = 2) / 2
  open_panel(box, c(0, side_count), c(0, side_count))
  for (x_index in seq_len(side_count)) {
    for (y_index in seq(x_index + 1, side_count + 1)) {
      corner <- c(x_index - 1, side_count + 1 - y_index)
      graphics::points(corner[1] + coordinates[, x_index], corner[2] + coordinates[, y_index],
                       pch = 16, col = points$colours,
                       cex = max(0.2, points$cex / sqrt(side_count)))
      graphics::rect(corner[1] + 0.02, corner[2] + 0.02, corner[1] + 0.98, corner[2] + 0.98,
                     border = frame_colour, lwd = 0.5)
    }
  }
  panel_size <- min(region) / side_count
  cex <- fit_text_size(labels, width = 0.92 * panel_size)
  gap <- get_line_height(0.6) / panel_size
  middles <- seq_len(side_count) - 0.5
  graphics::text(middles, -gap, labels[-(side_count + 1)], cex = cex, xpd = NA)
  graphics::text(-gap, rev(middles), labels[-1], srt = 90, cex = cex, xpd = NA)
  draw_point_key(points$scale, box)
}

# The `values`, `colours` and marker size `cex` of up to `max_count` complete included rows, with
# the colour `scale`.
select_scatter_points <- function(data, col, max_count = Inf) {
  rows <- subsample_complete_rows(data, min(max_count, scatter_point_counts$maximum))
  scale <- create_point_scale(col, nrow(data$values), data$is_included)
  is_dense <- length(rows) > 300
  list(values = data$values[rows, , drop = FALSE], scale = scale, cex = if (is_dense) 0.6 else 1.1,
       colours = grDevices::adjustcolor(scale$colours[rows], if (is_dense) 0.45 else 0.85))
}

subsample_complete_rows <- function(data, max_count) {
  rows <- which(find_complete_rows(data))
  if (length(rows) == 0) {
    signal_error("missing_values", "No row has a value for every signal in `which`.")
  }
  rows[subsample_row_indices(length(rows), max_count)]
}

draw_entropy <- function(data, style) {
  if (ncol(data$values) != 2) {
    signal_error("invalid_argument", "The entropy plot needs two signals, but has %d.",
                 ncol(data$values))
  }
  rows <- subsample_complete_rows(data, max_entropy_row_count)
  curve <- compute_entropy_curve(data$values[rows, , drop = FALSE])
  ticks <- pretty(curve$entropy)
  labels <- format(ticks)
  left_margin <- measure_text_width(labels, 0.9) + get_line_height(2.2)
  open_canvas(c(get_line_height(3.2), left_margin, 0, get_line_height(1)), style$main)
  graphics::plot.window(c(-45, 45), range(curve$entropy))
  graphics::abline(v = 0, col = "grey60", lty = 3)
  graphics::lines(curve$angle, curve$entropy, col = get_line_colours(style, 1),
                  lwd = 2 * graphics::par("lwd"))
  minimum_index <- which.min(curve$entropy)
  graphics::points(curve$angle[minimum_index], curve$entropy[minimum_index], pch = 19,
                   col = accent_colour)
  graphics::axis(1, seq(-45, 45, 15), cex.axis = 0.9)
  graphics::axis(2, ticks, labels, cex.axis = 0.9)
  graphics::box(bty = "l")
  names <- truncate_labels(colnames(data$values))
  graphics::title(xlab = sprintf("Rotation of %s and %s (degrees)", names[1], names[2]))
  graphics::title(ylab = "Sum of entropies (nats)", line = graphics::par("mar")[2] - 1.2)
}

# H(y1) + H(y2) at each whole degree of rotation of the whitened `pair`.
compute_entropy_curve <- function(pair) {
  pair <- scale(pair)
  correlation <- sum(pair[, 1] * pair[, 2]) / (nrow(pair) - 1)
  if (!is.finite(correlation) || abs(correlation) > 1 - 1e-12) {
    signal_error("rank_deficient",
                 "The entropy plot needs two signals that are neither constant nor collinear.")
  }
  # The symmetric inverse square root of the correlation matrix whitens without a rotation.
  roots <- 1 / sqrt(1 + c(correlation, -correlation))
  whitened <- break_ties(pair %*% (matrix(roots[1] + roots[2] * c(1, -1, -1, 1), 2) / 2))
  degrees <- -45:45
  entropy <- vapply(degrees * pi / 180, function(angle) {
    rotation <- matrix(c(cos(angle), -sin(angle), sin(angle), cos(angle)), 2)
    sum(spacing_entropy(whitened %*% rotation))
  }, numeric(1))
  list(angle = degrees, entropy = entropy)
}
