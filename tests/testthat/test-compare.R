method_labels <- c("PCA", "InfoMax super", "InfoMax sub", "FastICA", "SOBI", "JADE", "unmix")

generate_uniform_signals <- function() {
  withr::local_seed(1)
  sources <- matrix(runif(6000), 2000, dimnames = list(NULL, c("a", "b", "c")))
  mix_signals(sources, rbind(c(2, 1, 1), c(1, 2, -1), c(1, 1, 2)))
}

test_that("the methods that suit uniform sources find them, and the others do not", {
  comparison <- expect_silent(compare_unmixing(generate_uniform_signals()))
  expect_identical(comparison$table$method, method_labels)
  expect_identical(dimnames(comparison$correlations), list(method_labels, c("a", "b", "c")))
  is_suited <- method_labels %in% c("InfoMax sub", "FastICA", "JADE", "unmix")
  worst <- apply(comparison$correlations, 1, min)
  expect_gt(min(worst[is_suited]), 0.99)
  expect_lt(max(worst[1:2]), 0.9)
  expect_lt(max(comparison$table$dependence[is_suited]), 0.05)
  expect_gt(min(comparison$table$dependence[1:2]), 0.2)
  expect_output(print(comparison), "dependence.*true source.*InfoMax super:")
  text <- get_plot_text(record_plot_calls(plot(comparison)))
  expected <- c("Truth", method_labels, sprintf("r = %.3f", comparison$correlations))
  expect_true(all(expected %in% text))
})

test_that("the truth is optional, and may have more sources than there are components", {
  x <- generate_uniform_signals()
  without_truth <- compare_unmixing(as.matrix(x))
  expect_null(without_truth$correlations)
  text <- get_plot_text(record_plot_calls(plot(without_truth, which = 2)))
  expect_setequal(text, c(method_labels, "IC2"))
  reduced <- compare_unmixing(x, n_components = 2)
  expect_equal(unname(rowSums(is.na(reduced$correlations))), rep(1, length(method_labels)))
  expect_length(filter_plot_calls(record_plot_calls(plot(reduced)), "plotXY"),
                3 + 2 * length(method_labels))
  expect_error(compare_unmixing(x, truth = x[1:10, ]), class = "radical_error_size_mismatch")
})

test_that("images are compared as images", {
  withr::local_seed(1)
  calls <- record_plot_calls(plot(compare_unmixing(mix_signals(generate_images()))))
  expect_length(filter_plot_calls(calls, "raster"), 2 * (length(method_labels) + 1))
})

test_that("the input columns of rounded data do not score as independent", {
  withr::local_seed(1)
  rotation <- qr.Q(qr(matrix(rnorm(9), 3)))
  x <- round(matrix(runif(9000, -1.7, 1.7), 3000) %*% rotation)
  fit <- unmix_fastica(x)
  input_columns <- replace(fit, "unmixing", list(diag(1 / apply(x, 2, sd))))
  expect_lt(diff(estimate_mutual_information(list(input_columns, fit), x)), -0.01)
})

test_that("rows with NA are skipped, with one message", {
  x <- generate_uniform_signals()
  values <- replace(as.matrix(x), 5, NA)
  truth <- attr(x, "truth")$sources
  expect_length(capture_messages(comparison <- compare_unmixing(values, truth)), 1)
  expected <- compare_unmixing(values[-5, ], truth[-5, ])
  expect_equal(comparison$table$dependence, expected$table$dependence, tolerance = 0.02)
  expect_equal(comparison$correlations["unmix", ], expected$correlations["unmix", ])
})

test_that("SOBI separates by spectra, and JADE is left out for many components", {
  withr::local_seed(1)
  sources <- cbind(define_autoregression(0.8)(2000), define_autoregression(-0.5)(2000))
  expect_gt(min(compare_unmixing(mix_signals(sources))$correlations["SOBI", ]), 0.99)
  x <- generate_uniform_mixture(1000, max_compared_jade_count + 1)$x
  expect_identical(compare_unmixing(x)$table$method, setdiff(method_labels, "JADE"))
})
