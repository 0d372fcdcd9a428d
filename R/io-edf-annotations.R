# The annotation signal of EDF+ is a sequence of time-stamped annotation lists (TALs), each of the
# form onset [\x15 duration] \x14 (text \x14)* \0. The first TAL of a record gives its onset.

# Marks samples that only fill a gap or the last record. MNE skips annotations with this prefix.
edf_padding_text <- "BAD_ACQ_SKIP padding"

# `bytes` has a column for each record. The onsets are returned relative to `origin`.
parse_edf_annotations <- function(bytes, origin) {
  bytes <- rbind(bytes, raw(ncol(bytes)))
  is_text <- as.vector(bytes != 0)
  follows_text <- c(FALSE, is_text[-length(is_text)])
  records <- (which(is_text & !follows_text) - 1) %/% nrow(bytes)
  lists <- decode_edf_text(readBin(bytes[is_text | follows_text], "character", length(records)))
  fields <- strsplit(lists, "\x14", fixed = TRUE)
  stamps <- vapply(fields, `[`, character(1), 1)
  onsets <- suppressWarnings(as.numeric(sub("\x15.*", "", stamps))) - origin
  durations <- suppressWarnings(as.numeric(sub("^[^\x15]*\x15?", "", stamps)))
  if (anyNA(onsets)) {
    record <- records[is.na(onsets)][1] + 1
    signal_error("file_read", "an annotation in data record %.0f has no valid onset.", record,
                 fields = list(record = record))
  }
  texts <- as.character(unlist(fields))
  is_annotation <- sequence(lengths(fields)) > 1 & texts != ""
  owners <- rep(seq_along(fields), lengths(fields))[is_annotation]
  list(record_onsets = onsets[!duplicated(records)], annotations = sort_annotations(
    data.frame(onset = onsets[owners], duration = durations[owners], text = texts[is_annotation])
  ))
}

sort_annotations <- function(annotations) {
  `rownames<-`(annotations[order(annotations$onset), , drop = FALSE], NULL)
}

# A raw matrix with a column for each record, whose row count is a multiple of `sample_bytes`. A TAL
# may be in any record, so they are distributed evenly to keep the records short.
encode_edf_annotations <- function(annotations, record_onsets, sample_bytes) {
  durations <- ifelse(is.na(annotations$duration), "",
                      paste0("\x15", format_edf_seconds(annotations$duration, "")))
  texts <- gsub("[\x14\x15]", " ", enc2utf8(annotations$text))
  lists <- c(paste0(format_edf_seconds(record_onsets), "\x14\x14"),
             paste0(format_edf_seconds(annotations$onset), durations, "\x14", texts, "\x14",
                    recycle0 = TRUE))
  record_count <- length(record_onsets)
  records <- c(seq_len(record_count),
               floor((seq_along(texts) - 1) / length(texts) * record_count) + 1)
  used_bytes <- as.vector(rowsum(nchar(lists, "bytes") + 1, records))
  bytes <- matrix(as.raw(0), ceiling(max(used_bytes) / sample_bytes) * sample_bytes, record_count)
  record_offsets <- rep((seq_len(record_count) - 1) * nrow(bytes), used_bytes)
  bytes[record_offsets + sequence(used_bytes)] <- writeBin(lists[order(records)], raw(),
                                                           useBytes = TRUE)
  bytes
}

# EDFlib, and with it pyedflib, resolves 100 ns.
format_edf_seconds <- function(seconds, sign = "+") {
  sub("[.]?0*$", "", sprintf(paste0("%", sign, ".7f"), round(seconds, 7) + 0))
}

# Removes the rows that write_edf_file() added, and starts a segment after each run of them.
remove_edf_padding <- function(x) {
  metadata <- get_signal_metadata(x)
  is_padding <- metadata$annotations$text == edf_padding_text
  if (!any(is_padding)) return(x)
  padding <- metadata$annotations[is_padding, ]
  count_earlier_rows <- function(time) findInterval(time - 0.5 / metadata$rate, metadata$time)
  first_rows <- count_earlier_rows(padding$onset) + 1
  next_rows <- count_earlier_rows(padding$onset + pmax(padding$duration, 0, na.rm = TRUE)) + 1
  metadata$annotations <- sort_annotations(metadata$annotations[!is_padding, ])
  metadata <- set_segment_starts(metadata, sort(unique(
    c(1, metadata$segment_starts, next_rows[next_rows <= nrow(x)])
  )))
  rows <- setdiff(seq_len(nrow(x)), sequence(next_rows - first_rows, first_rows))
  metadata <- set_segment_starts(metadata, find_segment_starts(metadata, rows))
  metadata$time <- metadata$time[rows]
  new_signals(as.matrix(x)[rows, , drop = FALSE], metadata)
}
