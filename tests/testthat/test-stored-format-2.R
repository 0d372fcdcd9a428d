get_format_2_path <- function(name) test_path("fixtures", "format-2", name)
saved <- readRDS(get_format_2_path("fits.rds"))

test_that("fits saved in format 2 keep every element, and work with every kind of function", {
  check_each(saved$fits, function(fit) {
    expect_identical(unclass(check_fit(fit))[names(fit)], unclass(fit))
    expect_identical(fit$excluded_rows, c(7L, 191:200))
    expect_output(print(summary(fit)), "2 components from 3 signals of 200 rows")
    expect_equal(predict(fit, saved$x), fit$sources)
    expect_equal(reconstruct(fit)[-7, ], saved$x[-7, ])
    expect_equal(coef(align_components(fit, fit)), coef(fit))
  })
})

test_that("a table written in format 2 is read unchanged", {
  skip_without_tables()
  actual <- read_signals(get_format_2_path("series.csv"))
  expect_identical(as.matrix(actual), as.matrix(saved$series))
})

test_that("EDF and WAV files written in format 2 are read within one quantisation step", {
  skip_if_not_installed("edfReader")
  skip_if_not_installed("wav")
  for (case in list(list("series.edf", saved$series), list("sound.wav", saved$sound))) {
    actual <- read_signals(get_format_2_path(case[[1]]))
    expected <- case[[2]]
    expect_identical(get_row_layout(actual), get_row_layout(expected))
    expect_lt(max(abs(as.vector(actual) - as.vector(expected))), 2^-15 * max(1, abs(expected)))
  }
})
