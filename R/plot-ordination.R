#' Biplot and scree plot of a fit
#'
#' `biplot()` shows the rows as points in the plane of two components, and the input columns as
#' arrows. An arrow is a column's mixing weights in units of its standard deviation, which for
#' uncorrelated components are its correlations with them; read them on the top and right axes.
#' `screeplot()` shows the percentage of the total variance that each component explains, in grey
#' for those that [summary.unmixing()] marks as `near_gaussian`.
#'
#' @param x A fit of class [unmixing].
#' @param choices Two components, by index or name.
#' @param col One colour for the points, or a factor, a number or a colour for each row. At most
#'   3000 of the included rows are drawn.
#' @param columns The input columns to draw as arrows, by index or name. The default is up to 16,
#'   those with the largest weights.
#' @param npcs The number of components to show. The default is all.
#' @param type Whether to draw bars, or points joined by lines.
#' @param main A title.
#' @param ... Graphical parameters for [par()], for this plot only.
#' @return `x`, invisibly.
#' @seealso [plot.unmixing()]
#' @examples
#' fit <- unmix(iris[1:4])
#' biplot(fit, col = iris$Species)
#' screeplot(fit)
#' @importFrom stats biplot
#' @export
biplot.unmixing <- function(x, choices = 1:2, col = NULL, columns = NULL, main = NULL, ...) {
  indices <- match_component_indices(choices, rownames(x$mixing), "choices")
  if (length(indices) != 2) {
    signal_error("invalid_argument", "`choices` must select two components, but selects %d.",
                 length(indices))
  }
  style <- new_plot_style(list(...), main = main, col = if (is.null(col)) "grey45" else col,
                          columns = columns)
  evaluate_with_par(style$par, draw_biplot(collect_plot_data(x, indices), style))
  invisible(x)
}

default_arrow_count <- 16

draw_biplot <- function(data, style) {
  points <- select_scatter_points(data, style$col)
  weights <- standardize_mixing(data)
  weights <- weights[, select_weight_columns(weights, data$fit, style$columns, default_arrow_count),
                     drop = FALSE]
  axis_width <- get_line_height(1.8)
  region <- open_canvas(c(get_line_height(c(3.2, 3.2, 1.2)),
                          axis_width + measure_point_key(points$scale)), style$main)
  box <- get_plot_box() + c(1, -1) * rep(region - min(region), each = 2) / 2
  limits <- c(-1.05, 1.05) * max(abs(points$values))
  open_panel(box, limits, limits)
  graphics::abline(h = 0, v = 0, col = "grey80", lty = 3)
  graphics::points(points$values, pch = 16, col = points$colours, cex = points$cex)
  for (side in 1:2) {
    graphics::axis(side, cex.axis = 0.9)
    graphics::mtext(rownames(weights)[side], side, 1.9, las = 0, cex = graphics::par("cex"))
  }
  # The margin leaves space for the labels.
  limits <- c(-1.35, 1.35) * max(abs(weights), .Machine$double.eps)
  open_panel(box, limits, limits)
  for (side in 3:4) graphics::axis(side, cex.axis = 0.8, col.axis = accent_colour)
  graphics::box()
  draw_arrows(weights, limits[2])
  draw_point_key(points$scale, box + c(0, axis_width, 0, 0))
}

# Labelled arrows from the origin to the columns of `tips`, in a window from -`limit` to `limit`.
draw_arrows <- function(tips, limit) {
  # arrows() warns of a shaft that is too short to have a direction.
  is_visible <- sqrt(colSums(tips^2)) > limit / 100
  if (any(is_visible)) {
    graphics::arrows(0, 0, tips[1, is_visible], tips[2, is_visible], length = 0.07,
                     col = accent_colour)
  }
  labels <- truncate_labels(colnames(tips))
  cex <- 0.8
  widths <- graphics::strwidth(labels, cex = cex)
  line_height <- 1.4 * graphics::strheight("M", cex = cex)
  x <- tips[1, ] + sign(tips[1, ]) * (widths + line_height) / 2
  x <- pmin(pmax(x, widths / 2 - 0.98 * limit), 0.98 * limit - widths / 2)
  y <- tips[2, ] + sign(tips[2, ]) * line_height / 2
  # From the horizontal axis outward, each label moves outward until it overlaps no earlier one.
  ranking <- order(abs(y))
  for (rank in seq_along(ranking)[-1]) {
    index <- ranking[rank]
    earlier <- ranking[seq_len(rank - 1)]
    earlier <- earlier[abs(x[earlier] - x[index]) < (widths[earlier] + widths[index]) / 2]
    while (any(abs(y[earlier] - y[index]) < line_height)) {
      y[index] <- y[index] + (if (y[index] < 0) -1 else 1) * line_height / 4
    }
  }
  graphics::text(x, y, labels, cex = cex, col = accent_colour, xpd = NA)
}

#' @rdname biplot.unmixing
#' @importFrom stats screeplot
#' @export
screeplot.unmixing <- function(x, npcs = NULL, type = c("barplot", "lines"), main = NULL, ...) {
  type <- check_choice(type, "type", eval(formals()$type))
  statistics <- summary(x)
  if (!is.null(npcs)) {
    statistics <- statistics[seq_len(check_number(npcs, "npcs", 1, nrow(statistics), TRUE)), ]
  }
  percentages <- stats::setNames(100 * statistics$variance, rownames(statistics))
  colours <- replace(rep(primary_colour, length(percentages)), statistics$near_gaussian, "grey70")
  evaluate_with_par(list(...), draw_component_values(
    percentages, colours, 1.04 * max(percentages), "Variance (%)", main, as_bars = type == "barplot"
  ))
  invisible(x)
}

# One bar or point for each of the named `values`, on an axis from 0 to `maximum`.
draw_component_values <- function(values, colours, maximum, ylab, main, as_bars = TRUE) {
  count <- length(values)
  labels <- truncate_labels(names(values))
  slot_width <- max(graphics::par("fin")[1] - get_line_height(4.5), 0.3) / count
  cex <- max(0.5, fit_text_size(labels, height = slot_width))
  label_width <- measure_text_width(labels, cex)
  is_rotated <- label_width > 0.8 * slot_width
  bottom_margin <- get_line_height(1) + if (is_rotated) label_width else get_line_height(1)
  open_canvas(c(bottom_margin, get_line_height(c(3.5, 0.3, 1))), main)
  set_window(c(0.4, count + 0.6), c(0, maximum))
  x <- seq_len(count)
  if (as_bars) {
    graphics::rect(x - 0.4, 0, x + 0.4, values, col = colours, border = NA)
  } else {
    graphics::lines(x, values, col = frame_colour)
    graphics::points(x, values, pch = 19, col = colours, xpd = NA)
  }
  graphics::axis(1, x, labels, tick = FALSE, cex.axis = cex, las = if (is_rotated) 2 else 1,
                 gap.axis = 0.1)
  graphics::axis(2, cex.axis = 0.9)
  graphics::box(bty = "l")
  graphics::title(ylab = ylab, line = 2.3)
}
