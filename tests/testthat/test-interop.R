test_that("tidy(), glance() and augment() describe a fit", {
  skip_if_not_installed("generics")
  fit <- unmix_fastica(iris[1:4], n_components = 2, subset = 1:140)
  weights <- generics::tidy(fit)
  expect_identical(nrow(weights), 8L)
  expect_identical(weights$mixing, fit$mixing[cbind(weights$component, weights$column)])
  expect_identical(weights$unmixing, fit$unmixing[cbind(weights$column, weights$component)])

  variances <- prcomp(iris[1:140, 1:4])$sdev^2
  expect_equal(generics::glance(fit), data.frame(
    method = "fastica", n_components = 2L, n_columns = 4L, nobs = 140L, n_excluded = 10L,
    variance = sum(variances[1:2]) / sum(variances), converged = TRUE, iterations = fit$iterations
  ))

  expected <- cbind(iris, .IC1 = unname(fit$sources[, 1]), .IC2 = unname(fit$sources[, 2]))
  expect_equal(generics::augment(fit, iris), expected)
  expect_equal(generics::augment(fit), expected[-5])
  expect_equal(generics::augment(fit, newdata = iris[7, ]), expected[7, ])
  expect_equal(generics::augment(fit, newdata = unlist(iris[1, 1:4])), expected[1, -5])
  expect_error(generics::augment(fit, iris[1:9, ]), class = "radical_error_size_mismatch")
  expect_error(generics::augment(fit, expected), class = "radical_error_invalid_name")
  expect_equal(generics::augment(unmix_pca(EuStockMarkets))$time, as.vector(time(EuStockMarkets)))
})

test_that("step_unmix() applies the weights of the training data to new data", {
  # lubridate, which recipes loads, otherwise asks the operating system for the time zone.
  withr::local_envvar(TZ = "UTC")
  skip_if_not_installed("recipes")
  base <- recipes::recipe(Species ~ ., data = iris[1:120, ])
  untrained <- step_unmix(base, recipes::all_numeric_predictors(), n_components = 2,
                          method = "unmix_fastica", options = list(contrast = "exp"), id = "ica")
  trained <- recipes::prep(untrained)
  fit <- unmix_fastica(iris[1:120, 1:4], 2, contrast = "exp")
  new_data <- iris[121:150, 5:1]
  new_data$Sepal.Width[3] <- NA
  baked <- recipes::bake(trained, new_data)
  expect_named(baked, c("Species", "IC1", "IC2"))
  expect_equal(unname(as.matrix(baked[2:3])), unname(predict(fit, new_data)))
  expect_identical(dim(recipes::bake(trained, iris[0, ])), c(0L, 3L))
  expect_identical(generics::tidy(trained, 1)$value, as.vector(coef(fit)))
  expect_identical(generics::tidy(untrained, 1)$terms, "recipes::all_numeric_predictors()")
  expect_true("radical" %in% generics::required_pkgs(trained))
  expect_identical(generics::tunable(untrained$steps[[1]])$name, "n_components")

  untrained$steps[[1]] <- update(untrained$steps[[1]], n_components = 9, keep_original_cols = TRUE)
  expect_named(recipes::bake(recipes::prep(untrained), NULL), c(names(iris), paste0("IC", 1:4)))
  expect_error(recipes::prep(step_unmix(untrained, "Sepal.Width", method = "unmix_pca")), "prefix")
  expect_named(recipes::bake(recipes::prep(step_unmix(base)), NULL), names(iris))
  expect_error(step_unmix(base, method = "radical"), class = "radical_error_invalid_argument")
})
