# Checks that WAV and FLAC files with over 2^28 samples give their samples. Needs wav, av, 2 GB of
# disk space and 4 GB of memory.
library(radical)

# A prime period, so that a block at the wrong offset has other values.
period <- 65521
frame_count <- period * ceiling((2^27 + 1) / period)
set.seed(1)
block <- matrix(sample(-32768:32767, 2 * period, replace = TRUE), period)

write_long_wav <- function(path) {
  connection <- file(path, "wb")
  on.exit(close(connection))
  write_integers <- function(values, size) {
    writeBin(as.integer(values), connection, size = size, endian = "little")
  }
  write_text <- function(text) writeBin(charToRaw(text), connection)
  write_text("RIFF")
  write_integers(36 + 4 * frame_count, 4)
  write_text("WAVEfmt ")
  write_integers(16, 4)
  write_integers(c(1, 2), 2)
  write_integers(c(44100, 4 * 44100), 4)
  write_integers(c(4, 16), 2)
  write_text("data")
  write_integers(4 * frame_count, 4)
  bytes <- writeBin(as.vector(t(block)), raw(), size = 2, endian = "little")
  for (index in seq_len(frame_count / period)) writeBin(bytes, connection)
}

check_samples <- function(path) {
  x <- read_signals(path)
  stopifnot(identical(dim(x), as.integer(c(frame_count, 2))))
  expected <- as.vector(block) / 32768
  for (offset in seq(0, frame_count - 1, by = period)) {
    stopifnot(identical(as.vector(.subset(x, offset + seq_len(period), 1:2)), expected))
  }
}

paths <- tempfile(fileext = c(".wav", ".flac"))
write_long_wav(paths[1])
check_samples(paths[1])
invisible(gc())
invisible(av::av_audio_convert(paths[1], paths[2], verbose = FALSE))
check_samples(paths[2])
unlink(paths)
cat("Both files give their", 2 * frame_count, "samples.\n")
