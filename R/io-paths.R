check_paths <- function(files) {
  if (!is.character(files) || length(files) == 0 || anyNA(files) || any(files == "")) {
    signal_error("invalid_argument",
                 "`files` must contain one or more paths, with none missing or empty.")
  }
}

get_file_extension <- function(files) tolower(tools::file_ext(files))

list_input_files <- function(files) {
  check_paths(files)
  if (length(files) == 1 && dir.exists(files)) files <- list_directory_files(files)
  is_missing <- !file.exists(files) | dir.exists(files)
  if (any(is_missing)) {
    signal_file_error("file_not_found", "There is no such file: %s.", files[is_missing])
  }
  is_empty <- file.size(files) == 0
  if (any(is_empty)) signal_file_error("empty_file", "These files are empty: %s.", files[is_empty])
  unname(files)
}

list_directory_files <- function(directory) {
  files <- list.files(directory, full.names = TRUE)
  # Radix sorting needs a declared encoding, which list.files() does not set.
  keys <- tolower(iconv(basename(files), "", "UTF-8", sub = "byte"))
  is_input <- !dir.exists(files) & !keys %in% c("thumbs.db", "desktop.ini")
  if (!any(is_input)) {
    signal_file_error("file_not_found", "The directory %s contains no files.", directory)
  }
  # Zero-padded numbers sort IC2 before IC10.
  keys <- gsub("0*([0-9]{12})", "\\1", gsub("([0-9]+)", "000000000000\\1", keys[is_input]))
  files[is_input][order(keys, method = "radix")]
}

# Names for the `counts` signals of each file: its stem, numbered if the file has several.
derive_signal_names <- function(files, counts = rep(1, length(files))) {
  stems <- rep(decode_file_stem(tools::file_path_sans_ext(basename(files))), counts)
  make.unique(ifelse(rep(counts, counts) > 1, paste0(stems, "_", sequence(counts)), stems), "_")
}

# Percent-encodes what some system forbids or hides in a file name, including Windows device names.
encode_file_stem <- function(names) {
  unsafe <- "(?i)[\\x01-\\x1f%/\\\\:*?\"<>|]|^[.]|[.]$|^(?=(con|prn|aux|nul|com\\d|lpt\\d)$)."
  matches <- gregexpr(unsafe, names, perl = TRUE)
  regmatches(names, matches) <- lapply(regmatches(names, matches), function(characters) {
    sprintf("%%%02X", vapply(characters, utf8ToInt, integer(1)))
  })
  names
}

decode_file_stem <- function(stems) {
  matches <- gregexpr("%(?!00)[0-7][0-9A-F]", stems, perl = TRUE)
  regmatches(stems, matches) <- lapply(regmatches(stems, matches), function(codes) {
    intToUtf8(strtoi(substring(codes, 2), 16L), multiple = TRUE)
  })
  stems
}

# The absolute path without links, "." or "..". normalizePath() needs a path that exists.
resolve_path <- function(path) {
  if (!file.exists(path) && dirname(path) != path) {
    parent <- resolve_path(dirname(path))
    path <- switch(basename(path), "." = parent, ".." = dirname(parent),
                   file.path(parent, basename(path)))
  }
  if (file.exists(path)) normalizePath(path, "/") else path
}

# A dangling symbolic link counts, since a rename would replace it.
is_existing_path <- function(paths) file.exists(paths) | !Sys.readlink(paths) %in% c("", NA)

# NAME_MAX of the common file systems.
max_file_name_bytes <- 255

# `paths` are resolved, and `files` are the same paths as the caller wrote them.
check_output_paths <- function(paths, files, overwrite) {
  reject_files <- function(is_invalid, cause, format) {
    if (any(is_invalid)) signal_file_error(cause, format, files[is_invalid])
  }
  # File names are case-insensitive on Windows and macOS.
  reject_files(duplicated(tolower(paths)), "duplicate_path",
               "Two signals would be written to %s. Use distinct signal names or paths.")
  reject_files(dir.exists(paths), "file_write", "Cannot write %s: it is a directory.")
  reject_files(!overwrite & is_existing_path(paths), "file_exists", paste(
    "`overwrite` is FALSE, but these output files exist: %s.",
    "Set `overwrite = TRUE` to replace them."
  ))
  reject_files(file.exists(paths) & file.access(paths, 2) != 0, "file_write",
               "Cannot write %s: it is read-only.")
  reject_files(nchar(basename(paths), "bytes") > max_file_name_bytes, "file_write",
               sprintf("Cannot write %%s: the name exceeds %d bytes.", max_file_name_bytes))
}

# Calls write_file(index, temporary_path) for each file, then renames all the temporary files.
# Returns the paths by which the files can be opened.
write_staged_files <- function(files, overwrite, write_file) {
  paths <- vapply(files, resolve_path, character(1), USE.NAMES = FALSE)
  check_output_paths(paths, files, overwrite)
  temporary_paths <- character()
  created_directories <- character()
  on.exit({
    unlink(temporary_paths, expand = FALSE)
    for (directory in rev(created_directories)) suppressWarnings(file.remove(directory))
  })
  for (index in seq_along(files)) {
    add_file_to_error("write", files[index], convert_warnings_to_errors({
      for (directory in list_missing_directories(dirname(paths[index]))) {
        if (dir.create(directory)) created_directories <- c(created_directories, directory)
      }
      temporary_paths[index] <- tempfile(".radical-", dirname(paths[index]))
      write_file(index, temporary_paths[index])
      if (file.exists(paths[index])) {
        Sys.chmod(temporary_paths[index], file.mode(paths[index]), use_umask = FALSE)
      }
    }))
  }
  # Another process may have created one of the paths while the files were being written.
  check_output_paths(paths, files, overwrite)
  created_directories <- character()
  for (index in seq_along(files)) {
    add_file_to_error("write", files[index],
                      convert_warnings_to_errors(file.rename(temporary_paths[index], paths[index])))
  }
  ifelse(file.exists(files), files, paths)
}

list_missing_directories <- function(path) {
  if (!dir.exists(path) && dirname(path) != path) c(list_missing_directories(dirname(path)), path)
}
