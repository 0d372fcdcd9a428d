skip_without_sound()

# `data` holds the encoded frames. With `mask`, the header is WAVE_FORMAT_EXTENSIBLE.
create_wav_file <- function(data, channel_count, sample_bytes, tag = 1, endian = "little",
                            mask = NULL, valid_bits = 8 * sample_bytes, rate = 8000,
                            env = parent.frame()) {
  encode <- function(values, size) encode_integers(values, size, endian)
  encode_chunk <- function(name, bytes) c(charToRaw(name), encode(length(bytes), 4), bytes)
  frame_bytes <- channel_count * sample_bytes
  format <- c(encode(c(if (is.null(mask)) tag else 0xfffe, channel_count), 2),
              encode(rate * c(1, frame_bytes), 4), encode(c(frame_bytes, 8 * sample_bytes), 2))
  if (!is.null(mask)) {
    format <- c(format, encode(c(22, valid_bits), 2), encode(c(mask, tag), 4),
                as.raw(c(0, 0, 0x10, 0, 0x80, 0, 0, 0xaa, 0, 0x38, 0x9b, 0x71)))
  }
  chunks <- c(charToRaw("WAVE"), encode_chunk("fmt ", format), encode_chunk("data", data))
  file <- withr::local_tempfile(fileext = ".wav", .local_envir = env)
  writeBin(encode_chunk(if (endian == "little") "RIFF" else "RIFX", chunks), file)
  file
}

test_that("integer WAV files give their samples in every layout", {
  withr::local_seed(1)
  cases <- list(
    list(channel_count = 65, sample_bytes = 2), list(channel_count = 256, sample_bytes = 3),
    list(channel_count = 3, sample_bytes = 3, endian = "big"),
    list(channel_count = 2, sample_bytes = 2, endian = "big"),
    list(channel_count = 2, sample_bytes = 4, mask = 3, valid_bits = 24),
    list(channel_count = 4, sample_bytes = 2, mask = 0x33)
  )
  for (case in cases) {
    full_scale <- 2^(8 * min(case$sample_bytes, 3) - 1)
    expected <- matrix(floor(runif(300 * case$channel_count, -1, 1) * full_scale), 300) / full_scale
    data <- encode_integers(t(expected) * 2^(8 * case$sample_bytes - 1), case$sample_bytes,
                            c(case$endian, "little")[1])
    file <- do.call(create_wav_file, c(list(data, env = environment()), case))
    expect_identical(strip_attributes(read_signals(file)), expected)
  }
})

test_that("deinterleaving in place equals t() at any shape", {
  withr::local_seed(1)
  sizes <- c(1, 512, 65536, sample(2e5, 12))
  for (size in sizes) {
    channel_count <- sample(c(1:5, 64, 255), 1)
    sample_count <- ceiling(size / channel_count) * channel_count
    frames <- matrix(sample(2^23, sample_count) / 2^23, channel_count)
    expected <- as.vector(t(frames))
    cpp_deinterleave_frames(frames, get_runtime_settings())
    expect_true(identical(as.vector(frames), expected))
  }
})

test_that("floating-point WAV files are not clipped", {
  expected <- c(0, 1, -1, 1.5, -2, 0.25)
  file <- create_wav_file(writeBin(expected, raw(), 4, "little"), 1, 4, tag = 3)
  expect_identical(expect_silent(read_signals(file))[, 1], expected)
})

test_that("an unreadable WAV file is an error that states the limits", {
  expect_error(read_signals(create_wav_file(raw(514), 257, 2)), "256 channels",
               class = "radical_error_file_read")
  expect_error(read_signals(create_wav_file(raw(), 1, 2)), class = "radical_error_empty_file")
})

test_that("a WAV file that dr_wav does not decode is read by av, unless av would misread it", {
  skip_if_not_installed("av")
  withr::local_seed(1)
  for (channel_count in c(1:4, 6, 64)) {
    x <- as_signals(matrix(sample(-32768:32767, 50 * channel_count) / 32768, 50), 768000)
    file <- write_signals(x, withr::local_tempfile(fileext = ".wav"))
    expect_identical(unname(read_signals(file)), x)
  }
  cases <- list(list(channel_count = 65, sample_bytes = 2),
                list(channel_count = 2, sample_bytes = 2, endian = "big"),
                list(channel_count = 2, sample_bytes = 4, mask = 3, valid_bits = 24),
                list(channel_count = 4, sample_bytes = 2, mask = 0x33))
  for (case in cases) {
    file <- do.call(create_wav_file, c(list(raw(2080), rate = 768000, env = environment()), case))
    expect_error(read_signals(file), "384000 Hz", class = "radical_error_file_read")
  }
})

test_that("sounds are truncated to the shortest and must share a rate", {
  files <- file.path(create_temporary_directory(), c("long.wav", "short.WAV", "fast.wav"))
  write_signals(generate_tones(300), files[1])
  write_signals(generate_tones(200)[, 1, drop = FALSE], files[2])
  write_signals(generate_tones(200, rate = 9000), files[3])
  expect_message(x <- read_signals(files[1:2]), "200 samples.*short.WAV",
                 class = "radical_message_truncated_signals")
  expect_identical(colnames(x), c("long_1", "long_2", "short"))
  expect_equal(strip_attributes(x), strip_attributes(generate_tones(200))[, c(1, 2, 1)],
               tolerance = 1e-4)
  expect_error(read_signals(files[c(1, 3)]), "long.wav' \\(8000 Hz\\).*fast.wav' \\(9000 Hz\\)",
               class = "radical_error_file_mismatch")
})

test_that("compressed sound gives its samples, also above full scale", {
  skip_if_not_installed("av")
  files <- file.path(create_temporary_directory(), c("a.wav", "a.flac", "a.m4a"))
  square <- as_signals(0.99 * sign(sin(seq_len(20000) %o% c(1 / 7, 1 / 11))), rate = 44100)
  write_signals(square, files[1])
  for (file in files[2:3]) av::av_audio_convert(files[1], file, verbose = FALSE)
  expect_identical(unname(read_signals(files[2])), unname(read_signals(files[1])))
  lossy <- read_signals(files[3])
  expect_gt(mean(abs(lossy) > 1), 0.01)
  expect_gt(min(diag(cor(lossy[seq_len(20000), ], square))), 0.9)
})

test_that("files that av would remix or cannot decode are rejected", {
  skip_if_not_installed("av")
  # av detects the format from the content.
  read_with_av <- function(file) {
    copy <- withr::local_tempfile(fileext = ".flac")
    file.copy(file, copy)
    read_signals(copy)
  }
  expect_error(read_with_av(create_wav_file(raw(800), 4, 2, mask = 0x33)), "layout, quad",
               class = "radical_error_unsupported_format")
  expect_error(read_with_av(create_wav_file(raw(1300), 65, 2)), "at most 64",
               class = "radical_error_size_limit")
})

test_that("written sound keeps its samples, rate and channels", {
  withr::local_seed(1)
  directory <- create_temporary_directory()
  for (channel_count in c(1:4, 19, 256)) {
    integers <- c(-32768, 32767, sample(-32768:32767, 101 * channel_count - 2))
    x <- as_signals(matrix(integers / 32768, 101), sample(c(1234, 44100, 96000), 1), type = "sound")
    file <- write_signals(x, file.path(directory, paste0(channel_count, ".wav")))
    expect_identical(unname(read_signals(file)), x)
  }
  file <- file.path(directory, "invalid.wav")
  for (x in list(as_signals(matrix(0, 2, 257), 8000), as_signals(matrix(0, 2, 65), 5e5))) {
    expect_error(write_signals(x, file), class = "radical_error_size_limit")
  }
  expect_error(write_signals(as_signals(c(0, NA), 8000), file), class = "radical_error_non_finite")
})

test_that("sound keeps its level, and one gain prevents clipping", {
  round_trip <- function(x, ...) {
    unname(read_signals(write_signals(x, create_temporary_directory(), ...)))
  }
  tones <- unname(generate_tones())
  expect_equal(round_trip(0.018 * tones), 0.018 * tones, tolerance = 1e-6)
  expect_equal(round_trip(1e-7 * tones) * 1e7, tones, tolerance = 1e-6)
  unequal <- tones * rep(c(50, 5), each = nrow(tones))
  expect_equal(round_trip(unequal), 0.99 * unequal / max(abs(unequal)), tolerance = 1e-4)
  expect_error(round_trip(unequal, rescale = FALSE), class = "radical_error_value_range")
})

test_that("components are written at their level in the mixture", {
  withr::local_seed(1)
  sources <- as_signals(cbind(generate_tones(), runif(2000, -1, 1) / 100), rate = 8000)
  mixing <- rbind(c(1, 0.5, 0.2), c(0.3, 0.6, 0.1), c(0.2, 0.1, 1))
  fit <- unmix_fastica(mix_signals(sources, mixing), prefilter = "none")
  written <- read_signals(write_signals(fit, create_temporary_directory()))
  ratios <- apply(written, 2, sd) / (apply(sources, 2, sd) * c(1, 0.6, 1))
  expect_lt(max(abs(ratios - 1)), 0.05)
})
