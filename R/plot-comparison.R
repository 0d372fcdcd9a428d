default_comparison_count <- 6

#' @rdname compare_unmixing
#' @export
plot.unmixing_comparison <- function(x, which = NULL, main = NULL, ...) {
  data <- collect_plot_data(x$fits$unmix, NULL)
  has_truth <- !is.null(x$truth)
  reference <- if (has_truth) x$truth else data$values
  indices <- select_plot_indices(which, colnames(reference), default_comparison_count)
  if (length(indices) == 0) signal_error("invalid_argument", "`which` selects no source.")
  rows <- lapply(x$fits, function(fit) {
    matches <- match_true_sources(fit, reference)[indices, ]
    values <- as.matrix(extract_signals(fit))[, matches$component, drop = FALSE]
    list(values = sweep(values, 2, matches$sign, "*"), is_matched = !is.na(matches$component),
         colour = primary_colour, notes = if (has_truth) sprintf("r = %.3f", matches$correlation))
  })
  if (has_truth) {
    truth <- list(values = reference[, indices, drop = FALSE], colour = "grey25",
                  is_matched = rep(TRUE, length(indices)))
    rows <- c(list(Truth = truth), rows)
  }
  labels <- truncate_labels(colnames(reference)[indices])
  evaluate_with_par(list(...), draw_comparison(rows, labels, data, main))
  invisible(x)
}

# Each of `rows` has one method's matched `values`, with their `colour` and the `notes` below them.
draw_comparison <- function(rows, labels, data, main) {
  margins <- get_line_height(c(0.3, 1, 1.2, 0.3)) + c(0, measure_text_width(names(rows), 0.9), 0, 0)
  region <- open_canvas(margins, main)
  set_window(c(0, region[1]), c(region[2], 0))
  shape <- c(length(labels), length(rows))
  stride <- region / shape
  caption_height <- if (is.null(rows$unmix$notes)) 0.08 * stride[2] else
    min(get_line_height(1.1), stride[2] / 4)
  tile_size <- c(0.94 * stride[1], stride[2] - caption_height)
  image_size <- data$layout$image_size
  draw_tile <- function(values, corner, colour) draw_image(values, data, corner, tile_size)
  if (is.null(image_size)) {
    draw_tile <- create_trace_renderer(create_time_axis(data), tile_size)
  } else {
    tile_size <- rev(image_size) * min(tile_size / rev(image_size))
    stride <- c(max(1.06 * tile_size[1], min(stride[1], get_line_height(4))),
                tile_size[2] + caption_height)
  }
  origin <- (region - stride * shape) / 2
  middles <- origin[1] + (seq_along(labels) - 0.5) * stride[1]
  note_cex <- fit_text_size("r = 0.000", caption_height, 0.9 * stride[1], max_cex = 0.75)
  for (row_index in seq_along(rows)) {
    row <- rows[[row_index]]
    top <- origin[2] + (row_index - 1) * stride[2]
    for (index in which(row$is_matched)) {
      draw_tile(row$values[, index], c(middles[index] - tile_size[1] / 2, top), row$colour)
    }
    graphics::text(origin[1], top + tile_size[2] / 2, names(rows)[row_index], pos = 2, cex = 0.9,
                   xpd = NA)
    if (!is.null(row$notes)) {
      graphics::text(middles, top + tile_size[2] + 0.45 * caption_height, row$notes, col = "grey25",
                     cex = note_cex, xpd = NA)
    }
  }
  graphics::text(middles, origin[2] - get_line_height(0.6), labels, xpd = NA,
                 cex = fit_text_size(labels, width = 0.95 * stride[1]))
}

# A function that draws a trace in the tile of `tile_size` whose top left is `corner`.
create_trace_renderer <- function(axis, tile_size) {
  offsets <- tile_size[1] * normalize_values(axis$coordinates)
  function(values, corner, colour) {
    axis$coordinates <- corner[1] + offsets
    draw_trace(axis, values[axis$rows], corner[2] + tile_size[2] * c(0.97, 0.03), colour,
               width = tile_size[1])
  }
}
