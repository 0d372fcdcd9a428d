read_images <- function(files, options) {
  check_package_installed("magick", "Reading images")
  plane_count <- if (options$colour) 3 else 1
  images <- lapply(files, function(file) {
    add_file_to_error("read", file, read_image_file(file, plane_count))
  })
  sizes <- vapply(images, function(image) describe_size(image$size), character(1))
  if (length(unique(sizes)) > 1) {
    signal_file_error("file_mismatch",
                      "The image sizes differ: %s. Crop or scale to one size first.", files, sizes)
  }
  bind_file_columns(lapply(images, `[[`, "pixels"), files,
                    new_image_metadata(images[[1]]$size, plane_count))
}

read_image_file <- function(file, plane_count) {
  # ImageMagick gets bytes, since it interprets patterns and commands in file names.
  bytes <- readBin(normalizePath(file), "raw", file.size(file))
  image <- magick::image_read(remove_png_gamma(bytes))
  if (length(image) == 0) signal_error("file_read", "it is truncated or corrupt.")
  if (length(image) > 1) {
    signal_error("unsupported_format", "it contains %d frames, not one.", length(image))
  }
  image <- magick::image_orient(image)
  info <- magick::image_info(image)
  if (info$format == "JPEG") check_jpeg_complete(bytes, image)
  if (info$matte) image <- magick::image_background(magick::image_repage(image), "white")
  # image_data() would keep only 8 bits.
  levels <- magick::image_write(image, format = if (plane_count == 1) "gray" else "rgb", depth = 16)
  list(size = c(info$height, info$width),
       pixels = cpp_decode_pixels(levels, info$height, info$width, plane_count,
                                  get_runtime_settings()))
}

# ImageMagick applies the sRGB curve to a PNG whose gAMA chunk is 1, making mixtures nonlinear.
remove_png_gamma <- function(bytes) {
  if (!identical(bytes[2:4], charToRaw("PNG"))) return(bytes)
  header_bytes <- c(grepRaw("IDAT", bytes, fixed = TRUE), 0)[1]
  chunk_prefix <- c(as.raw(c(0, 0, 0, 4)), charToRaw("gAMA"))
  start <- grepRaw(chunk_prefix, bytes[seq_len(header_bytes)], fixed = TRUE)
  # The prefix is followed by the value and a checksum, of 4 bytes each.
  if (length(start) == 0) bytes else bytes[-(start + 0:15)]
}

# ImageMagick fills the missing part of a JPEG with grey, and version 7 does not report it.
check_jpeg_complete <- function(bytes, image) {
  find_bytes <- function(pattern, offset) {
    c(grepRaw(as.raw(pattern), bytes, offset, fixed = TRUE), NA)[1]
  }
  # Skip the segments before the start-of-scan marker, since a thumbnail in one has its own markers.
  index <- find_bytes(0xff, 3)
  while (!is.na(index) && bytes[index + 1] != 0xda) {
    is_segment <- bytes[index + 1] != 0xff && bytes[index + 1] != 0
    segment_bytes <- if (is_segment) sum(as.integer(bytes[index + 2:3]) * c(256, 1)) + 2 else 1
    index <- find_bytes(0xff, index + segment_bytes)
  }
  if (is.na(index) || is.na(find_bytes(c(0xff, 0xd9), index))) {
    signal_error("truncated_file", "it is truncated: the JPEG end-of-image marker is missing.")
  }
  # Version 6 reports other damage here, in libjpeg's untranslated words. Extra bytes lose no pixel.
  tryCatch(magick::image_data(magick::image_crop(image, "1x1")), error = function(condition) {
    if (!grepl("extraneous bytes", conditionMessage(condition), fixed = TRUE)) stop(condition)
  })
}

write_image_file <- function(x, path, format, rescale) {
  check_package_installed("magick", "Writing images")
  metadata <- get_signal_metadata(x)
  levels <- as.vector(x)
  limits <- c(min(levels), max(levels))
  if (rescale && limits[1] < limits[2]) {
    levels <- (levels - limits[1]) / diff(limits)
  } else if (rescale) {
    levels[] <- min(max(limits[1], 0), 1)
  } else if (limits[1] <= -0.5 / 255 || limits[2] >= 1 + 0.5 / 255) {
    signal_error("value_range", "its values range from %.3g to %.3g, not within 0 to 1. %s",
                 limits[1], limits[2], "Set `rescale = TRUE`.", fields = list(range = limits))
  }
  bitmap <- aperm(array(as.raw(255 * levels + 0.5), c(metadata$size, get_plane_count(metadata))))
  # From quality 90 up, ImageMagick does not subsample the chroma of a JPEG.
  bytes <- magick::image_write(magick::image_read(bitmap), format = format, depth = 8,
                               quality = if (format == "JPEG") 95)
  writeBin(bytes, path)
}
