# Electrode positions in the plane of a scalp map: x points right and y to the nose. The projection
# is azimuthal equidistant about the vertex, with the Fpz-T7-Oz circumference at radius 1.

# Fewer points determine no surface beyond a plane.
min_electrode_count <- 4

# A matrix of x and y with a row for each of `channel_names`; NA where the position is unknown.
locate_electrodes <- function(channel_names, positions) {
  table <- if (is.null(positions)) compute_standard_positions() else project_positions(positions)
  if (is.null(rownames(table))) {
    if (nrow(table) != length(channel_names)) {
      signal_error("size_mismatch", paste("`positions` has %d rows and no row names, but the fit",
                                          "has %d channels. Name its rows after the channels."),
                   nrow(table), length(channel_names))
    }
    rows <- seq_along(channel_names)
  } else {
    rows <- match(channel_names, rownames(table))
    rows[is.na(rows)] <- match(normalize_channel_names(channel_names[is.na(rows)]),
                               normalize_channel_names(rownames(table)))
  }
  located <- table[rows, , drop = FALSE]
  dimnames(located) <- list(channel_names, NULL)
  check_electrodes(located, is_standard = is.null(positions))
  located
}

check_electrodes <- function(located, is_standard) {
  is_known <- stats::complete.cases(located)
  known <- located[is_known, , drop = FALSE]
  # Other naming schemes share a few names with this one: A1 to D32 includes C3 and C4.
  min_count <- max(min_electrode_count, if (is_standard) ceiling(nrow(located) / 2))
  if (nrow(known) < min_count) {
    signal_error("missing_positions",
                 paste("A scalp map needs the positions of at least %d channels, but %d of the %d",
                       "have %s. Set `positions` to a matrix with a row of x, y and z for each."),
                 min_count, nrow(known), nrow(located),
                 if (is_standard) "a 10-20 or 10-10 name" else "a row in `positions`",
                 fields = list(columns = which(!is_known)))
  }
  duplicate_index <- anyDuplicated(known)
  if (duplicate_index > 0) {
    pair <- rownames(known)[colSums(t(known) != known[duplicate_index, ]) == 0]
    signal_error("missing_positions",
                 paste("Channels %s and %s have the same position, as in a bipolar montage. Set",
                       "`positions` to a matrix with a distinct row for each channel."),
                 describe_value(pair[1]), describe_value(pair[2]))
  }
}

# "EEG Fp1-Ref" and "Fp1." both become "FP1". Obsolete 10-20 names become their 10-10 names.
normalize_channel_names <- function(channel_names) {
  # read.csv() turns the space and the hyphen into dots.
  names <- sub("^(EEG[ ._-]*)?([^ .:_/-]*).*$", "\\2", toupper(trimws(channel_names)))
  current_names <- c(T3 = "T7", T4 = "T8", T5 = "P7", T6 = "P8")[names]
  unname(ifelse(is.na(current_names), names, current_names))
}

# The 10-10 system (Chatrian, Lettich and Nelson, 1985) on a sphere whose equator is the Fpz-T7-Oz
# circumference, so that 10% of the nasion-inion arc is a quarter of the radius of the map.
compute_standard_positions <- function() {
  # Coronal rows from front to back. Positions 7 to 10 of the central three are temporal.
  rows <- c("AF", "F", "FC", "C", "CP", "P", "PO")
  lateral_rows <- c("AF", "F", "FT", "T", "TP", "P", "PO")
  to_plane <- function(radius, degrees) radius * cbind(sinpi(degrees / 180), cospi(degrees / 180))
  right <- do.call(rbind, lapply(seq_along(rows), function(index) {
    azimuth <- 18 * (index + 1)
    rbind(project_to_plane(divide_coronal_arc((4 - index) / 8, azimuth / 180)),
          to_plane(1.25, azimuth))
  }))
  prefixes <- as.vector(rbind(rows, rows, rows, rows, lateral_rows, lateral_rows))
  numbers <- rep(seq(0, 10, 2), length(rows))
  # The frontopolar, occipital, nasion and inion rows, then the earlobe and the mastoid.
  right <- rbind(right, to_plane(rep(c(1, 1.25, 1.35), c(4, 4, 2)),
                                 c(0, 18, 180, 162, 0, 18, 180, 162, 90, 115)))
  prefixes <- c(prefixes, rep(c("Fp", "O", "N", "I"), each = 2), "A", "M")
  numbers <- c(numbers, rep(c(0, 2), 4), 2, 2)
  is_lateral <- numbers > 0
  positions <- rbind(right, right[is_lateral, ] %*% diag(c(-1, 1)))
  rownames(positions) <- c(paste0(prefixes, ifelse(is_lateral, numbers, "z")),
                           paste0(prefixes, numbers - 1)[is_lateral])
  positions
}

# Five equally spaced unit vectors, on the circle through a point of the midline and two mirrored
# points of the equator, from the former to the right one. Angles are in multiples of pi.
divide_coronal_arc <- function(midline_angle, azimuth) {
  midline <- c(0, sinpi(midline_angle), cospi(midline_angle))
  chord_middle <- c(0, cospi(azimuth), 0)
  sagitta <- sqrt(sum((midline - chord_middle)^2))
  radius <- (sinpi(azimuth)^2 + sagitta^2) / (2 * sagitta)
  angles <- acos(1 - sagitta / radius) * 0:4 / 4
  rep(midline, each = 5) + outer(radius * sin(angles), c(1, 0, 0)) +
    outer(radius * (1 - cos(angles)), (chord_middle - midline) / sagitta)
}

project_to_plane <- function(points) {
  horizontal <- sqrt(points[, 1]^2 + points[, 2]^2)
  radius <- atan2(horizontal, points[, 3]) / (pi / 2)
  points[, 1:2, drop = FALSE] * ifelse(horizontal > 0, radius / horizontal, 0)
}

# Converts the argument `positions` to map coordinates, keeping its row names.
project_positions <- function(positions) {
  if (is.data.frame(positions)) positions <- convert_position_table(positions)
  if (!is.matrix(positions) || !is.numeric(positions) || !ncol(positions) %in% 2:3) {
    signal_error("invalid_argument", paste("`positions` must be a numeric matrix or a data frame",
                                           "with the columns x, y and optionally z."))
  }
  axes <- match(c("x", "y", "z")[seq_len(ncol(positions))], tolower(colnames(positions)))
  if (!anyNA(axes)) positions <- positions[, axes, drop = FALSE]
  positions[!is.finite(rowSums(positions)), ] <- NA
  known <- positions[stats::complete.cases(positions), , drop = FALSE]
  if (ncol(positions) == 2 || nrow(known) < min_electrode_count) {
    return(positions[, 1:2, drop = FALSE] / sqrt(max(rowSums(known^2), .Machine$double.xmin)))
  }
  # The centre c of the least-squares sphere solves |p|^2 = 2 c'p + constant.
  center <- qr.coef(qr(cbind(1, 2 * known)), rowSums(known^2))[-1]
  project_to_plane(sweep(positions, 2, replace(center, is.na(center), 0)))
}

convert_position_table <- function(table) {
  table <- as.data.frame(table)
  is_numeric <- vapply(table, is.numeric, logical(1))
  is_axis <- tolower(names(table)) %in% c("x", "y", "z")
  positions <- as.matrix(table[if (sum(is_axis) >= 2) is_axis else is_numeric])
  if (!all(is_numeric)) rownames(positions) <- as.character(table[!is_numeric][[1]])
  positions
}
