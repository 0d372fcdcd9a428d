#pragma once

#include <cstddef>
#include <vector>

namespace radical {

// Assigns a distinct column to each row of the column-major matrix `cost`, minimizing the total
// cost. Requires `row_count` <= `column_count`.
std::vector<std::size_t> solve_assignment(const double* cost, std::size_t row_count,
                                          std::size_t column_count);

}  // namespace radical
