# The data and arguments of one call of radical(), all chosen by `seed`. The original takes about
# 130 ns for each unit of `max_work`.
generate_original_case <- function(seed, max_work = 2e6) {
  withr::with_seed(seed, {
    columns <- sample(c(2, 2, 3, 3, 4, 5, sample(6:19, 2)), 1)
    rows <- round(exp(runif(1, log(max(20, 2 * columns)), log(min(70000, max_work / 100)))))
    rows <- min(rows, 50000)
    arguments <- list(
      n.comp = max(2, columns - sample(0:3, 1)), K = sample(c(12, 31.5, 64, 150, 200), 1),
      AUG_FLAG = sample(0:1, 1), reps = sample(c(1, 2, 7, 40), 1),
      sweeps = sample(c(1, 2, 2.5, 3, 6), 1), stdev = sample(c(0.03, 0.1, 0.4), 1)
    )[runif(6) < 0.4]
    x <- generate_mixture(rows, columns, draw_any, seed)$x + rep(rnorm(columns), each = rows)
  })
  for (reduction in list(list(sweeps = 2), list(reps = 3), list(sweeps = 1), list(K = 30),
                       list(AUG_FLAG = 0), list(K = 9))) {
    if (estimate_work(x, arguments) > max_work) arguments[names(reduction)] <- reduction
  }
  c(list(X = x), arguments)
}

estimate_work <- function(x, arguments) {
  a <- utils::modifyList(list(n.comp = ncol(x), K = 150, AUG_FLAG = 1, reps = 30), arguments)
  sweeps <- if (is.null(a$sweeps)) a$n.comp - 1 else a$sweeps
  nrow(x) * (if (a$AUG_FLAG == 0) 1 else a$reps) * a$K * sweeps * choose(a$n.comp, 2)
}

# The result of a call under a seed, and the next draw of the generator.
run_case <- function(fun, case, seed) {
  withr::with_seed(seed, list(fit = do.call(fun, case), next_draw = runif(1)))
}
