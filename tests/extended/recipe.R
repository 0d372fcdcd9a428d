# Checks that step_unmix() is tuned inside a resampled workflow, and that a saved recipe works in an
# R process that has not loaded this package. Needs tune, workflows, parsnip, rsample and yardstick.
library(radical)

# The outcome depends on the source of least variance, so only four components predict it.
set.seed(1)
sources <- matrix(runif(2400), ncol = 4)
data <- data.frame(sources %*% (c(8, 4, 2, 1) * matrix(rnorm(16), 4)), y = sources[, 4])
recipe <- recipes::recipe(y ~ ., data) |>
  step_unmix(recipes::all_numeric_predictors(), n_components = tune::tune())
workflow <- workflows::workflow(recipe, parsnip::linear_reg())
results <- tune::tune_grid(workflow, rsample::vfold_cv(data, v = 3), grid = 4,
                           metrics = yardstick::metric_set(yardstick::rmse))
best <- tune::select_best(results, metric = "rmse")
stopifnot(nrow(tune::collect_metrics(results)) == 4, best$n_components == 4)

trained <- recipes::prep(tune::finalize_recipe(recipe, best))
file <- tempfile(fileext = ".rds")
saveRDS(list(recipe = trained, data = data, expected = recipes::bake(trained, data)), file)
script <- paste("saved <- readRDS(commandArgs(TRUE));",
                "stopifnot(identical(recipes::bake(saved$recipe, saved$data), saved$expected))")
status <- system2(file.path(R.home("bin"), "Rscript"), c("-e", shQuote(script), shQuote(file)))
stopifnot(status == 0)
cat("The tuned workflow and the saved recipe work.\n")
