skip_if_not_installed("magick")

test_that("colour becomes grey, transparency white, and 16 bits are kept", {
  file <- withr::local_tempfile(fileext = ".PNG")
  colours <- matrix(c("black", "white", "red", "green", "blue", "transparent"), 2)
  magick::image_write(magick::image_read(colours), file, format = "png")
  x <- read_signals(file)
  expect_identical(get_signal_metadata(x)$size, 2:3)
  expect_equal(x[, 1], c(0, 1, 0.2126, 0.7152, 0.0722, 1), tolerance = 1e-3)
  expect_identical(read_signals(file, colour = TRUE)[, 1],
                   c(0, 1, 1, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1))
  image <- magick::image_read(charToRaw("P2 3 1 65535 1 258 65534\n"))
  magick::image_write(image, file, format = "png", depth = 16)
  expect_equal(read_signals(file)[, 1] * 65535, c(1, 258, 65534))
  expect_equal(read_signals(file, colour = TRUE)[, 1] * 65535, rep(c(1, 258, 65534), 3))
})

test_that("a PNG with a gAMA chunk of 1 gives its stored levels", {
  file <- test_path("fixtures", "linear-gamma.png")
  expect_equal(read_signals(file)[, 1] * 65535, c(16385, 40000))
  expect_equal(read_signals(file, colour = TRUE)[, 1] * 65535, rep(c(16385, 40000), 3))
})

test_that("images must be complete and share a size", {
  files <- file.path(create_temporary_directory(), c("wide.png", "tall.jpg"))
  write_signals(generate_images(c(40, 56))[, 1, drop = FALSE], files[1])
  write_signals(generate_images(c(280, 200))[, 2, drop = FALSE], files[2])
  expect_error(read_signals(files), "wide.png' \\(40 high.*tall.jpg' \\(280 high",
               class = "radical_error_file_mismatch")
  for (file in files) writeBin(readBin(file, "raw", file.size(file) * 0.6), file)
  expect_error(read_signals(files[1]), "wide.png", class = "radical_error_file_read")
  expect_error(read_signals(files[2]), "tall.jpg", class = "radical_error_truncated_file")
})

test_that("extra bytes, thumbnails and trailers do not affect the check of a JPEG", {
  file <- withr::local_tempfile(fileext = ".jpg")
  expected <- read_signals(write_signals(generate_images(c(280, 200))[, 2, drop = FALSE], file))
  bytes <- readBin(file, "raw", file.size(file))
  read_bytes <- function(bytes) {
    writeBin(bytes, file)
    read_signals(file)
  }
  scan_index <- grepRaw(as.raw(c(0xff, 0xda)), bytes, fixed = TRUE)
  expect_identical(read_bytes(append(bytes, as.raw(1:3), scan_index - 1)), expected)
  expect_identical(read_bytes(c(bytes, as.raw(c(0xff, 0xda, 1)))), expected)
  thumbnail <- c(as.raw(c(0xff, 0xef)), encode_integers(length(bytes) + 2, 2, "big"), bytes)
  expect_identical(read_bytes(append(bytes, thumbnail, 2)), expected)
  expect_error(read_bytes(append(utils::head(bytes, -200), thumbnail, 2)),
               class = "radical_error_truncated_file")
})

test_that("written images use the full range of levels and keep their size", {
  for (extension in c("png", "BMP", "jpg")) {
    files <- file.path(create_temporary_directory(), paste0(c("bars.", "ramp."), extension))
    actual <- read_signals(write_signals(3 * generate_images() - 7, files))
    expect_identical(get_signal_metadata(actual), get_signal_metadata(generate_images()))
    expect_lt(max(abs(actual - generate_images())), if (extension == "jpg") 0.03 else 0.51 / 255)
  }
  directory <- create_temporary_directory()
  write_unscaled <- function(x) write_signals(x, directory, overwrite = TRUE, rescale = FALSE)
  files <- write_unscaled(generate_images() / 5)
  expect_equal(max(read_signals(files)), 0.2)
  expect_error(write_unscaled(2 * generate_images()), class = "radical_error_value_range")
})

test_that("colour images are mixed, separated and written in colour", {
  withr::local_seed(1)
  levels <- matrix(sample(0:255, 7200, replace = TRUE), ncol = 2)
  sources <- as_signals(levels / 255, size = c(30, 40))
  for (extension in c("png", "bmp")) {
    files <- file.path(create_temporary_directory(), paste0(1:2, ".", extension))
    expect_equal(unname(read_signals(write_signals(sources, files), colour = TRUE)), sources)
  }
  files <- write_signals(mix_signals(sources), create_temporary_directory(), rescale = FALSE)
  fit <- unmix(read_signals(files, colour = TRUE))
  separated <- read_signals(write_signals(fit, create_temporary_directory()), colour = TRUE)
  expect_identical(get_signal_metadata(separated), get_signal_metadata(sources))
  expect_gt(min(apply(cor(sources, separated), 1, max)), 0.99)
})

test_that("any signal name stays inside the output directory and is read back", {
  names <- c("=SUM(A1)", "-1", "a/b", "..", "50%", "%41", "x[0]", "png:y", "@list", "AUX",
             "a \"b\", c", " pad ", "NA", "back\\slash", if (l10n_info()[["UTF-8"]]) "\u00b5V")
  x <- as_signals(matrix(0:1, 4, length(names), dimnames = list(NULL, names)), size = c(2, 2))
  directory <- create_temporary_directory()
  files <- write_signals(x, directory)
  expect_setequal(list.files(directory, full.names = TRUE), files)
  expect_identical(read_signals(files), x)
})
