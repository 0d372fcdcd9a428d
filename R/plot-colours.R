# Colour scales and their keys.

# Odd, so that zero has a colour of its own.
palette_size <- 201

get_diverging_palette <- function() {
  anchors <- c("#08356B", "#2F79B5", "#A3CDE3", "#FAFAFA", "#F6B293", "#C8433C", "#6D0220")
  grDevices::colorRampPalette(anchors, space = "Lab")(palette_size)
}

# Colours for `fractions` from 0 to 1.
map_to_palette <- function(fractions, palette, missing_colour = "grey70") {
  colours <- palette[round((length(palette) - 1) * fractions) + 1]
  replace(colours, is.na(colours), missing_colour)
}

# More whole numbers than this are a measurement rather than group codes.
max_group_code_count <- 8

# Interprets `col` for `row_count` points. Returns `colours`, one per row, and for groups a named
# `legend` of colours, or for numbers the `palette` and its `limits`.
create_point_scale <- function(col, row_count, is_included) {
  if (is.null(col)) col <- primary_colour
  if (length(col) == 1) return(list(colours = rep(col, row_count)))
  if (is_colour_vector(col)) {
    return(list(colours = if (length(col) == row_count) col else rep(col[1], row_count)))
  }
  if (length(col) != row_count) {
    signal_error("size_mismatch",
                 "`col` must be one colour, or one value for each of the %d rows, but has %d.",
                 row_count, length(col), fields = list(expected = row_count, actual = length(col)))
  }
  distinct <- unique(col[!is.na(col)])
  if (is.numeric(col) && (length(distinct) > max_group_code_count || any(distinct %% 1 != 0))) {
    limits <- compute_limits(col, is_included)
    palette <- grDevices::hcl.colors(palette_size, "viridis")
    return(list(colours = map_to_palette(normalize_values(col, limits), palette),
                palette = palette, limits = limits))
  }
  groups <- factor(col)
  legend <- stats::setNames(grDevices::hcl.colors(nlevels(groups), "Dark 3"), levels(groups))
  list(colours = replace(unname(legend)[groups], is.na(groups), "grey70"), legend = legend)
}

# col2rgb() also accepts digits, as palette indices, but here they are group labels.
is_colour_vector <- function(col) {
  is.character(col) && all(is.na(col) | startsWith(col, "#") |
                             gsub(" ", "", tolower(col)) %in% c(grDevices::colors(), "transparent"))
}

# The right margin that draw_point_key() needs.
measure_point_key <- function(scale) {
  if (!is.null(scale$legend)) {
    measure_text_width(truncate_labels(names(scale$legend)), 0.85) + get_line_height(2)
  } else {
    get_line_height(if (is.null(scale$palette)) 0.5 else 4.5)
  }
}

# Draws the key of `scale` to the right of `box`.
draw_point_key <- function(scale, box) {
  if (!is.null(scale$palette)) {
    ticks <- pretty(scale$limits)
    ticks <- ticks[ticks >= scale$limits[1] & ticks <= scale$limits[2]]
    draw_colour_bar(box, scale$palette, normalize_values(ticks, scale$limits),
                    format(ticks, trim = TRUE))
  } else if (!is.null(scale$legend)) {
    open_panel(box, box[1:2], box[3:4])
    labels <- truncate_labels(names(scale$legend))
    cex <- fit_text_size(labels, 0.8 * (box[4] - box[3]) / length(labels), max_cex = 0.85)
    graphics::legend(box[2], box[4], labels, col = scale$legend, pch = 16, cex = cex, bty = "n",
                     xpd = NA)
  }
}

# Draws a vertical colour bar to the right of `box`, with `labels` at the `fractions` of its height.
draw_colour_bar <- function(box, palette, fractions, labels, title = NULL) {
  open_panel(box, box[1:2], box[3:4])
  x <- box[2] + get_line_height(c(0.8, 1.5, 3.2))
  height <- min(2.5, 0.9 * (box[4] - box[3]))
  y <- mean(box[3:4]) + c(-0.5, 0.5) * height
  graphics::rasterImage(matrix(rev(palette)), x[1], y[1], x[2], y[2], xpd = NA)
  graphics::rect(x[1], y[1], x[2], y[2], border = frame_colour, lwd = 0.5, xpd = NA)
  graphics::text(x[2], y[1] + fractions * height, labels, pos = 4, offset = 0.3, cex = 0.8,
                 xpd = NA)
  if (!is.null(title)) graphics::text(x[3], mean(y), title, srt = 90, cex = 0.9, xpd = NA)
}

draw_diverging_bar <- function(box, title) {
  draw_colour_bar(box, get_diverging_palette(), c(0, 0.5, 1), c("-1", "0", "1"), title)
}
