mixture <- generate_laplace_mixture(1500, 3)
x <- mixture$x + 5
fit_elements <- c("unmixing", "mixing", "center")

test_that("`subset` fits those rows alone, and projects all rows", {
  rows <- c(101:700, 901:1500)
  altered <- replace(x, 1:100, 1e6)
  check_each(all_fits, function(method) {
    for (k in 2:3) {
      fit <- method(altered, k, subset = rows)
      expect_equal(fit[fit_elements], method(x[rows, ], k)[fit_elements], tolerance = 1e-6)
      expect_identical(fit$excluded_rows, c(1:100, 701:900))
      expect_identical(nobs(fit), length(rows))
      expect_equal(fit$sources, predict(fit, altered))
    }
  })
})

test_that("every form of `subset` selects the same rows", {
  expected <- unmix_pca(x, subset = 201:1500)
  is_selected <- seq_len(1500) > 200
  forms <- list(-(1:200), is_selected, replace(is_selected, 1, NA), c(1500:201, 300), 201:1500 + 0)
  for (subset in forms) expect_identical(unmix_pca(x, subset = subset), expected)
})

test_that("an invalid or too small `subset` is an error", {
  for (subset in list(0:10, c(1, -2), c(1:9, NA), 1:1501, 1:10 + 0.5, TRUE, "a", factor(1:9))) {
    expect_error(unmix(x, subset = subset), "`subset`", class = "radical_error_invalid_argument")
  }
  for (subset in list(integer(), logical(1500), 1:3)) {
    expect_error(unmix(x, subset = subset), "`subset`", class = "radical_error_too_few_rows")
  }
})

test_that("rows with NA are excluded with a message, and give NA", {
  rows <- c(7L, 800L)
  incomplete <- replace(x, cbind(rows, 2:3), c(NA, NaN))
  check_each(all_fits, function(method) {
    message <- expect_message(fit <- method(incomplete, 2), class = "radical_message_missing_rows")
    expect_identical(message$rows, rows)
    expect_identical(fit$excluded_rows, rows)
    expect_equal(fit[fit_elements], method(x[-rows, ], 2)[fit_elements], tolerance = 1e-6)
    results <- list(fit$sources, predict(fit, incomplete), fitted(fit), residuals(fit),
                    reconstruct(fit, 1), reconstruct(fit, 1, incomplete))
    for (result in results) {
      expect_true(all(is.na(result[rows, ]) & !is.nan(result[rows, ])))
      expect_false(anyNA(result[-rows, ]))
    }
  })
  expect_silent(unmix(incomplete, subset = -rows))
  expect_error(unmix(cbind(x, NA)), "column 4", class = "radical_error_too_few_rows")
  expect_error(radical(incomplete), "NA in row 7 of column 2", class = "radical_error_non_finite")
})

test_that("an extreme value affects no other row, with any filter", {
  series <- as_signals(x, rate = 100)
  for (arguments in list(list(), list(prefilter = "difference"), list(highpass = 1))) {
    fit_series <- function(...) do.call(unmix, c(list(...), arguments))
    expected <- fit_series(series, subset = -50)
    for (value in c(1e20, 9.97e36)) {
      altered <- series
      altered[50, 1] <- value
      fit <- fit_series(altered)
      expect_identical(fit$excluded_rows, 50L)
      expect_equal(fit[fit_elements], expected[fit_elements], tolerance = 1e-3)
      expect_equal(strip_attributes(reconstruct(fit))[-50, ], x[-50, ], tolerance = 1e-12)
    }
  }
})

test_that("outlying differences exclude the row of a spike, and no row of a step", {
  altered <- x + 100 * outer(seq_len(1500) > 1000, c(0, 1, 0))
  altered[400, 1] <- 100
  expect_identical(unmix(altered, prefilter = "difference")$excluded_rows, 400L)
})
