# Grey and colour images. These functions draw in a window whose units are inches, with y downward.

# The resolution of print, in pixels per inch.
max_image_resolution <- 300

draw_images <- function(data, style) {
  signs <- if (style$both_signs) c(1, -1) else 1
  count <- ncol(data$values)
  region <- open_canvas(get_line_height(c(0.3, 0.3, 0, 0.3)), style$main)
  grid <- arrange_images(count, length(signs), data$layout$image_size, region)
  set_window(c(0, region[1]), c(region[2], 0))
  labels <- outer(truncate_labels(colnames(data$values)), c("", " negated")[seq_along(signs)],
                  paste0)
  cex <- fit_text_size(labels, grid$caption_height, grid$tile_size[1])
  for (index in seq_len(count)) {
    for (sign_index in seq_along(signs)) {
      cell <- c((index - 1) %% grid$column_count * length(signs) + sign_index - 1,
                (index - 1) %/% grid$column_count)
      corner <- grid$origin + cell * grid$stride + c(0, grid$caption_height)
      draw_image(signs[sign_index] * data$values[, index], data, corner, grid$tile_size)
      graphics::text(corner[1] + grid$tile_size[1] / 2, corner[2] - 0.45 * grid$caption_height,
                     labels[index, sign_index], cex = cex, xpd = NA)
    }
  }
}

# The grid of `group_count` groups of `group_size` images that shows them largest in `region`.
arrange_images <- function(group_count, group_size, image_size, region) {
  spacing <- c(1.05, 1.03)
  column_counts <- seq_len(group_count)
  row_counts <- ceiling(group_count / column_counts)
  caption_heights <- pmin(get_line_height(1.2), 0.22 * region[2] / row_counts)
  aspect_ratio <- image_size[2] / image_size[1]
  widths <- pmin(region[1] / (spacing[1] * column_counts * group_size),
                 (region[2] / row_counts - caption_heights) / spacing[2] * aspect_ratio)
  best <- which.max(widths)
  tile_size <- widths[best] * c(1, 1 / aspect_ratio)
  stride <- tile_size * spacing + c(0, caption_heights[best])
  extent <- stride * c(best * group_size, row_counts[best]) - c(stride[1] - tile_size[1], 0)
  list(column_count = best, tile_size = tile_size, stride = stride,
       caption_height = caption_heights[best], origin = (region - extent) / 2)
}

# Draws `pixels`, one or three planes of the image size in `data`, from the top left `corner`. All
# planes share one scale, which keeps the hues.
draw_image <- function(pixels, data, corner, tile_size) {
  size <- data$layout$image_size
  factor <- floor(size[2] / (max_image_resolution * tile_size[1]))
  limits <- compute_limits(pixels, data$is_included)
  dim(pixels) <- c(size, length(pixels) / prod(size))
  planes <- lapply(seq_len(dim(pixels)[3]), function(plane) {
    levels <- `dim<-`(pixels[, , plane], size)
    round(255 * normalize_values(t(downsample_image(levels, factor)), limits))
  })
  planes <- rep_len(planes, 3)
  # A native raster packs red, green, blue and alpha into an integer, row by row, and needs no
  # colour strings. Missing pixels are transparent.
  packed <- planes[[1]] + 2^8 * planes[[2]] + 2^16 * planes[[3]] - 2^24
  raster <- structure(as.integer(replace(packed, is.na(packed), 0)), dim = rev(dim(packed)),
                      class = "nativeRaster", channels = 4L)
  far_corner <- corner + tile_size
  graphics::rasterImage(raster, corner[1], far_corner[2], far_corner[1], corner[2],
                        interpolate = nrow(packed) > 72 * tile_size[1])
  graphics::rect(corner[1], far_corner[2], far_corner[1], corner[2], border = frame_colour,
                 lwd = 0.5, xpd = NA)
}

# Averages blocks of `factor` x `factor` pixels.
downsample_image <- function(levels, factor) {
  if (factor < 2) return(levels)
  downsample_rows <- function(values) {
    blocks <- (seq_len(nrow(values)) - 1) %/% factor + 1
    rowsum(values, blocks) / tabulate(blocks)
  }
  t(downsample_rows(t(downsample_rows(levels))))
}
