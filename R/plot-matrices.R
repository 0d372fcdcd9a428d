# Heat maps.

# The labels of this many columns are legible on a default device.
default_mixing_column_count <- 64

draw_correlation <- function(data, style) {
  is_complete <- find_complete_rows(data)
  values <- if (all(is_complete)) data$values else data$values[is_complete, , drop = FALSE]
  # cor() warns of a constant signal, whose cells stay grey.
  draw_heat_map(suppressWarnings(stats::cor(values)), "Correlation", style$main)
}

draw_mixing <- function(data, style) {
  weights <- standardize_mixing(data)
  columns <- select_weight_columns(weights, data$fit, style$columns, default_mixing_column_count)
  if (is.null(style$columns) && length(columns) < ncol(weights)) {
    signal_message("partial_plot",
                   "Showing the %d of %d columns with the most weight. Set `columns` for others.",
                   length(columns), ncol(weights))
  }
  relative_weights <- weights / apply(abs(weights), 1, max)
  draw_heat_map(relative_weights[, columns, drop = FALSE], "Relative standardised weight",
                style$main)
}

# The mixing weights of the components `data$indices`, in standard deviations of each input column.
# A constant column has weights of 0.
standardize_mixing <- function(data) {
  variances <- compute_column_variances(data$fit)$total
  weights <- sweep(data$fit$mixing[data$indices, , drop = FALSE], 2,
                   ifelse(variances > 0, 1 / sqrt(variances), 0), "*")
  `colnames<-`(weights, get_signal_names(weights))
}

# For each input column, over the included rows: the variance `explained` by the components, and the
# `total` with that of the residual.
compute_column_variances <- function(fit) {
  rows <- get_included_rows(fit)
  sources <- as.matrix(extract_signals(fit))[rows, , drop = FALSE]
  # Components have unit variance on these rows, so their correlations are their covariances.
  covariance <- cpp_correlations(sources, sources, get_runtime_settings())
  explained <- colSums(apply_affine_transform(covariance, fit$mixing) * fit$mixing)
  unexplained <- compute_residual_variances(fit)
  list(explained = explained, total = explained + unexplained)
}

# Indices of the input columns to show: `columns` if given, all if there are at most `max_count`,
# and otherwise those with the largest `weights` in each component, grouped by component.
select_weight_columns <- function(weights, fit, columns, max_count) {
  if (!is.null(columns)) return(match_input_columns(columns, fit))
  if (ncol(weights) <= max_count) return(seq_len(ncol(weights)))
  # Row j ranks the columns for component j, so column-major order takes the components in turn.
  rankings <- t(apply(-abs(weights), 1, order))
  selected <- which(!duplicated(as.vector(rankings)))[seq_len(max_count)]
  rankings[selected[order(row(rankings)[selected])]]
}

# Draws a matrix of values from -1 to 1 with a colour bar, and with the numbers where they fit.
draw_heat_map <- function(cells, key_title, main) {
  row_labels <- truncate_labels(rownames(cells))
  column_labels <- truncate_labels(colnames(cells))
  shape <- rev(dim(cells))
  slot <- pmax(graphics::par("fin") - get_line_height(c(8, 5)), 0.3) / shape
  column_cex <- fit_text_size(column_labels, height = slot[1])
  row_cex <- fit_text_size(row_labels, height = slot[2])
  label_width <- measure_text_width(column_labels, column_cex)
  is_rotated <- label_width > 0.85 * min(slot)
  margins <- get_line_height(c(1, 1, 0, 4.5)) +
    c(if (is_rotated) label_width else get_line_height(0.8),
      measure_text_width(row_labels, row_cex), 0, 0)
  region <- open_canvas(margins, main)
  # Cells are square unless the map would then be a narrow strip.
  cell <- region / shape
  cell <- pmin(cell, if (max(cell) > 3 * min(cell)) max(3 * min(cell), get_line_height(3)) else
    min(cell))
  box <- get_plot_box() + c(1, -1) * rep(region - cell * shape, each = 2) / 2
  open_panel(box, c(0, shape[1]), c(shape[2], 0))
  x <- col(cells)
  y <- row(cells)
  graphics::rect(x - 1, y - 1, x, y, col = map_to_palette((cells + 1) / 2, get_diverging_palette()),
                 border = if (min(cell) > 0.08) "white" else NA, lwd = 0.5)
  graphics::rect(0, 0, shape[1], shape[2], border = frame_colour, lwd = 0.5, xpd = NA)
  number_cex <- fit_text_size("-0.00", cell[2], 0.8 * cell[1])
  if (number_cex >= 0.55) {
    graphics::text(x - 0.5, y - 0.5, sprintf("%.2f", round(cells, 2) + 0), cex = number_cex,
                   col = ifelse(!is.na(cells) & abs(cells) > 0.55, "white", "black"))
  }
  gap <- get_line_height(0.35) / cell
  graphics::text(-gap[1], seq_len(shape[2]) - 0.5, row_labels, adj = 1, cex = row_cex, xpd = NA)
  graphics::text(seq_len(shape[1]) - 0.5, shape[2] + gap[2], column_labels, cex = column_cex,
                 srt = if (is_rotated) 90 else 0, adj = if (is_rotated) c(1, 0.5) else c(0.5, 1),
                 xpd = NA)
  draw_diverging_bar(box, key_title)
}
