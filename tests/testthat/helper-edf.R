# Writes a file independently of the package's writer. `digital` is a named list with a sample x
# record matrix for each channel, and `tals` has the annotation text of each one-second record, with
# "|" for the NUL that ends a list. Physical values are 0.5 * digital + 100, except in "Status".
create_edf_file <- function(digital, tals = NULL, variant = "EDF", type = "EDF+C", unit = "uV",
                            record_count = ncol(digital[[1]]), clock = "31.03.2402.30.15",
                            env = parent.frame()) {
  sample_bytes <- if (variant == "EDF") 2 else 3
  limit <- 2^(8 * sample_bytes - 2)
  pad <- function(values, width, padding = charToRaw(" ")) {
    unlist(lapply(as.character(values), function(text) {
      c(charToRaw(text), rep(padding, width - nchar(text, "bytes")))
    }))
  }
  blocks <- lapply(digital, function(samples) {
    matrix(encode_integers(samples, sample_bytes), ncol = ncol(samples))
  })
  if (!is.null(tals)) {
    bytes <- pad(tals, 60, raw(1))
    blocks[[paste(variant, "Annotations")]] <- matrix(replace(bytes, bytes == 0x7c, raw(1)), 60)
  }
  count <- length(blocks)
  convert <- function(value) ifelse(names(blocks) == "Status", value, value / 2 + 100)
  header <- c(
    if (variant == "EDF") pad("0", 8) else c(as.raw(0xff), charToRaw("BIOSEMI")),
    pad(c("P7 F 02-MAY-1951 X", "Startdate 31-MAR-2024 X X Amplifier"), 80), pad(clock, 16),
    pad(256 * (count + 1), 8), pad(if (is.null(tals)) "" else type, 44), pad(c(record_count, 1), 8),
    pad(count, 4), pad(names(blocks), 16), pad(rep("AgCl", count), 80), pad(rep(unit, count), 8),
    pad(c(convert(-limit), convert(limit), rep(c(-limit, limit), each = count)), 8),
    pad(rep("HP:0.1Hz", count), 80), pad(vapply(blocks, nrow, 1) / sample_bytes, 8),
    pad(character(count), 32)
  )
  file <- withr::local_tempfile(fileext = paste0(".", tolower(variant)), .local_envir = env)
  writeBin(c(header, do.call(rbind, blocks)), file)
  file
}

draw_digital_samples <- function(names, rate = 50, record_count = 3, limit = 1000) {
  lapply(stats::setNames(nm = names), function(name) {
    matrix(sample(-limit:limit, rate * record_count, replace = TRUE), rate)
  })
}
