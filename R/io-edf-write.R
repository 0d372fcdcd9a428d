# `variant` is "EDF", with 2 bytes per sample, or "BDF", with 3.
write_edf_file <- function(x, path, variant) {
  metadata <- get_signal_metadata(x)
  if (is.null(metadata$rate)) {
    signal_error("invalid_argument",
                 "the series has no sample rate. Set one with `as_signals(x, rate = )`.")
  }
  sample_bytes <- if (variant == "EDF") 2 else 3
  channels <- choose_edf_ranges(x, 2^(8 * sample_bytes - 1))
  records <- plan_edf_records(metadata, ncol(x) * sample_bytes)
  start <- split_edf_start_time(metadata)
  annotations <- metadata$annotations[c("onset", "duration", "text")]
  if (!is.null(annotations)) annotations$onset <- annotations$onset - metadata$time[1]
  annotations <- sort_annotations(rbind(annotations, records$padding))
  annotations$onset <- annotations$onset + start$fraction
  annotation_bytes <- encode_edf_annotations(annotations, records$onsets + start$fraction,
                                             sample_bytes)
  writeBin(encode_edf_header(variant, metadata, start, channels, records,
                             nrow(annotation_bytes) / sample_bytes), path)
  cpp_append_edf_records(enc2native(path), x, records$rows, compute_calibrations(channels),
                         sample_bytes, annotation_bytes, get_runtime_settings())
}

# The physical and digital range of each channel. In order of preference: those of the input file if
# they store the values exactly, a step of 1 for integers, and the finest step that spans them.
choose_edf_ranges <- function(x, digital_limit) {
  defaults <- list(unit = "", transducer = "", prefilter = "", passthrough = FALSE,
                   physical_min = -digital_limit, physical_max = digital_limit - 1,
                   digital_min = -digital_limit, digital_max = digital_limit - 1)
  channels <- c(list(name = colnames(x)), Map(get_channel_field, field = names(defaults),
                                              default = defaults, MoreArgs = list(x = x)))
  original <- compute_calibrations(channels)
  values <- cpp_summarize_channels(x, original, get_runtime_settings())
  limits <- (cbind(values$minimum, values$maximum) - original[, "offset"]) / original[, "gain"]
  is_exact <- values$is_on_grid &
    rowSums(round(limits) < channels$digital_min | round(limits) > channels$digital_max) == 0 &
    channels$digital_min >= -digital_limit & channels$digital_max < digital_limit
  for (j in which(!is_exact)) {
    minimum <- round_edf_number(values$minimum[j], floor)
    maximum <- round_edf_number(values$maximum[j], ceiling)
    if (maximum == minimum) maximum <- round_edf_number(minimum + max(1, abs(minimum)), ceiling)
    step_count <- 2 * digital_limit - 1
    is_integer <- values$is_integer[j] && minimum %% 1 == 0 && maximum - minimum >= 1
    if (is_integer) step_count <- min(round(maximum - minimum), step_count)
    if (channels$passthrough[j]) {
      check_trigger_step(channels$name[j], (maximum - minimum) / step_count, original[j, "gain"],
                         is_integer)
    }
    channels$physical_min[j] <- minimum
    channels$physical_max[j] <- maximum
    channels$digital_min[j] <- -digital_limit
    channels$digital_max[j] <- step_count - digital_limit
  }
  channels
}

check_trigger_step <- function(name, step, original_step, is_integer) {
  if (step > if (is_integer) 1 else abs(original_step)) {
    signal_error("value_range", paste(
      "the codes of the trigger channel '%s' need more bits than this format has. Write a .bdf",
      "file, or remove the column."
    ), name, fields = list(column = name))
  }
}

# The nearest number in the direction of `round_digits` that fits a header field of 8 characters.
round_edf_number <- function(value, round_digits) {
  if (value == 0) return(0)
  steps <- 10^(floor(log10(abs(value))) - 7:0)
  # Rounding to 6 decimals first keeps a representable value as it is.
  texts <- format_edf_number(round_digits(round(value / steps, 6)) * steps)
  as.numeric(texts[nchar(texts) <= 8][1])
}

format_edf_number <- function(values) {
  fixed <- sub("[.]?0*$", "", sprintf("%.7f", signif(values, 8) + 0))
  is_fixed <- nchar(fixed) <= 8 & abs(as.numeric(fixed) - values) <= 1e-12 * abs(values)
  ifelse(is_fixed, fixed, sub("[.]?0*E[+]?(-?)0?", "E\\1", sprintf("%.7E", values)))
}

# pyedflib cannot open EDF+D, so gaps are padded unless that would multiply the file size by this.
max_edf_padding_ratio <- 10

# Places the rows on a time axis of whole records. Returns the record `duration`, the `onsets` from
# the first row, the `rows` of each record in a matrix, and the `padding` annotations.
plan_edf_records <- function(metadata, frame_bytes) {
  rate <- metadata$rate
  positions <- round((metadata$time - metadata$time[1]) * rate)
  increments <- diff(positions)
  if (any(increments < 1)) {
    row <- which(increments < 1)[1] + 1
    signal_error("invalid_argument", paste(
      "the time of row %d is not after that of the previous row. Sort the rows, or set new times",
      "with `as_signals(as.matrix(x), rate = )`."
    ), row, fields = list(row = row))
  }
  sample_count <- positions[length(positions)] + 1
  record_length <- choose_record_length(rate, sample_count, frame_bytes)
  is_continuous <- sample_count <= max_edf_padding_ratio * length(positions)
  records <- if (is_continuous) seq_len(ceiling(sample_count / record_length)) - 1 else
    unique(positions %/% record_length)
  # A padding sample repeats the row before it.
  rows <- findInterval(outer(seq_len(record_length) - 1, records * record_length, "+"), positions)
  last_rows <- sort(union(which(increments > 1), metadata$segment_starts[-1] - 1))
  first_padded <- c(positions[last_rows] + 1, sample_count)
  padded_counts <- c(increments[last_rows] - 1, -sample_count %% record_length)
  is_marked <- padded_counts > 0 | first_padded < sample_count
  padding <- data.frame(onset = first_padded / rate, duration = padded_counts / rate,
                        text = edf_padding_text)
  duration <- round_record_duration(record_length / rate)
  list(duration = duration, onsets = records * duration, rows = matrix(rows, record_length),
       padding = padding[is_marked, ], is_continuous = is_continuous)
}

# To the decimals that fit a header field of 8 characters.
round_record_duration <- function(seconds) round(seconds, 6 - pmax(0, floor(log10(seconds))))

# The sample count of a record. Its duration must give the rate as exactly as the header allows. Of
# those, it is near one second, and divides `sample_count` if possible, so that nothing is padded.
choose_record_length <- function(rate, sample_count, frame_bytes) {
  # EDFlib rejects records above 10 MiB, and a minute covers the record durations in common use.
  lengths <- seq_len(max(1, min(max(60 * rate, 1000), 1e7 / frame_bytes)))
  rate_errors <- abs(round_record_duration(lengths / rate) * rate / lengths - 1)
  lengths <- lengths[rate_errors <= min(rate_errors) + 1e-15]
  # A record under a tenth of a second would consist mostly of its time stamp.
  distances <- abs(log10(lengths / rate))
  is_divisor <- sample_count %% lengths == 0 & distances <= 1
  lengths[order(!is_divisor, distances)[1]]
}

# The time of the first row, as the whole second for the header and the fraction for the TALs.
split_edf_start_time <- function(metadata) {
  is_known <- isTRUE(is.finite(metadata$start_time))
  # The standard's placeholder for an unknown date.
  origin <- as.numeric(if (is_known) metadata$start_time else ISOdate(1985, 1, 1, 0))
  # A date-time in double precision resolves microseconds.
  offset <- round(origin %% 1 + metadata$time[1], 6)
  list(clock = as.POSIXlt(.POSIXct(floor(origin) + floor(offset), "UTC")), fraction = offset %% 1,
       is_known = is_known)
}
