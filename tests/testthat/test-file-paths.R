test_that("missing, empty and mismatched files are named", {
  directory <- create_temporary_directory()
  expect_error(read_signals(directory), "no files", class = "radical_error_file_not_found")
  files <- file.path(directory, c("a.wav", "b.png"))
  expect_error(read_signals(files), "a.wav.*b.png", class = "radical_error_file_not_found")
  file.create(files)
  expect_error(read_signals(files[1]), "a.wav", class = "radical_error_empty_file")
  for (file in files) writeLines("text", file)
  expect_error(read_signals(files), "a.wav' \\(sound\\).*b.png' \\(image\\)",
               class = "radical_error_file_mismatch")
  expect_error(read_signals(NA_character_), "`files`", class = "radical_error_invalid_argument")
  expect_error(read_signals(files, colour = 1), "`colour`",
               class = "radical_error_invalid_argument")
})

test_that("a missing or outdated package is an error with the command that installs it", {
  expect_error(check_package_installed("not.a.package", "Reading"),
               "install.packages(\"not.a.package\")", fixed = TRUE,
               class = "radical_error_missing_package")
  expect_error(check_package_installed("stats", "Reading", "99.0"), "99.0 or later",
               class = "radical_error_missing_package")
})

test_that("a directory is read in numeric order", {
  skip_without_sound()
  x <- as_signals(matrix(1:24 / 32, 2, dimnames = list(NULL, paste0("IC", 1:12))), rate = 8000)
  directory <- file.path(create_temporary_directory(), "new", "nested")
  write_signals(x, directory)
  expect_identical(read_signals(directory), x)
})

test_that("a directory with non-ASCII file names is read", {
  skip_without_sound()
  directory <- create_temporary_directory()
  files <- write_signals(generate_tones(), directory)
  # Unmarked UTF-8, which every locale passes to the file system unchanged.
  name <- rawToChar(charToRaw("fr\u00fch"))
  file.rename(files[1], file.path(directory, paste0(name, ".wav")))
  x <- read_signals(directory)
  expect_equal(unname(x), unname(generate_tones()), tolerance = 1e-4)
  expect_identical(substr(colnames(x), 1, 2), c("fr", "sa"))
})

test_that("nothing is written or replaced when any output path is invalid", {
  skip_without_sound()
  directory <- create_temporary_directory()
  files <- file.path(directory, c("a.wav", "b.wav"))
  writeLines("original", files[2])
  x <- generate_tones()
  expect_error(write_signals(x, files), "overwrite.*b.wav", class = "radical_error_file_exists")
  expect_error(write_signals(x, file.path(directory, c("a.wav", "./A.wav"))),
               class = "radical_error_duplicate_path")
  expect_error(write_signals(as.matrix(x), files[1]), "a.wav.*as_signals",
               class = "radical_error_unsupported_format")
  expect_error(write_signals(generate_images(), file.path(directory, "a.png")),
               "1 file for 2 signals", class = "radical_error_size_mismatch")
  expect_error(write_signals(x, c(files[1], file.path(files[2], "c.wav"))), "c.wav",
               class = "radical_error_file_write")
  wide <- as_signals(matrix(0, 2, 257), rate = 8000)
  expect_error(write_signals(wide, file.path(directory, "new", "a.wav")),
               class = "radical_error_size_limit")
  expect_identical(list.files(directory, all.files = TRUE, no.. = TRUE), "b.wav")
  expect_identical(readLines(files[2]), "original")
  write_signals(x, files, overwrite = TRUE)
  expect_equal(unname(read_signals(files)), unname(x), tolerance = 1e-4)
})

test_that("no spelling of a path overwrites a file", {
  skip_on_os("windows")
  withr::local_dir(create_temporary_directory())
  dir.create("real/nested", recursive = TRUE)
  writeLines("original", "real/keep.edf")
  file.symlink(c("real/nested", "real/keep.edf", "absent"), c("link", "alias.edf", "dangling.edf"))
  x <- as_signals(1:10, rate = 10)
  paths <- c("real/missing/../keep.edf", "a/b/../.././real/keep.edf", "link/../keep.edf",
             "missing/../link/../keep.edf", "missing/../alias.edf", "dangling.edf")
  for (path in paths) expect_error(write_signals(x, path), class = "radical_error_file_exists")
  expect_identical(readLines("real/keep.edf"), "original")
  expect_true(file.exists(write_signals(x, "missing/../new.edf")))
  expect_false(dir.exists("missing"))
})

test_that("a file that is created during the call is not overwritten", {
  file <- withr::local_tempfile()
  write_both_files <- function(index, path) {
    writeLines("new", path)
    writeLines("original", file)
  }
  expect_error(write_staged_files(file, FALSE, write_both_files),
               class = "radical_error_file_exists")
  expect_identical(readLines(file), "original")
})

test_that("mixed files are separated into their sources, with the same sign", {
  skip_without_sound()
  skip_if_not_installed("magick")
  withr::local_seed(1)
  for (sources in list(generate_tones(), generate_images())) {
    files <- write_signals(mix_signals(sources), create_temporary_directory())
    separated <- read_signals(files) |> unmix() |> write_signals(create_temporary_directory())
    expect_gt(min(apply(cor(sources, read_signals(separated)), 1, max)), 0.99)
  }
})
