# Installs the package in the working directory and runs its tests. Tests that need a suggested
# package are skipped without it.
source("inst/scripts/install.R")
# One of the dependencies of testthat would otherwise need a system library.
Sys.setenv(USE_BUNDLED_LIBUV = "1")
install_missing_packages(c("testthat", "withr"))

results <- as.data.frame(testthat::test_dir(
  "tests/testthat", reporter = "summary", package = "radical", load_package = "installed",
  stop_on_failure = FALSE
))
failed_count <- sum(results$failed > 0 | results$error | results$warning > 0)
skipped_count <- sum(results$skipped)
cat(sprintf("%d passed, %d failed, %d skipped\n",
            nrow(results) - failed_count - skipped_count, failed_count, skipped_count))
quit(status = as.integer(failed_count > 0))
