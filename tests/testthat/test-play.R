test_that("the player gets the selected signal", {
  skip_without_sound()
  actual <- NULL
  file <- play_signal(generate_tones(), "saw", function(file) actual <<- read_signals(file))
  unlink(file)
  expect_equal(actual[, 1], generate_tones()[, "saw"], tolerance = 1e-4)
  expect_identical(get_signal_metadata(actual)$rate, 8000)
})

test_that("a component is played at its level in the mixture", {
  skip_without_sound()
  file <- play_signal(unmix_pca(generate_tones()[, 1, drop = FALSE]), player = identity)
  expect_equal(sd(read_signals(file)), sd(generate_tones()[, 1]), tolerance = 1e-3)
  unlink(file)
})

test_that("a program gets its arguments unchanged, and its failure is reported", {
  skip_without_sound()
  skip_on_os("windows")
  copy <- file.path(create_temporary_directory(), "it's $HOME.wav")
  play_signal(generate_tones(), player = c("sh", "-c", "cp \"$1\" \"$0\"", copy))
  expect_identical(nrow(read_signals(copy)), 2000L)
  expect_error(play_signal(generate_tones(), player = "false"), "status 1",
               class = "radical_error_player")
})

test_that("invalid arguments are rejected", {
  expect_error(play_signal(generate_images()), class = "radical_error_invalid_type")
  expect_error(play_signal(generate_tones(), 1:2), class = "radical_error_invalid_argument")
  expect_error(play_signal(generate_tones(), player = "no-such-player"), "not installed",
               class = "radical_error_player")
})
