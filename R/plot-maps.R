# Scalp maps of the mixing weights.

# The radius of the head outline, relative to that of the outermost electrode.
head_margin <- 1.1
# Grid points along a side of a map: per inch, and the bounds that keep the edge smooth and a PDF
# small.
map_resolution <- list(per_inch = 90, minimum = 64, maximum = 192)
# A spline grows linearly beyond its knots, which would saturate the rim. Extra knots on a circle
# outside the head prevent that. Each takes the mean of the electrodes, weighted by distance to the
# power of -`exponent`, so that the nearest two or three dominate.
boundary_knots <- list(count = 24, radius = 1.2, exponent = 8)

draw_maps <- function(data, style) {
  weights <- data$fit$mixing[data$indices, , drop = FALSE]
  electrodes <- locate_electrodes(get_signal_names(weights), style$positions)
  open_canvas(get_line_height(c(0.3, 0.3, 0, 4.2)), style$main)
  grid <- split_box(get_plot_box(), nrow(weights), aspect_ratio = 0.88, max_stretch = 1.05)
  interpolator <- create_map_interpolator(electrodes, grid$cell_size[1])
  labels <- truncate_labels(colnames(data$values))
  caption_height <- min(get_line_height(1.3), 0.18 * grid$cell_size[2])
  cex <- fit_text_size(labels, caption_height, grid$cell_size[1])
  for (index in seq_along(labels)) {
    box <- grid$boxes[[index]]
    draw_map(inset_box(box, c(0.02, 0.02, caption_height, 0.02)), weights[index, ], interpolator)
    open_panel(box, box[1:2], box[3:4])
    graphics::text(mean(box[1:2]), box[4] - 0.55 * caption_height, labels[index], cex = cex,
                   xpd = NA)
  }
  extent <- do.call(rbind, grid$boxes)
  draw_diverging_bar(c(range(extent[, 1:2]), range(extent[, 3:4])), "Relative weight")
}

# The linear map from values at the `electrodes` to a square grid over the head, for a map `width`
# inches wide. It is the thin-plate spline of Duchon (1977), which passes through every value.
create_map_interpolator <- function(electrodes, width) {
  is_known <- stats::complete.cases(electrodes)
  points <- electrodes[is_known, , drop = FALSE]
  points <- points / (head_margin * sqrt(max(1, rowSums(points^2))))
  size <- scale_resolution(map_resolution, width)
  axis <- (2 * seq_len(size) - 1) / size - 1
  grid <- cbind(rep(axis, size), rep(axis, each = size))
  angles <- 2 * seq_len(boundary_knots$count) / boundary_knots$count
  boundary <- boundary_knots$radius * cbind(cospi(angles), sinpi(angles))
  proximity <- compute_squared_distances(boundary, points)^(-boundary_knots$exponent / 2)
  knots <- rbind(points, boundary)
  evaluate_basis <- function(targets) {
    squares <- compute_squared_distances(targets, knots)
    cbind(squares * log(squares + (squares == 0)), 1, targets)
  }
  constraints <- cbind(rbind(1, t(knots)), matrix(0, 3, 3))
  list(is_known = is_known, points = points, axis = axis, radii = sqrt(rowSums(grid^2)),
       decomposition = qr(rbind(evaluate_basis(knots), constraints), tol = 1e-12),
       boundary_weights = proximity / rowSums(proximity), basis = evaluate_basis(grid))
}

compute_squared_distances <- function(from, to) {
  outer(from[, 1], to[, 1], "-")^2 + outer(from[, 2], to[, 2], "-")^2
}

# The surface through `weights`, as a matrix indexed by x and y, relative to the largest magnitude.
interpolate_map <- function(weights, interpolator) {
  weights <- weights[interpolator$is_known]
  weights <- weights / max(abs(weights), .Machine$double.xmin)
  coefficients <- qr.coef(interpolator$decomposition,
                          c(weights, interpolator$boundary_weights %*% weights, 0, 0, 0))
  # Of two electrodes that coincide to rounding, one is ignored.
  coefficients[is.na(coefficients)] <- 0
  matrix(interpolator$basis %*% coefficients, length(interpolator$axis))
}

draw_map <- function(box, weights, interpolator) {
  open_panel(box, c(-1.12, 1.12), c(-1.04, 1.16), asp = 1)
  diameter <- 2 * graphics::par("pin")[1] / diff(graphics::par("usr")[1:2])
  line_width <- min(1.8, 0.6 + 0.6 * diameter) * graphics::par("lwd")
  surface <- interpolate_map(weights, interpolator)
  colours <- map_to_palette(normalize_values(surface, c(-1, 1)), get_diverging_palette())
  colours[interpolator$radii > 1] <- NA
  size <- nrow(surface)
  graphics::rasterImage(matrix(colours, size, byrow = TRUE)[size:1, ], -1, -1, 1, 1)
  contours <- if (diff(range(surface)) > 1e-6) {
    grDevices::contourLines(interpolator$axis, interpolator$axis, surface,
                            levels = seq(-0.875, 0.875, 0.25))
  }
  for (contour in contours) {
    graphics::lines(replace(contour$x, contour$x^2 + contour$y^2 > 1, NA), contour$y,
                    col = "grey30", lwd = 0.35 * line_width)
  }
  draw_head_outline(line_width)
  # Markers shrink with the distance between electrodes.
  marker_size <- min(0.45, 2.2 * diameter / sqrt(nrow(interpolator$points) + 20))
  graphics::points(interpolator$points, pch = 16, col = "grey10",
                   cex = marker_size / graphics::par("cex"))
}

draw_head_outline <- function(line_width) {
  angles <- seq(0, 2, length.out = 121)
  ear_angles <- seq(-0.53, 0.53, length.out = 21)
  ear <- cbind(0.995 + 0.1 * cospi(ear_angles), 0.19 * sinpi(ear_angles))
  nose <- cbind(c(-0.16, 0, 0.16), c(0.987, 1.14, 0.987))
  outline <- rbind(cbind(cospi(angles), sinpi(angles)), NA, nose, NA, ear, NA,
                   ear %*% diag(c(-1, 1)))
  graphics::lines(outline, col = "grey10", lwd = line_width, xpd = NA)
}
