# The augmented points of one pair take 16 bytes each.
max_augmented_point_count <- 5e8
# From this point count, a garbage collection takes a negligible part of the time.
min_point_count_for_gc <- 2e7
# From this component count, the early sweeps of the original do not converge.
min_initial_search_components <- 20

# Validates the search arguments of radical() and returns the plan that cpp_sweep_pairs() reads.
plan_sweeps <- function(row_count, component_count, angle_count, augment, reps, sweeps, stdev) {
  check_number(angle_count, "K", 3, 1e6)
  sweeps <- floor(check_number(sweeps, "sweeps", 0, 1000))
  if (component_count == 1) sweeps <- 0
  copy_count <- count_copies(row_count, augment, reps, stdev)
  uses_initial_search <- component_count >= min_initial_search_components && sweeps > 1
  generator <- if (copy_count > 1) RNGkind() else c("", "")
  if (!uses_initial_search) angle_count <- compute_angle_schedule(angle_count, sweeps)
  list(
    angle_counts = as.integer(angle_count),
    copy_count = if (sweeps > 0) copy_count else 1,
    noise_sd = if (copy_count > 1) stdev else 0,
    uses_initial_search = uses_initial_search,
    uses_twister = generator[1] == "Mersenne-Twister",
    uses_inversion = generator[2] == "Inversion",
    trace = get_flag_option("radical.trace", FALSE),
    is_exhaustive = FALSE
  )
}

count_copies <- function(row_count, augment, reps, stdev) {
  if (is.logical(augment)) check_flag(augment, "AUG_FLAG") else check_number(augment, "AUG_FLAG")
  if (augment == 0) reps <- 1
  check_number(reps, "reps", 1, whole = TRUE)
  if (reps > 1 && check_number(stdev, "stdev", 0, 1e6) == 0) reps <- 1
  if (as.numeric(row_count) * reps > max_augmented_point_count) {
    signal_error(
      "size_limit",
      "%d rows times `reps` = %s exceeds the limit of %.0f million points. Set `reps` lower.",
      row_count, format(reps), max_augmented_point_count / 1e6,
      fields = list(row_count = row_count, limit = max_augmented_point_count)
    )
  }
  reps
}

# The angle count of each sweep. The repeated product reproduces the rounding of the original.
compute_angle_schedule <- function(final_count, sweeps) {
  growth_factor <- 1.3
  min_early_count <- 30
  count <- final_count / growth_factor^ceiling(sweeps / 2)
  counts <- rep(max(min_early_count, floor(count)), sweeps)
  for (sweep in which(seq_len(sweeps) > sweeps / 2)) {
    count <- count * growth_factor
    counts[sweep] <- floor(count)
  }
  if (any(counts < 3)) pmax(counts, min(min_early_count, floor(final_count))) else counts
}

# The argument has the original's name, because the result records the call.
compute_principal_components <- function(X) { # nolint: object_name_linter.
  tryCatch(princomp(X), error = function(error) {
    # princomp() rejects a covariance matrix that is indefinite by rounding error.
    relative_ridge <- 1e-13
    moments <- stats::cov.wt(X)
    diag(moments$cov) <- diag(moments$cov) + relative_ridge * max(moments$cov)
    suppressWarnings(princomp(X, covmat = moments))
  })
}
