# The limits of dr_wav, the decoder in the wav package, and of the RIFF size field.
max_wav_channel_count <- 256
max_wav_rate <- 384000
max_wav_bytes <- 2^32 - 1

# The limit of FFmpeg's resampler, which av always uses.
max_av_channel_count <- 64

# A decoder returns an environment with `samples` and `rate`, so that the samples can be released.
# Their allocation starts a garbage collection, which moves the active frames to an old generation.
# What those frames still reference on exit is then freed only by a full collection.
read_sounds <- function(files, options) {
  sounds <- Map(function(file, format) add_file_to_error("read", file, format$read_file(file)),
                files, get_file_formats(files), USE.NAMES = FALSE)
  on.exit(for (sound in sounds) sound$samples <- blocks <- NULL)
  rates <- vapply(sounds, `[[`, numeric(1), "rate")
  if (length(unique(rates)) > 1) {
    signal_file_error("file_mismatch", "The sample rates differ: %s. Resample to one rate first.",
                      files, sprintf("%.0f Hz", rates))
  }
  blocks <- lapply(sounds, `[[`, "samples")
  row_counts <- vapply(blocks, nrow, integer(1))
  row_count <- min(row_counts)
  if (any(row_counts > row_count)) {
    signal_message("truncated_signals",
                   "Truncated every sound to the %s of the shortest, '%s'. The longest has %s.",
                   format_count(row_count, "sample"), files[which.min(row_counts)],
                   format_count(max(row_counts), "sample"), fields = list(row_count = row_count))
    blocks <- lapply(blocks, function(block) block[seq_len(row_count), , drop = FALSE])
  }
  bind_file_columns(blocks, files, new_sound_metadata(rates[1]))
}

# What dr_wav does not decode, such as GSM or a rate above 384 kHz, is left to av.
read_wav_file <- function(file) {
  check_package_installed("wav", "Reading WAV files")
  sound <- new.env(parent = emptyenv())
  is_decoded <- tryCatch({
    sound$samples <- wav::read_wav(enc2native(file))
    TRUE
  }, error = function(condition) FALSE)
  if (!is_decoded) return(read_unsupported_wav_file(file))
  if (length(sound$samples) == 0) signal_error("empty_file", "it contains no samples.")
  sound$rate <- as.numeric(attr(sound$samples, "sample_rate"))
  cpp_deinterleave_frames(sound$samples, get_runtime_settings())
  attributes(sound$samples) <- list(dim = rev(dim(sound$samples)))
  sound
}

read_unsupported_wav_file <- function(file) {
  tryCatch(read_compressed_sound(file), error = function(condition) {
    signal_error("file_read", paste(
      "it is corrupt, or is not a PCM, floating-point, A-law, mu-law or ADPCM WAV file of at most",
      "%d channels and %d Hz. av, which reads other WAV files, failed too: %s"
    ), max_wav_channel_count, max_wav_rate, conditionMessage(condition))
  })
}

read_compressed_sound <- function(file) {
  check_package_installed("av", "Reading compressed sound")
  stream <- av::av_media_info(file)$audio
  if (NROW(stream) == 0) signal_error("empty_file", "it contains no audio stream.")
  # av decodes big-endian WAV as little-endian, and 24 valid bits in 32 as floating point.
  if (identical(readBin(file, "raw", 4), charToRaw("RIFX")) || stream$codec[1] == "pcm_f24le") {
    signal_error("unsupported_format", "av misreads its sample format. Save it as plain PCM WAV.")
  }
  channel_count <- stream$channels[1]
  check_channel_layout(channel_count, stream$layout[1])
  # av::read_audio_bin() clips at full scale, and overflows its buffer above 2^28 samples.
  float_path <- tempfile()
  on.exit(unlink(float_path))
  av::av_audio_convert(file, float_path, verbose = FALSE,
                       format = if (.Platform$endian == "little") "f32le" else "f32be")
  frame_count <- file.size(float_path) %/% (4 * channel_count)
  if (frame_count == 0) signal_error("empty_file", "it contains no samples.")
  samples <- cpp_read_float_frames(enc2native(float_path), frame_count, channel_count,
                                   get_runtime_settings())
  list2env(list(samples = samples, rate = as.numeric(stream$sample_rate[1])), parent = emptyenv())
}

check_channel_layout <- function(channel_count, layout) {
  # av remixes any other speaker layout into one of these, whatever its `channels` argument is.
  preserved <- "^([0-9]+ channels|mono|stereo|2[.]1|4[.]0|5[.][01]([(]side[)])?|[67][.]1)$"
  if (channel_count > max_av_channel_count) {
    signal_error("size_limit", "it has %d channels, and av reads at most %d. Save it as WAV.",
                 channel_count, max_av_channel_count, fields = list(channel_count = channel_count))
  }
  if (channel_count > 1 && !grepl(preserved, layout)) {
    signal_error("unsupported_format", "av would remix its speaker layout, %s. Save it as WAV.",
                 layout)
  }
}

# Leaves headroom for the overshoot between samples.
rescaled_sound_peak <- 0.99

# Each component gets its level in the channel where it is loudest. One gain prevents clipping.
set_sound_levels <- function(x, mixing, options) {
  if (!is.null(mixing)) x <- x * rep(apply(abs(mixing), 1, max), each = nrow(x))
  peak <- max(-min(x), max(x))
  if (!isTRUE(peak > 1)) return(x)
  if (!options$rescale) {
    signal_error("value_range", "The sound peaks at %.3g and would clip. Set `rescale = TRUE`.",
                 peak, fields = list(peak = peak))
  }
  x * (rescaled_sound_peak / peak)
}

# Below this peak, 16-bit integers have under 10 significant bits, so floats are written instead.
min_integer_sound_peak <- 0.01

write_wav_file <- function(x, path, options) {
  check_package_installed("wav", "Writing WAV files")
  rate <- get_signal_metadata(x)$rate
  peak <- max(-min(x), max(x))
  bit_depth <- if (peak < min_integer_sound_peak) 32 else 16
  data_bytes <- length(x) * bit_depth / 8
  check_wav_limits(ncol(x), rate, data_bytes)
  frames <- t(x)
  if (bit_depth == 16) {
    # Truncating a positive number after adding 0.5 is several times faster than round().
    frames <- as.integer(frames * 32768 + 32768.5) - 32768L
    if (peak > 32767 / 32768) frames[frames > 32767L] <- 32767L
    dim(frames) <- rev(dim(x))
  }
  # write_wav() checks neither that it can open the file nor that it wrote all samples.
  if (file.create(path)) {
    wav::write_wav(frames, enc2native(path), rate, bit_depth, normalize = FALSE)
  }
  if (!isTRUE(file.size(path) > data_bytes)) signal_error("file_write", "the write was incomplete.")
}

check_wav_limits <- function(channel_count, rate, data_bytes) {
  header_bytes <- 44
  if (channel_count > max_wav_channel_count || header_bytes + data_bytes > max_wav_bytes) {
    signal_error("size_limit", paste(
      "it would have %d channels and %.3g GiB, but a WAV file has at most %d channels and 4 GiB.",
      "Write to a directory, which gets one file for each signal."
    ), channel_count, data_bytes / 2^30, max_wav_channel_count,
    fields = list(channel_count = channel_count))
  }
  # Only av reads a higher rate back.
  if (rate > max_wav_rate && channel_count > max_av_channel_count) {
    signal_error("size_limit", "it would have %d channels, but above %d Hz the limit is %d.",
                 channel_count, max_wav_rate, max_av_channel_count, fields = list(rate = rate))
  }
}
