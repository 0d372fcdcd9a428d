x <- generate_laplace_mixture(1000, 4)$x + rep(1:4, each = 1000)
dimnames(x) <- list(paste0("r", 1:1000), c("a", "b", "c", "d"))
fit <- unmix_fastica(x, 3)
get_contribution <- function(component) outer(fit$sources[, component], fit$mixing[component, ])

test_that("predict() matches columns by name and takes a single row", {
  expect_identical(predict(fit), fit$sources)
  expect_equal(predict(fit, x[5, 4:1, drop = FALSE]), fit$sources[5, , drop = FALSE])
  expect_equal(c(predict(fit, x[5, 4:1])), unname(fit$sources[5, ]))
  expect_equal(predict(fit, data.frame(note = "n", x[1:3, ])), fit$sources[1:3, ])
  expect_equal(predict(fit, cbind(other = NA, x)), fit$sources)
  expect_error(predict(fit, x[, 1:3]), "\"d\"", class = "radical_error_unknown_column")
  expect_error(predict(fit, cbind(x, a = 1)), "\"a\"", class = "radical_error_duplicate_column")
  expect_error(predict(fit, unname(x[, 1:3])), "has 3 columns, but the fit has 4",
               class = "radical_error_size_mismatch")
  expect_error(predict(fit, new_data = x), "new_data", class = "radical_error_invalid_argument")
})

test_that("`drop` and `keep` select components, and both retain the residual", {
  expected <- x - get_contribution(2)
  for (newdata in list(NULL, x)) {
    for (drop in list(2, "IC2", c(FALSE, TRUE, FALSE))) {
      expect_equal(reconstruct(fit, drop, newdata), expected)
    }
    expect_equal(reconstruct(fit, newdata = newdata, keep = c(3, 1)), expected)
    expect_equal(reconstruct(fit, newdata = newdata, keep = integer()), reconstruct(fit, 1:3))
  }
  expect_identical(reconstruct(fit, newdata = x), x)
  expect_error(reconstruct(fit, 4), "are 1 to 3", class = "radical_error_unknown_component")
  expect_error(reconstruct(fit, 1, keep = 2), class = "radical_error_invalid_argument")
  expect_error(reconstruct(x), "`fit`", class = "radical_error_invalid_type")
})

test_that("fitted() and residuals() split the data as `residual = FALSE` does", {
  center <- rep(fit$center, each = 1000)
  expect_equal(fitted(fit), fit$sources %*% fit$mixing + center)
  expect_equal(fitted(fit) + residuals(fit), x)
  for (newdata in list(NULL, x)) {
    expect_equal(reconstruct(fit, newdata = newdata, keep = 2, residual = FALSE),
                 get_contribution(2) + center)
  }
  expect_equal(residuals(unmix_fastica(x)), 0 * x)
})

test_that("reconstruct() returns all columns of `newdata` in its order", {
  newdata <- cbind(x[, 4:3], other = c(NA, 2:1000), x[, 2:1])
  for (residual in c(TRUE, FALSE)) {
    result <- reconstruct(fit, 2, newdata, residual = residual)
    expect_identical(dimnames(result), dimnames(newdata))
    expect_identical(result[, "other"], newdata[, "other"])
    expect_equal(result[, colnames(x)], reconstruct(fit, 2, residual = residual))
  }
  frame <- data.frame(label = gl(2, 500), newdata)
  result <- reconstruct(fit, 2, frame)
  expect_identical(result[c("label", "other")], frame[c("label", "other")])
  expect_equal(as.matrix(result[-1]), reconstruct(fit, 2, newdata))
})

test_that("a status channel is not fitted, and is returned unchanged with the metadata", {
  recording <- as_signals(cbind(x[, 1:2], Status = rep(0:1, 500), x[, 3:4]), rate = 100)
  attr(recording, "kind")$channels <- data.frame(
    name = colnames(recording), unit = "uV", passthrough = colnames(recording) == "Status"
  )
  fit <- unmix(recording)
  expect_identical(rownames(coef(fit)), colnames(x))
  expect_equal(reconstruct(fit), recording)
  cleaned <- reconstruct(fit, 1, recording)
  expect_equal(reconstruct(fit, 1), cleaned)
  expect_identical(attributes(cleaned), attributes(recording))
  expect_identical(cleaned[, "Status"], recording[, "Status"])
})

test_that("an edited fit is an error that names the element", {
  fit <- unmix(x, 3)
  edits <- list(
    unmixing = fit$unmixing[, 0], unmixing = "a", unmixing = NULL, mixing = fit$mixing[-1, ],
    center = fit$center[-1], sources = fit$sources[0, ], sources = fit$sources[, -1],
    residual = fit$residual[-1, ], crosstalk = diag(2), excluded_rows = 1001L,
    excluded_rows = NA_integer_, excluded_rows = NaN, excluded_rows = "1", method = "other",
    prefilter = NA_character_, passthrough = list(values = diag(2)), passthrough = 1
  )
  for (index in seq_along(edits)) {
    edited <- replace(fit, names(edits)[index], edits[index])
    for (accessor in list(predict, reconstruct, fitted, residuals, nobs, summary)) {
      error <- expect_error(accessor(edited), class = "radical_error_invalid_fit")
      expect_identical(error$element, names(edits)[index])
    }
  }
  expect_error(predict(replace(fit, "format_version", 3L)), "Update the package",
               class = "radical_error_invalid_fit")
})

test_that("a fit without its rows still applies to new data", {
  reduced <- replace(fit, c("sources", "residual"), list(NULL))
  expect_equal(predict(reduced, x), fit$sources)
  expect_equal(reconstruct(reduced, 1, x), reconstruct(fit, 1))
})
