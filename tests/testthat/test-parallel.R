# Each test has one worker process, which runs two threads while this process waits.
inputs <- lapply(1:2, function(seed) generate_laplace_mixture(8000, 4, seed)$x)

fit_input <- function(x) {
  set.seed(1, "Mersenne-Twister")
  list(radical::unmix(x), radical::unmix_infomax(x), radical::radical(x, reps = 2)$Wopt)
}
environment(fit_input) <- globalenv()
expected <- withr::with_preserve_seed(lapply(inputs, fit_input))

test_that("a forked process gives the same results, after its parent has used threads", {
  skip_on_os("windows")
  job <- parallel::mcparallel(lapply(inputs, fit_input))
  expect_identical(parallel::mccollect(job)[[1]], expected)
})

test_that("a socket cluster and futures give the same results", {
  cluster <- parallel::makeCluster(1)
  withr::defer(parallel::stopCluster(cluster))
  parallel::clusterCall(cluster, ".libPaths", .libPaths())
  expect_identical(parallel::parLapply(cluster, inputs, fit_input), expected)

  skip_if_not_installed("future.apply")
  previous_plan <- future::plan(future::cluster, workers = cluster)
  withr::defer(future::plan(previous_plan))
  expect_identical(future.apply::future_lapply(inputs, fit_input, future.seed = NULL), expected)
})
