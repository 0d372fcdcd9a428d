recorded <- readRDS(test_path("fixtures", "original.rds"))

# The rotation with the minimum sum of log m-spacings, by brute force.
find_rotation_in_r <- function(points, m) {
  make_rotation <- function(angle) cbind(c(cos(angle), -sin(angle)), c(sin(angle), cos(angle)))
  angles <- seq(-pi / 4, pi / 4, length.out = 150)[-150]
  sums <- vapply(angles, function(angle) {
    sum(log(diff(apply(points %*% make_rotation(angle), 2, sort), m)))
  }, numeric(1))
  make_rotation(angles[which.min(sums)])
}

test_that("it gives the published function's results and generator state", {
  expect_gt(length(recorded), 30)
  for (expected in recorded) {
    case <- generate_original_case(expected$seed)
    actual <- run_case(radical, case, expected$seed)
    expect_equal(actual$fit$Wopt, expected$unmixing, tolerance = 1e-10, info = expected$seed)
    expect_equal(actual$fit$Yopt, case$X %*% expected$unmixing, tolerance = 1e-10)
    expect_identical(actual$next_draw, expected$next_draw)
  }
})

test_that("it is quiet, and traces the published function's lines on request", {
  traced <- Filter(function(case) length(case$lines) > 0, recorded)
  expect_gt(length(traced), 5)
  for (expected in traced) {
    case <- generate_original_case(expected$seed)
    run <- function() invisible(run_case(radical, case, expected$seed))
    expect_silent(run())
    lines <- withr::with_options(list(radical.trace = TRUE), capture.output(run()))
    expect_identical(lines, expected$lines)
  }
})

test_that("the signature and the return list are the published ones", {
  expect_identical(
    vapply(formals(radical), deparse, ""),
    c(X = "", n.comp = "dim(X)[2]", K = "150", AUG_FLAG = "1", reps = "30",
      sweeps = "n.comp - 1", stdev = "0.175")
  )
  X <- as.matrix(USArrests) # nolint: object_name_linter.
  fit <- radical(USArrests, 3)
  expect_identical(attributes(fit), list(names = c("Wopt", "Yopt", "pc", "center")))
  expect_identical(dimnames(fit$Wopt), list(colnames(X), NULL))
  expect_equal(fit$Yopt, X %*% fit$Wopt)
  expect_identical(fit$pc, princomp(X))
  expect_identical(fit$center, fit$pc$center)
  expect_null(dimnames(radical(unname(X))$Yopt))
})

test_that("any generator gives the rotation of a plain R search, and is left in its state", {
  x <- generate_uniform_mixture(100, 2)$x
  pc <- princomp(x)
  z <- pc$scores / rep(pc$sdev, each = 100)
  run_reference <- function() {
    noise <- matrix(rnorm(800, sd = 0.5), ncol = 2, byrow = TRUE)
    find_rotation_in_r(z[rep(1:100, 4), ] + noise, 10)
  }
  run_package <- function() {
    fit <- radical(x, reps = 4, stdev = 0.5)
    unname(pc$sdev * crossprod(pc$loadings, fit$Wopt))
  }
  for (kind in c("Mersenne-Twister", "L'Ecuyer-CMRG", "Wichmann-Hill", "Knuth-TAOCP-2002")) {
    for (normal in c("Inversion", "Box-Muller", "Ahrens-Dieter", "Kinderman-Ramage")) {
      run <- function(search) {
        withr::with_seed(3, list(search(), .Random.seed), kind, normal)
      }
      expect_equal(run(run_package), run(run_reference), info = paste(kind, normal))
    }
  }
})

test_that("the fast search chooses the exhaustive search's angle with all kernels", {
  for (seed in 1:80) expect_false(any(detect_search_errors(generate_pair(seed, 8000))), info = seed)
})

test_that("the default generator ends in the state of rnorm() from any position in its block", {
  x <- generate_uniform_mixture(13, 2)$x
  # With `reps` = 12, a pair takes one whole block of 624 words.
  for (reps in c(2, 12, 200)) {
    for (skipped_count in c(0, 1, 623, 624)) {
      get_state <- function(code) {
        withr::with_seed(1, list(runif(skipped_count), code, .Random.seed)[[3]])
      }
      expect_identical(get_state(radical(x, reps = reps)), get_state(rnorm(26 * reps)))
    }
  }
  withr::local_preserve_seed()
  withr::local_rng_version(as.character(getRversion()))
  rm(".Random.seed", envir = globalenv())
  radical(x)
  expect_length(.Random.seed, 626)
})

test_that("over 2^21 points, which are sorted in slices, give the angle of the fast search", {
  pair <- list(z = scale(generate_uniform_mixture(3000, 2)$sources), seed = 1, reps = 700, K = 3,
               stdev = 0.175)
  expect_equal(compute_pair_rotation(pair, exhaustive = TRUE), diag(2))
  expect_equal(compute_pair_rotation(pair), diag(2))
})

test_that("an interrupt while tracing joins the threads, and the next call works", {
  skip_if_not(dir.exists("/proc/self/task"))
  x <- generate_laplace_mixture(30, 12)$x
  expected <- radical(x, AUG_FLAG = 0, K = 5)
  thread_count <- length(list.files("/proc/self/task"))
  withr::local_options(radical.threads = 2)
  run_until_timeout <- function() {
    withr::local_options(radical.trace = TRUE)
    withr::local_output_sink(nullfile())
    withr::defer(setTimeLimit())
    # Printing checks this limit, as it checks for an interrupt.
    setTimeLimit(elapsed = 0.075)
    repeat radical(x, AUG_FLAG = 0, sweeps = 1000)
  }
  expect_error(run_until_timeout(), class = "simpleError")
  expect_lte(length(list.files("/proc/self/task")), thread_count)
  expect_identical(radical(x, AUG_FLAG = 0, K = 5), expected)
})

test_that("the binding rejects arguments of the wrong shape", {
  x <- generate_laplace_mixture(100, 3)$x
  plan <- plan_sweeps(100, 3, 150, 1, 30, 2, 0.175)
  expect_shape_error <- function(data = x, center = numeric(3), weights = diag(3), ...) {
    expect_error(cpp_sweep_pairs(data, center, weights, utils::modifyList(plan, list(...)),
                                 get_runtime_settings()), class = "radical_error_invalid_shape")
  }
  expect_shape_error(data = x[1, , drop = FALSE])
  expect_shape_error(center = 0)
  expect_shape_error(weights = diag(2))
  expect_shape_error(angle_counts = 1L)
  expect_shape_error(angle_counts = 30)
  expect_shape_error(copy_count = 0)
})

test_that("a minimum that is one angle wide is found among many rows", {
  for (seed in 1:10) {
    sources <- withr::with_seed(seed, {
      cbind(sample(40, 8000, TRUE), rnorm(8000)) + rnorm(16000) / 50
    })
    angle <- (13 * seed / 149 - 0.5) * pi / 2
    z <- scale(sources) %*% cbind(c(cos(angle), sin(angle)), c(-sin(angle), cos(angle)))
    pair <- list(z = z, seed = seed, reps = 1, K = 150)
    expect_false(any(detect_search_errors(pair)), info = seed)
  }
})

test_that("-45 degrees is chosen in its tie with +45", {
  sources <- generate_uniform_mixture(3000, 2)$sources
  pair <- list(z = sources %*% cbind(c(1, 1), c(-1, 1)) / sqrt(2), seed = 1, reps = 1, K = 7)
  expect_equal(compute_pair_rotation(pair), cbind(c(1, 1), c(-1, 1)) / sqrt(2))
})

test_that("ties do not bias the search, and breaking them draws no random number", {
  withr::local_seed(1)
  tied <- generate_tied_mixtures()
  cases <- c(tied, list(
    poisson = mix_sources(matrix(rpois(30000, 2), ncol = 3)),
    seldom_repeated = mix_sources(matrix(rpois(60000, 3), ncol = 6)),
    printed = replace(tied$eight_bits, "x", list(round(tied$eight_bits$x / 255, 4)))
  ))
  state <- .Random.seed
  check_each(cases, function(case) {
    expect_separates(radical(case$x, AUG_FLAG = 0)$Wopt, case$mixing, 0.06)
  })
  expect_identical(radical(cases$silence$x, stdev = 0), radical(cases$silence$x, AUG_FLAG = 0))
  expect_identical(.Random.seed, state)
})

test_that("mildly rounded or resampled rows are searched as they are", {
  smooth <- generate_laplace_mixture(2500, 2)$x
  resampled <- smooth[withr::with_seed(1, sample(2500, replace = TRUE)), ]
  for (x in list(round(smooth, 2), resampled)) {
    pc <- princomp(x)
    z <- unname(pc$scores) / rep(pc$sdev, each = 2500)
    expect_equal(scale(radical(x, AUG_FLAG = 0)$Yopt, scale = FALSE),
                 z %*% find_rotation_in_r(z, 50), ignore_attr = TRUE)
  }
})

test_that("no sweeps, or one component, give the whitening alone", {
  x <- generate_laplace_mixture(500, 3)$x
  pc <- princomp(x)
  whitening <- unname(unclass(pc$loadings)) / rep(pc$sdev, each = 3)
  expect_equal(radical(x, sweeps = 0)$Wopt, whitening)
  expect_equal(radical(x, n.comp = 1)$Wopt, whitening[, 1, drop = FALSE])
})

test_that("a schedule that falls under 3 angles is raised to K", {
  expect_equal(compute_angle_schedule(3, 3), c(30, 3, 3))
  expect_equal(compute_angle_schedule(150, 3), c(88, 115, 150))
})

test_that("long schedules keep enough angles", {
  withr::local_seed(1)
  data <- generate_uniform_mixture(1000, 2)
  expect_separates(radical(data$x, sweeps = 40)$Wopt, data$mixing, 0.04)
  data <- generate_uniform_mixture(1500, 36)
  expect_separates(radical(data$x, reps = 2)$Wopt, data$mixing, 1)
})

test_that("20 or more components are nearly as accurate as with unmix()", {
  data <- generate_mixture(4000, 22, function(n) sample(draws[1:5], 1)[[1]](n))
  best <- amari_error(unmix(data$x), data$mixing)
  expect_separates(radical(data$x, AUG_FLAG = 0)$Wopt, data$mixing, 2 * best)
})

test_that("invalid arguments are errors that name them", {
  x <- generate_laplace_mixture(100, 3)$x
  invalid <- list(
    n.comp = list(0, NA, integer(0), 4, "2"), K = list(2, NA, 1e9), sweeps = list(-1, Inf),
    reps = list(0, 2.5, 1e9), stdev = list(-0.1, NaN), AUG_FLAG = list(NA, "yes")
  )
  for (name in names(invalid)) {
    for (value in invalid[[name]]) {
      expect_error(do.call(radical, stats::setNames(list(x, value), c("X", name))), name,
                   class = "radical_error")
    }
  }
  expect_error(radical(x, components = 2), "components")
  expect_silent(radical(x, K = 40.5, sweeps = 1.5, AUG_FLAG = 0, reps = 0, stdev = -1))
})

# The stored matrix is an earlier result of this call. Instruction sets differ by about 2e-5.
test_that("the result at 20 components does not change when the shared solvers are tuned", {
  expected <- readRDS(test_path("fixtures", "many-components.rds"))
  actual <- radical(generate_laplace_mixture(6000, 20)$x, AUG_FLAG = 0, K = 31)$Wopt
  expect_lt(max(abs(actual - expected)), 2e-4)
})
