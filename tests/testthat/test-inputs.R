clean <- generate_laplace_mixture(3000, 3)

test_that("units and offsets do not matter", {
  units <- c(1e-9, 1, 1e9)
  check_each(ica_methods, function(method) {
    expect_separates(units * method(clean$x * rep(units, each = 3000)), clean$mixing, 0.1)
    expect_separates(method(clean$x + 1e8), clean$mixing, 0.1)
    expect_separates(1e100 * method(clean$x * 1e100), clean$mixing, 0.1)
  })
  for (x in list(clean$x * rep(units, each = 3000), clean$x + 1e8)) {
    expect_equal(unname(crossprod(unmix_pca(x)$sources)) / 3000, diag(3), tolerance = 1e-6)
  }
})

test_that("values too large or small to square say to rescale", {
  check_each(all_methods, function(method) {
    expect_error(method(clean$x * 1e200), "column 1 .* too large.*Rescale",
                 class = "radical_error_value_range")
    expect_error(method(clean$x * 1e-200), "column 1 .* too small.*Rescale",
                 class = "radical_error_value_range")
  })
})

test_that("silent, discrete, clipped and 8-bit data are separated", {
  withr::local_seed(2)
  periodic <- mix_sources(cbind(sin(1:5000 / 7), sign(sin(1:5000 / 31))))
  cases <- c(generate_tied_mixtures(), list(periodic))
  check_each(ica_methods, function(method) {
    for (case in cases) expect_separates(method(case$x), case$mixing, 0.07)
  })
})

# FastICA's and InfoMax's fixed contrasts take these for Gaussian.
test_that("the methods that learn densities separate Poisson sources", {
  for (seed in 1:12) {
    data <- generate_mixture(5000, 2 + seed %% 2, function(n) rpois(n, seed / 4), seed)
    check_each(ica_methods[c("unmix", "radical", "plain")], function(method) {
      expect_separates(method(data$x), data$mixing, 0.06)
    })
  }
})

test_that("one extreme row leaves every fit finite, and unmix() accurate", {
  x <- rbind(clean$x, 1e6)
  check_each(all_methods, function(method) expect_true(all(is.finite(suppressWarnings(method(x))))))
  unmixing <- coef(unmix(x))
  expect_separates(unmixing / rep(apply(clean$x %*% unmixing, 2, sd), each = 3), clean$mixing, 0.06)
})

test_that("every kind of table gives the matrix's answer, with its names", {
  skip_if_not_installed("tibble")
  skip_if_not_installed("xts")
  x <- round(1000 * clean$x[1:400, ])
  colnames(x) <- c("a", "b", "c")
  integers <- x
  storage.mode(integers) <- "integer"
  forms <- list(integers, as.data.frame(x), tibble::as_tibble(x),
                ts(x, start = 2000, frequency = 12), xts::xts(x, as.Date("2020-01-01") + 1:400))
  check_each(all_methods, function(method) {
    expected <- method(x)
    expect_identical(rownames(expected), colnames(x))
    for (form in forms) expect_identical(method(form), expected)
    expect_identical(suppressWarnings(method(x > 0)), suppressWarnings(method((x > 0) + 0)))
  })
})

test_that("one component is the whitened first principal component", {
  pc <- princomp(clean$x)
  check_each(all_methods, function(method) {
    expect_equal(abs(c(method(clean$x, 1))), abs(pc$loadings[, 1]) / pc$sdev[[1]])
    column <- clean$x[, 1, drop = FALSE]
    expect_equal(abs(c(method(column))), 1 / sqrt(mean(column^2)))
  })
})

test_that("deficient rank warns by default, is an error if exceeded, and is silent if requested", {
  four <- generate_laplace_mixture(3000, 4)$x
  cases <- list(
    "column 4 is a combination" = four - rowMeans(four),
    "column 4 is a combination" = signif(four - rowMeans(four), 7),
    "column 4 repeats column 2" = cbind(clean$x, clean$x[, 2]),
    "column 1 is constant" = cbind(0.1, clean$x),
    "column 4 is constant" = cbind(clean$x, 0)
  )
  for (i in seq_along(cases)) {
    x <- cases[[i]]
    check_each(all_methods, function(method) {
      warnings <- capture_warnings(unmixing <- method(x))
      expect_length(warnings, 1)
      expect_match(warnings, paste("rank 3, because", names(cases)[i]))
      expect_identical(dim(unmixing), c(4L, 3L))
      expect_lt(max(abs(unmixing)), 100)
      expect_error(method(x, 4), "rank 3")
      expect_silent(method(x, 3))
    })
    check_each(all_fits, function(fit) expect_equal(reconstruct(fit(x, 3)), x, tolerance = 1e-12))
  }
  check_each(ica_methods, function(method) {
    expect_separates(method(cases[[5]], 3), cbind(clean$mixing, 0), 0.1)
  })
})

test_that("unusable data are errors that name the location", {
  frame <- stats::setNames(as.data.frame(clean$x), c("a", "b", "c"))
  check_each(all_methods, function(method) {
    expect_error(method(replace(clean$x, 3007, Inf)), "Inf in row 7 of column 2",
                 class = "radical_error_non_finite")
    for (column in list(factor("x"), "x")) {
      expect_error(method(cbind(frame, d = column)), paste("column 4 \\(\"d\"\\).*", class(column)))
    }
    expect_error(method(clean$x[0, ]), "no rows")
    expect_error(method(clean$x[, 0]), "no columns")
    expect_error(method(matrix(1, 10, 2)), "every column is constant")
    expect_error(method(t(clean$x)), "Signals go in columns: try t\\(")
    expect_error(method(list(1, 2)), "must be a numeric matrix")
    for (k in list(0, NA, integer(0), 4)) expect_error(method(clean$x, k), "`n.comp")
  })
  expect_error(unmix(matrix(0, 2050, 2049)), "limit is 2048")
})

test_that("wide data are fitted when the number of components is given", {
  withr::local_seed(1)
  sources <- matrix(runif(600), 300)
  x <- sources %*% matrix(rnorm(800), 2) + rnorm(120000, sd = 0.01)
  check_each(ica_fits, function(fit) {
    expect_gt(min(match_sources(fit(x, 2), sources)$correlation), 0.98)
  })
  check_each(all_fits, function(fit) {
    expect_equal(reconstruct(fit(x, 2)), x)
    expect_error(fit(x[1:10, ], 10), "rank 9")
  })
})

test_that("a finished fit given as the start is a fixed point", {
  x <- generate_mixture(3000, 4, function(n) sample(draws[1:4], 1)[[1]](n))$x
  check_each(ica_fits, function(fit) {
    first <- fit(x)
    refit <- fit(x, start = first$unmixing)
    expect_equal(refit$unmixing, first$unmixing, tolerance = 1e-3)
    expect_error(fit(x, start = diag(3)), "4 x 4, not 3 x 3",
                 class = "radical_error_size_mismatch")
    expect_error(fit(x, start = matrix(1, 4, 4)), class = "radical_error_dependent_start")
  })
})

test_that("reaching the iteration limit is a warning that gives the step size", {
  check_each(ica_fits, function(fit) {
    expect_warning(result <- fit(clean$x, tolerance = 1e-12, max_iterations = 1),
                   "step is [0-9.e-]+ and `tolerance` is 1e-12. Raise `max_iterations`",
                   class = "radical_warning_no_convergence")
    expect_false(result$converged)
    expect_true(all(is.finite(result$sources)))
  })
})

test_that("invalid options are errors that name them", {
  check_each(ica_fits, function(fit) {
    invalid <- list(tolerance = 0, max_iterations = 0.5, prefilter = "smooth", scale = NA)
    for (name in names(invalid)) {
      expect_error(do.call(fit, c(list(clean$x), invalid[name])), sprintf("`%s` must be", name),
                   class = "radical_error_invalid_argument")
    }
    expect_error(fit(clean$x, iterations = 5), "iterations")
  })
  expect_error(withr::with_options(list(radical.threads = 0), unmix(clean$x)), "radical.threads")
  expect_error(withr::with_options(list(radical.kernels = "x"), unmix(clean$x)), "baseline")
})
