# A directory that is removed when the calling test ends.
create_temporary_directory <- function(env = parent.frame()) {
  directory <- withr::local_tempfile(.local_envir = env)
  dir.create(directory)
  directory
}

skip_without_sound <- function() testthat::skip_if_not_installed("wav")

strip_attributes <- function(x) unname(as.matrix(x))

generate_tones <- function(n = 2000, rate = 8000) {
  index <- seq_len(n)
  as_signals(cbind(sine = sin(index / 7) / 2, saw = index %% 61 / 61 - 0.5), rate = rate)
}

generate_images <- function(size = c(40, 56)) {
  y <- as.vector(row(matrix(0, size[1], size[2])))
  x <- as.vector(col(matrix(0, size[1], size[2])))
  as_signals(cbind(bars = (x %% 8 < 3) * 1, ramp = (y %% 10 / 9)^2), size = size)
}

# Two's complement integers of `size` bytes, independently of the package's encoders.
encode_integers <- function(values, size, endian = "little") {
  exponents <- if (endian == "little") seq_len(size) - 1 else size - seq_len(size)
  as.raw(outer(256^exponents, as.vector(values), function(unit, value) value %/% unit %% 256))
}
