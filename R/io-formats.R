# One entry for each file format.
# * content: what the files contain. Only files with the same content can be read together.
# * read_files(files, options): a signals matrix from files of that content.
# * read_file(file): the decoder that read_files() calls, where formats of one content differ.
# * write_file(x, path, options): NULL for a read-only format.
# * set_levels(x, mixing, options): scales all signals of a call before they are split into files.
# * signal_types: the types that can be written, or NULL for all.
# * is_multichannel: whether one file can store several signals.
# * allows_missing: whether the format can store NA.
define_file_format <- function(name, extensions, content, read_files, read_file = NULL,
                               write_file = NULL, set_levels = function(x, mixing, options) x,
                               signal_types = NULL, is_multichannel = TRUE,
                               allows_missing = FALSE) {
  list(name = name, extensions = extensions, content = content, read_files = read_files,
       read_file = read_file, write_file = write_file, set_levels = set_levels,
       signal_types = signal_types, is_multichannel = is_multichannel,
       allows_missing = allows_missing)
}

define_table_format <- function(name, extensions, sep) {
  define_file_format(name, extensions, "table", read_tables,
                     write_file = function(x, path, options) {
                       write_table(x, path, sep, options$exact)
                     },
                     allows_missing = TRUE)
}

define_image_format <- function(name, extensions) {
  define_file_format(name, extensions, "image", read_images,
                     write_file = function(x, path, options) {
                       write_image_file(x, path, name, options$rescale)
                     },
                     signal_types = "image", is_multichannel = FALSE)
}

define_edf_format <- function(name) {
  define_file_format(name, tolower(name), "recording", read_recordings,
                     write_file = function(x, path, options) write_edf_file(x, path, name),
                     signal_types = "series")
}

list_file_formats <- function() {
  list(
    define_table_format("CSV", "csv", ","),
    define_table_format("tab-separated text", c("tsv", "txt", "dat"), "\t"),
    define_file_format("WAV", c("wav", "wave"), "sound", read_sounds, read_wav_file, write_wav_file,
                       set_sound_levels, signal_types = "sound"),
    define_file_format("compressed sound",
                       c("flac", "mp3", "ogg", "oga", "opus", "aif", "aiff", "m4a"), "sound",
                       read_sounds, read_compressed_sound),
    define_edf_format("EDF"),
    define_edf_format("BDF"),
    define_image_format("PNG", "png"),
    define_image_format("JPEG", c("jpg", "jpeg")),
    define_image_format("BMP", "bmp")
  )
}

# The format of each file. An unknown extension selects the first entry, a text table.
get_file_formats <- function(files) {
  formats <- list_file_formats()
  extensions <- lapply(formats, `[[`, "extensions")
  indices <- rep(seq_along(formats), lengths(extensions))
  formats[indices[match(get_file_extension(files), unlist(extensions), nomatch = 1)]]
}

list_extensions <- function(formats) unlist(lapply(formats, `[[`, "extensions"))

list_writable_extensions <- function(signal_type) {
  list_extensions(Filter(function(format) {
    !is.null(format$write_file) &&
      (is.null(format$signal_types) || signal_type %in% format$signal_types)
  }, list_file_formats()))
}

format_extensions <- function(extensions) toString(paste0(".", extensions))
