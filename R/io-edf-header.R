# The header of an EDF+ or BDF+ file: fields of fixed width in printable ASCII.
encode_edf_header <- function(variant, metadata, start, channels, records, annotation_length) {
  signal_count <- length(channels$name) + 1
  digital_limit <- if (variant == "EDF") 2^15 else 2^23
  encode_numbers <- function(field, values, width = 8) {
    encode_edf_field(field, format_edf_number(values), width)
  }
  check_edf_labels(channels$name)
  c(
    if (variant == "EDF") charToRaw("0       ") else c(as.raw(0xff), charToRaw("BIOSEMI")),
    encode_edf_field("patient", format_edf_patient(metadata$patient), 80),
    encode_edf_field("recording", format_edf_recording(metadata$recording, start), 80),
    encode_edf_field("start time", format(start$clock, "%d.%m.%y%H.%M.%S"), 16),
    encode_numbers("header size", 256 * (signal_count + 1)),
    encode_edf_field("type", paste0(variant, if (records$is_continuous) "+C" else "+D"), 44),
    encode_numbers("record count", length(records$onsets)),
    encode_numbers("record duration", records$duration),
    encode_numbers("signal count", signal_count, 4),
    encode_edf_field("column name", c(channels$name, paste(variant, "Annotations")), 16),
    encode_edf_field("transducer", c(channels$transducer, ""), 80),
    encode_edf_field("unit", c(channels$unit, ""), 8),
    encode_numbers("physical minimum", c(channels$physical_min, -1)),
    encode_numbers("physical maximum", c(channels$physical_max, 1)),
    encode_numbers("digital minimum", c(channels$digital_min, -digital_limit)),
    encode_numbers("digital maximum", c(channels$digital_max, digital_limit - 1)),
    encode_edf_field("prefilter", c(channels$prefilter, ""), 80),
    encode_numbers("record length",
                   c(rep(nrow(records$rows), signal_count - 1), annotation_length)),
    encode_edf_field("reserved", character(signal_count), 32)
  )
}

check_edf_labels <- function(names) {
  is_reserved <- trimws(names) %in% edf_annotation_labels
  if (any(is_reserved)) {
    signal_error("invalid_argument", "the format reserves the column name '%s'. Rename the column.",
                 names[is_reserved][1], fields = list(columns = which(is_reserved)))
  }
}

encode_edf_field <- function(field, text, width) {
  # The standard spells the micro prefix as u.
  text <- gsub("[\u00b5\u03bc]", "u", enc2utf8(text))
  ascii <- gsub("[^ -~]", "_", text, perl = TRUE)
  is_long <- nchar(ascii) > width
  if (any(is_long)) {
    signal_error("size_limit",
                 "the %s '%s' exceeds the format's limit of %d characters. Shorten it.",
                 field, text[is_long][1], width, fields = list(limit = width))
  }
  if (any(ascii != text)) {
    signal_message("replaced_characters", "An EDF header is ASCII, so the %s became %s.", field,
                   format_file_list(unique(ascii[ascii != text])))
  }
  charToRaw(paste(sprintf("%-*s", width, ascii), collapse = ""))
}

edf_date_pattern <- sprintf("(X|[0-3][0-9]-(%s)-[0-9]{4})",
                            paste(toupper(month.abb), collapse = "|"))

# EDF+ requires the subfields code, sex, birthdate and name, with X for unknown. Free text follows.
format_edf_patient <- function(patient) {
  has_subfields <- isTRUE(grepl(paste0("^[^ ]+ [FMX] ", edf_date_pattern, " [^ ]"), patient))
  trimws(substr(if (has_subfields) patient else paste("X X X X", patient), 1, 80))
}

# EDF+ requires the start date, then the subfields investigation, technician and equipment.
format_edf_recording <- function(recording, start) {
  recording <- c(recording, "")[1]
  is_known <- start$is_known && !startsWith(recording, "Startdate X ")
  date <- sprintf("%02d-%s-%d", start$clock$mday, toupper(month.abb)[start$clock$mon + 1],
                  start$clock$year + 1900)
  pattern <- paste0("^Startdate ", edf_date_pattern, " (?=[^ ]+ [^ ]+ [^ ])")
  has_subfields <- grepl(pattern, recording, perl = TRUE)
  subfields <- if (has_subfields) sub(pattern, "", recording, perl = TRUE) else
    paste("X X X", recording)
  trimws(substr(paste("Startdate", if (is_known) date else "X", subfields), 1, 80))
}
