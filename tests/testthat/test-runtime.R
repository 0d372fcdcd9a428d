x <- generate_laplace_mixture(20000, 6)$x

# NA on a system without /proc.
count_threads <- function() {
  if (!dir.exists("/proc/self/task")) return(NA_integer_)
  # Linux lists a thread for a moment after it has been joined.
  Sys.sleep(0.1)
  length(dir("/proc/self/task"))
}

test_that("an interrupt is a condition, leaks no thread, and affects no later fit", {
  skip_on_os("windows")
  expected <- unmix(x)
  thread_count <- count_threads()
  # The signal arrives while C++ is running, on the first report of progress.
  settings <- get_runtime_settings(function(...) tools::pskill(Sys.getpid(), tools::SIGINT))
  plan <- plan_sweeps(nrow(x), 6, 150, 1, 30, 1000, 0.175)
  withr::local_seed(1)
  outcome <- tryCatch(cpp_sweep_pairs(x, numeric(6), expected$unmixing, plan, settings),
                      interrupt = identity)
  expect_s3_class(outcome, "interrupt")
  expect_identical(unmix(x), expected)
  skip_if(is.na(thread_count), "cannot count threads")
  expect_identical(count_threads(), thread_count)
})

test_that("running out of memory is an error, leaks no thread, and affects no later fit", {
  skip_if(Sys.which("prlimit") == "", "cannot limit memory")
  skip_if(Sys.getenv("LD_PRELOAD") != "", "sanitizers do not work under a memory limit")
  expected <- unmix(x)
  job <- parallel::mcparallel({
    # A threaded BLAS starts its own threads again after a fork.
    princomp(x)
    thread_count <- count_threads()
    pages <- scan("/proc/self/statm", n = 1, quiet = TRUE)
    page_size <- as.numeric(system2("getconf", "PAGESIZE", stdout = TRUE))
    system2("prlimit", sprintf("--pid=%d --as=%.0f:", Sys.getpid(), pages * page_size + 2e8))
    failure <- tryCatch(radical(x, reps = 2000), error = identity)
    list(class(failure)[1], count_threads() - thread_count, unmix(x))
  })
  expect_identical(parallel::mccollect(job)[[1]], list("radical_error_out_of_memory", 0L, expected))
})

test_that("progress rises from 0 to 1, and an error in reporting it stops the fit", {
  fractions <- numeric()
  settings <- get_runtime_settings(function(fraction, seconds) {
    fractions <<- c(fractions, fraction)
    if (fraction > 0 && length(fractions) > 2) stop("callback failed")
  })
  plan <- plan_sweeps(nrow(x), 6, 150, 1, 2, 1000, 0.175)
  withr::local_seed(1)
  expect_error(cpp_sweep_pairs(x, numeric(6), coef(unmix_pca(x)), plan, settings),
               "callback failed")
  expect_false(is.unsorted(c(0, fractions, 1)))
})

test_that("a progress bar appears only if enabled, and after a delay", {
  capture_progress_bar <- function(seconds, is_enabled) {
    withr::local_options(radical.progress = is_enabled)
    run <- function(settings) if (!is.null(settings$progress)) settings$progress(0.5, seconds)
    paste(capture.output(invisible(run_with_progress(run)), type = "message"), collapse = "")
  }
  expect_match(capture_progress_bar(3, TRUE), "50%.*100%")
  expect_identical(capture_progress_bar(1, TRUE), "")
  expect_identical(capture_progress_bar(3, FALSE), "")
})
