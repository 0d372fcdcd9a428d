# Reading of EDF, EDF+ and BDF (Kemp et al., 1992; Kemp and Olivan, 2003). edfReader parses the
# header. Its sample loop is interpreted, and takes longer than a fit, so C++ decodes the records.

edf_annotation_labels <- c("EDF Annotations", "BDF Annotations")
passthrough_label_pattern <- "(?i)^(status|trig(ger)?s?|stim?|events?|(event )?markers?)[ _]?\\d*$"

read_recordings <- function(files, options) {
  check_package_installed("edfReader", "Reading EDF and BDF files")
  recordings <- lapply(files, function(file) {
    add_file_to_error("read", file, read_edf_file(file, options$select))
  })
  if (length(files) == 1) return(recordings[[1]])
  metadata <- lapply(recordings, get_signal_metadata)
  time_bases <- lapply(metadata, `[`, c("start_time", "rate", "time"))
  differs <- !vapply(time_bases, identical, logical(1), time_bases[[1]])
  if (any(differs)) {
    signal_file_error("file_mismatch", "The start times, rates or lengths differ: %s.",
                      files[c(1, which(differs)[1])])
  }
  channels <- do.call(rbind, lapply(metadata, `[[`, "channels"))
  channels$name <- make.unique(channels$name, "_")
  annotations <- unique(do.call(rbind, lapply(metadata, `[[`, "annotations")))
  metadata[[1]]$channels <- channels
  metadata[[1]]$annotations <- sort_annotations(annotations)
  new_signals(do.call(cbind, recordings), metadata[[1]], list(NULL, channels$name))
}

read_edf_file <- function(file, select) {
  header <- read_edf_header(file)
  signals <- header$sHeaders
  is_annotation <- signals$label %in% edf_annotation_labels
  if (all(is_annotation)) signal_error("empty_file", "it contains annotations, but no signals.")
  channels <- describe_edf_channels(signals[!is_annotation, ])
  selected <- select_edf_channels(channels$name, signals$sRate[!is_annotation], select, file)
  channels <- `rownames<-`(channels[selected, ], NULL)
  indices <- which(!is_annotation)[selected]
  layout <- describe_edf_records(header, indices[1])
  signal_bytes <- signals$samplesPerRecord * layout$sample_bytes
  starts <- as.integer(cumsum(signal_bytes) - signal_bytes + 1)
  records <- cpp_read_edf_records(
    enc2native(normalizePath(file)), layout, starts[indices], compute_calibrations(channels),
    sequence(signal_bytes[is_annotation], starts[is_annotation]), get_runtime_settings()
  )
  parsed <- parse_edf_annotations(records$annotation_bytes, header$startSecondFraction)
  metadata <- new_recording_metadata(header, layout, parsed$record_onsets,
                                     list(channels = channels, annotations = parsed$annotations))
  remove_edf_padding(new_signals(records$values, metadata, list(NULL, channels$name)))
}

read_edf_header <- function(file) {
  # edfReader needs a single-byte locale for Latin-1 text, such as the micro sign. It parses the
  # clock in the local time zone, where some times do not exist, and leaks connections on errors.
  locale <- Sys.getlocale("LC_CTYPE")
  time_zone <- Sys.getenv("TZ", NA)
  connections <- getAllConnections()
  on.exit({
    Sys.setlocale("LC_CTYPE", locale)
    if (is.na(time_zone)) Sys.unsetenv("TZ") else Sys.setenv(TZ = time_zone)
    for (index in setdiff(getAllConnections(), connections)) close(getConnection(index))
  })
  path <- `Encoding<-`(enc2native(normalizePath(file)), "unknown")
  Sys.setenv(TZ = "UTC")
  Sys.setlocale("LC_CTYPE", "C")
  header <- tryCatch(suppressWarnings(edfReader::readEdfHeader(path)), error = function(condition) {
    signal_error("file_read", "it is truncated, or is not an EDF or BDF file. edfReader error: %s",
                 conditionMessage(condition))
  })
  header$startTime <- as.POSIXct(header$startTime)
  header
}

# The standard requires ASCII, but files contain UTF-8 and Latin-1.
decode_edf_text <- function(text) {
  if (length(text) > 0) Encoding(text) <- ifelse(validUTF8(text), "UTF-8", "latin1")
  enc2utf8(text)
}

describe_edf_channels <- function(signals) {
  labels <- trimws(decode_edf_text(signals$label))
  names <- ifelse(labels == "", paste0("signal", seq_along(labels)), labels)
  data.frame(
    name = make.unique(names, "_"), unit = trimws(decode_edf_text(signals$physicalDim)),
    passthrough = grepl(passthrough_label_pattern, labels, perl = TRUE),
    transducer = decode_edf_text(signals$transducerType),
    prefilter = decode_edf_text(signals$preFilter),
    physical_min = signals$physicalMin, physical_max = signals$physicalMax,
    digital_min = signals$digitalMin, digital_max = signals$digitalMax
  )
}

# Columns gain and offset of physical = gain * digital + offset.
compute_calibrations <- function(channels) {
  gain <- (channels$physical_max - channels$physical_min) /
    (channels$digital_max - channels$digital_min)
  is_invalid <- !is.finite(gain) | gain == 0
  if (any(is_invalid)) {
    signal_error("file_read", paste(
      "the header gives an empty physical or digital range for %s. Leave these channels out with",
      "`select`."
    ), format_file_list(channels$name[is_invalid]), fields = list(columns = which(is_invalid)))
  }
  cbind(gain, offset = channels$physical_min - gain * channels$digital_min)
}

# The indices of `select`, or else of the channels at the rate that has the most samples.
select_edf_channels <- function(names, rates, select, file) {
  if (!all(is.finite(rates) & rates > 0)) {
    signal_error("file_read", "the header gives a record duration or length that is not positive.")
  }
  descriptions <- sprintf("%.7g Hz", rates)
  if (!is.null(select)) {
    selected <- match_component_indices(select, names, "select", "column")
    if (length(unique(rates[selected])) != 1) {
      signal_error("invalid_argument", "`select` must name channels of one rate, but names %s.",
                   if (length(selected) == 0) "none" else
                     format_file_list(names[selected], descriptions[selected]))
    }
    return(selected)
  }
  is_selected <- rates == rates[which.max(stats::ave(rates, rates, FUN = sum))]
  if (!all(is_selected)) {
    signal_message("skipped_columns",
                   "Read the channels of '%s' at %s, and skipped %s. Use `select` to read those.",
                   file, descriptions[is_selected][1],
                   toString(sprintf("'%s' (%s)", names, descriptions)[!is_selected]),
                   fields = list(columns = which(!is_selected)))
  }
  which(is_selected)
}

# The sizes of the data records. `record_length` is the sample count of signal `index` in each.
describe_edf_records <- function(header, index) {
  sample_bytes <- header$sampleBits / 8
  record_bytes <- sum(header$sHeaders$samplesPerRecord * sample_bytes)
  header_bytes <- 256 * (header$nSignals + 1)
  if (!isTRUE(all(header$sHeaders$samplesPerRecord > 0, header$headerLength == header_bytes))) {
    signal_error("file_read", "the header gives an invalid header size or record length.")
  }
  stored_count <- (file.size(header$fileName) - header_bytes) / record_bytes
  # A recorder that is interrupted leaves the count at -1, or at an earlier value.
  is_count_known <- isTRUE(header$nRecords > 0)
  expected_count <- if (is_count_known) header$nRecords else max(1, ceiling(stored_count))
  if (stored_count < expected_count) {
    signal_error("truncated_file", "it is truncated: it has %.0f of %s.",
                 max(0, floor(stored_count)), format_count(expected_count, "data record"),
                 fields = list(record_count = floor(stored_count), expected_count = expected_count))
  }
  if (floor(stored_count) > expected_count) {
    signal_message("record_count", "'%s' has %s, but its header gives %.0f. All were read.",
                   header$fileName, format_count(floor(stored_count), "data record"),
                   expected_count)
  }
  record_length <- header$sHeaders$samplesPerRecord[index]
  if (floor(stored_count) * record_length > .Machine$integer.max) {
    signal_error("size_limit", "it has over 2^31 - 1 samples per channel, the limit of a matrix.")
  }
  list(header_bytes = header_bytes, record_bytes = record_bytes, sample_bytes = sample_bytes,
       record_count = floor(stored_count), record_length = record_length)
}

new_recording_metadata <- function(header, layout, record_onsets, elements) {
  rate <- layout$record_length / header$recordDuration
  first_records <- 1
  if (header$isContinuous) {
    record_onsets <- 0
  } else if (length(record_onsets) != layout$record_count || anyNA(record_onsets)) {
    signal_error("file_read", "it is discontinuous, but not every data record has an onset.")
  } else {
    first_records <- c(1, which(abs(diff(record_onsets) - header$recordDuration) > 0.5 / rate) + 1)
  }
  row_counts <- diff(c(first_records, layout$record_count + 1)) * layout$record_length
  time <- (rep(record_onsets[first_records] * rate, row_counts) + sequence(row_counts, 0)) / rate
  metadata <- c(new_sampled_metadata(rate, time), elements, list(
    start_time = convert_edf_start_time(header$startTime),
    patient = decode_edf_text(header$patient), recording = decode_edf_text(header$recordingId)
  ))
  set_segment_starts(metadata, (first_records - 1) * layout$record_length + 1)
}

# Two-digit years mean 1985 to 2084, where strptime() gives 1969 to 2068.
convert_edf_start_time <- function(start_time) {
  start_time <- as.POSIXlt(start_time, tz = "UTC")
  if (isTRUE(start_time$year < 85)) start_time$year <- start_time$year + 100L
  as.POSIXct(start_time, tz = "UTC")
}
