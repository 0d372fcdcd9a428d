#' Independent components as a recipe step
#'
#' `step_unmix()` specifies a step of a recipe, from the recipes package, that replaces numeric
#' columns by their independent components. `prep()` fits the training data, and `bake()` applies
#' those weights to new data. A trained step stores the weights and none of the rows.
#'
#' `n_components` can be tuned with `tune()`; its parameter object is `dials::num_comp()`. `tidy()`
#' on a trained step gives a row for each of the `terms` and each `component`, with the unmixing
#' weight as `value` and the `mixing` weight. Reading a saved recipe loads this package.
#'
#' @param recipe A recipe.
#' @param ... Selectors of numeric columns; see `recipes::selections`.
#' @param n_components As for [unmix()], except that a count is reduced to the number of selected
#'   columns if it exceeds that.
#' @param method The name of the function that fits, such as `"unmix_fastica"`.
#' @param options A named list of further arguments for that function.
#' @param prefix The start of the names of the new columns. From ten components on, their numbers
#'   are padded with zeros.
#' @param keep_original_cols Whether to keep the selected columns.
#' @param role The role of the new columns.
#' @param skip Whether `bake()` skips the step for new data.
#' @param id A string that identifies the step.
#' @return `recipe`, with the step added.
#' @seealso [tidy.unmixing()]
#' @examples
#' \donttest{
#' # Loading recipes takes several seconds.
#' if (requireNamespace("recipes", quietly = TRUE)) {
#'   recipe <- recipes::recipe(Species ~ ., data = iris) |>
#'     step_unmix(recipes::all_numeric_predictors(), n_components = 2) |>
#'     recipes::prep()
#'   recipes::bake(recipe, iris[1:3, ])
#' }
#' }
#' @export
step_unmix <- function(recipe, ..., n_components = NULL, method = "unmix", options = list(),
                       prefix = "IC", keep_original_cols = FALSE, role = "predictor", skip = FALSE,
                       id = recipes::rand_id("unmix")) {
  check_package_installed("recipes", "step_unmix()")
  if (!inherits(recipe, "recipe")) {
    signal_error("invalid_type", "`recipe` must come from recipes::recipe(), but is %s.",
                 describe_value(recipe))
  }
  methods <- sort(grep("^unmix(_|$)", getNamespaceExports(topenv()), value = TRUE))
  recipes::add_step(recipe, recipes::step(
    subclass = "unmix", terms = rlang::enquos(...), role = role, trained = FALSE,
    n_components = n_components, method = check_choice(method, "method", methods),
    options = options, prefix = prefix,
    keep_original_cols = check_flag(keep_original_cols, "keep_original_cols"),
    columns = NULL, weights = NULL, skip = skip, id = id,
    # Unserialising a namespace loads it, which registers the methods below in a new R process.
    # It is an attribute because tune searches the elements of a step, and fails on an environment.
    package = structure("radical", namespace = topenv())
  ))
}

# lintr recognises only the methods of imported generics.
# nolint start: object_name_linter.

#' @exportS3Method recipes::prep
prep.step_unmix <- function(x, training, info = NULL, ...) {
  x$columns <- recipes::recipes_eval_select(x$terms, training, info)
  x$trained <- TRUE
  if (length(x$columns) == 0) return(x)
  n_components <- x$n_components
  if (is.numeric(n_components)) n_components <- pmin(n_components, length(x$columns))
  values <- as_data_matrix(training[x$columns], "training", allow_missing = TRUE)
  fit <- do.call(x$method, c(list(values, n_components), x$options))
  labels <- recipes::names0(ncol(fit$unmixing), x$prefix)
  x$weights <- list(center = fit$center, unmixing = `colnames<-`(fit$unmixing, labels),
                    mixing = `rownames<-`(fit$mixing, labels))
  x
}

#' @exportS3Method recipes::bake
bake.step_unmix <- function(object, new_data, ...) {
  if (length(object$columns) == 0) return(new_data)
  recipes::check_new_data(object$columns, object, new_data)
  weights <- object$weights
  components <- if (nrow(new_data) == 0) weights$unmixing[0, , drop = FALSE] else
    apply_affine_transform(as_data_matrix(new_data[object$columns], "new_data", TRUE),
                           weights$unmixing, weights$center)
  if (!object$keep_original_cols) new_data <- new_data[!names(new_data) %in% object$columns]
  labels <- colnames(weights$unmixing)
  check_new_names(labels, names(new_data), "Set another `prefix` in step_unmix().")
  new_data[labels] <- lapply(seq_along(labels), function(index) unname(components[, index]))
  new_data
}

#' @export
print.step_unmix <- function(x, width = max(20, getOption("width") - 30), ...) {
  recipes::print_step(x$columns, x$terms, x$trained, "Independent components of ", width)
  invisible(x)
}

#' @exportS3Method generics::tidy
tidy.step_unmix <- function(x, ...) {
  if (is.null(x$weights)) {
    terms <- if (x$trained) character() else unname(recipes::sel2char(x$terms))
    return(tibble::tibble(terms = terms, component = NA_character_, value = NA_real_,
                          mixing = NA_real_, id = x$id))
  }
  weights <- tabulate_weights(x$weights)
  tibble::tibble(terms = weights$column, component = weights$component, value = weights$unmixing,
                 mixing = weights$mixing, id = x$id)
}

#' @exportS3Method generics::tunable
tunable.step_unmix <- function(x, ...) {
  # The default range is that of recipes::step_pca().
  tibble::tibble(name = "n_components",
                 call_info = list(list(pkg = "dials", fun = "num_comp", range = c(1L, 4L))),
                 source = "recipe", component = "step_unmix", component_id = x$id)
}

#' @exportS3Method generics::required_pkgs
required_pkgs.step_unmix <- function(x, ...) as.vector(x$package)

# nolint end
