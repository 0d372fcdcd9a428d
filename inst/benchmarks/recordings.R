# Real recordings, from the directory given by --recordings. README.md lists the files. A mixture
# also has `rate` or `size`, for as_signals().

get_recording_path <- function(...) file.path(settings$recordings, ...)

three_channel_mixing <- matrix(c(0.6, 0.3, 0.1, 0.25, 0.5, 0.25, 0.2, 0.2, 0.6), 3)

load_sound_mixture <- function(directory, row_count, mixing) {
  if (settings$is_quick) row_count <- row_count %/% 10
  sources <- vapply(list.files(get_recording_path(directory), full.names = TRUE), function(path) {
    as.matrix(read_signals(path))[seq_len(row_count), 1]
  }, numeric(row_count))
  c(create_mixture(sources, mixing), list(rate = 16000))
}

load_speech <- function() load_sound_mixture("speech", 56000, three_channel_mixing)

load_music <- function() load_sound_mixture("music", 96000, toeplitz(c(0.5, 0.3, 0.15, 0.1)))

# The top left corners of three photographs, as Rec. 601 luma, mixed and rounded to 8 bits.
load_photographs <- function() {
  size <- if (settings$is_quick) c(64, 80) else c(300, 450)
  sources <- vapply(c("camera", "astronaut", "coffee"), function(name) {
    pixels <- suppressWarnings(png::readPNG(get_recording_path("images", paste0(name, ".png"))))
    planes <- matrix(pixels, nrow(pixels) * ncol(pixels))
    luma <- if (ncol(planes) < 3) planes[, 1] else planes[, 1:3] %*% c(0.299, 0.587, 0.114)
    c(matrix(luma, nrow(pixels))[seq_len(size[1]), seq_len(size[2])])
  }, numeric(prod(size)))
  c(quantize_to_8_bits(create_mixture(sources, three_channel_mixing)), list(size = size))
}

compress_as_jpeg <- function(mixture) {
  for (j in seq_len(ncol(mixture$x))) {
    bytes <- jpeg::writeJPEG(array(mixture$x[, j] / 255, mixture$size), quality = 0.75)
    mixture$x[, j] <- 255 * jpeg::readJPEG(bytes)
  }
  mixture
}

convert_to_signals <- function(mixture) as_signals(mixture$x, mixture$rate, mixture$size)

read_csv_recording <- function(...) as.matrix(utils::read.csv(get_recording_path(...)))

read_eeglab_sample <- function() {
  path <- get_recording_path("eeg", "eeglab_32ch_128Hz_238s.fdt")
  locations <- utils::read.table(get_recording_path("eeg", "eeglab_32ch.locs"),
                                 col.names = c("index", "degrees", "radius", "name"))
  x <- t(matrix(readBin(path, numeric(), file.size(path) / 4, size = 4), nrow(locations)))
  colnames(x) <- locations$name
  # `radius` is the angle from the vertex over pi, and `degrees` runs clockwise from the nose.
  positions <- with(locations, cbind(
    sinpi(radius) * cbind(sinpi(degrees / 180), cospi(degrees / 180)), cospi(radius)
  ))
  rownames(positions) <- locations$name
  list(unfiltered = x, positions = positions[!grepl("^EOG", locations$name), ],
       blink_rows = c(525, 3191, 5483, 9364, 11786))
}

read_motor_imagery_sample <- function() {
  table <- utils::read.csv(get_recording_path("eeg", "eegmmidb_64ch_positions.csv"), row.names = 1)
  signals <- read_signals(get_recording_path("eeg", "eegmmidb_64ch_128Hz_124s.edf"))
  # The file ends in zeros.
  x <- as.matrix(signals)[1:15800, ]
  dimnames(x) <- list(NULL, rownames(table))
  # The center of the least-squares sphere through the electrodes.
  positions <- as.matrix(table[c("x", "y", "z")])
  center <- qr.solve(cbind(2 * positions, 1), rowSums(positions^2))[1:3]
  positions <- scale(positions, center, FALSE)
  blink_rows <- scan(get_recording_path("eeg", "eegmmidb_64ch_blink_rows.txt"), quiet = TRUE)
  list(unfiltered = x, positions = positions / sqrt(rowSums(positions^2)),
       blink_rows = blink_rows[blink_rows + 100 < nrow(x)])
}

# EEG at 128 Hz. `x` is `unfiltered` after a zero-phase Butterworth high-pass at 1 Hz. `positions`
# has a unit vector for each scalp channel, and blinks peak at `blink_rows` of `blink_channel`.
load_eeg <- function(channel_count) {
  recording <- if (channel_count == 32) read_eeglab_sample() else read_motor_imagery_sample()
  names <- colnames(recording$unfiltered)
  recording$blink_channel <- names[tolower(names) == "fpz"]
  if (settings$is_quick) {
    names <- union(recording$blink_channel, names[seq(3, channel_count, length.out = 6)])
    recording$unfiltered <- recording$unfiltered[, names]
    recording$positions <- recording$positions[rownames(recording$positions) %in% names, ]
  }
  filter <- signal::butter(2, 1 / (128 / 2), "high")
  centered <- scale(recording$unfiltered, scale = FALSE)
  recording$x <- apply(centered, 2, signal::filtfilt, filt = filter)
  recording
}

is_eeg_available <- function() is_available("real EEG", c("signal", "edfReader"), "recordings")
