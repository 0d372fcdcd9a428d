get_fixture_path <- function(name) test_path("fixtures", "format-1", name)
saved <- readRDS(get_fixture_path("fits.rds"))

test_that("fits saved in format 1 still print, predict, reconstruct and plot", {
  x <- saved$x
  check_each(saved$fits, function(fit) {
    expect_output(print(summary(fit)), "2 components from 3 signals of 300 rows")
    expect_equal(predict(fit, x), fit$sources)
    expect_equal(reconstruct(fit), x)
    expect_equal(fitted(fit) + residuals(fit), x)
    expect_equal(reconstruct(fit, keep = 1, newdata = x), reconstruct(fit, 2))
    expect_identical(nobs(fit), 300L)
    labels <- get_plot_text(record_plot_calls(plot(fit, type = "pairs")))
    expect_true(all(colnames(fit$sources) %in% labels))
  })
})

test_that("the migration from format 1 keeps every element, and suffices for a refit", {
  check_each(saved$fits, function(fit) {
    migrated <- check_fit(fit)
    expect_identical(unclass(migrated)[names(fit)], unclass(fit))
    expect_identical(check_fit(migrated), migrated)
    expect_identical(assess_stability(fit, 2)$component, 1:2)
    expect_equal(coef(align_components(fit, fit)), coef(fit))
  })
})

test_that("tables written in format 1 are read unchanged", {
  skip_without_tables()
  expect_equal(read_signals(get_fixture_path("series.csv")), saved$series, tolerance = 1e-15)
})

test_that("sound and images written in format 1 are read unchanged", {
  skip_without_sound()
  skip_if_not_installed("magick")
  sound <- read_signals(get_fixture_path("sound.wav"))
  expect_identical(get_signal_metadata(sound), get_signal_metadata(saved$x))
  expect_lt(max(abs(strip_attributes(sound) - strip_attributes(saved$x))), 2^-15)
  expect_equal(read_signals(get_fixture_path("ramp.png")), saved$image)
})
