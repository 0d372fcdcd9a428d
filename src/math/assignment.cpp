#include "math/assignment.h"

#include <limits>
#include <utility>

namespace radical {

using std::size_t;

namespace {

size_t find_nearest_unvisited(const std::vector<double>& distance,
                              const std::vector<bool>& visited) {
  size_t nearest = distance.size();
  for (size_t j = 0; j < distance.size(); ++j) {
    if (!visited[j] && (nearest == distance.size() || distance[j] < distance[nearest])) nearest = j;
  }
  return nearest;
}

}  // namespace

// The Hungarian algorithm (Kuhn, 1955): adds each row along a shortest augmenting path. Column
// potentials keep every reduced cost non-negative, so Dijkstra's algorithm finds that path.
std::vector<size_t> solve_assignment(const double* cost, size_t row_count, size_t column_count) {
  const size_t unassigned = column_count;
  std::vector<size_t> assigned_column(row_count, unassigned);
  std::vector<size_t> assigned_row(column_count, unassigned);
  std::vector<double> potential(column_count);
  const auto get_reduced_cost = [&](size_t row, size_t j) {
    return cost[j * row_count + row] - potential[j];
  };

  for (size_t new_row = 0; new_row < row_count; ++new_row) {
    std::vector<double> distance(column_count, std::numeric_limits<double>::infinity());
    std::vector<size_t> predecessor(column_count);
    std::vector<bool> visited(column_count);
    size_t row = new_row;
    size_t nearest = unassigned;
    for (double path_cost = 0; row != unassigned;) {
      for (size_t j = 0; j < column_count; ++j) {
        if (visited[j] || !(path_cost + get_reduced_cost(row, j) < distance[j])) continue;
        distance[j] = path_cost + get_reduced_cost(row, j);
        predecessor[j] = row;
      }
      nearest = find_nearest_unvisited(distance, visited);
      visited[nearest] = true;
      row = assigned_row[nearest];
      if (row != unassigned) path_cost = distance[nearest] - get_reduced_cost(row, nearest);
    }
    for (size_t j = 0; j < column_count; ++j) {
      if (visited[j]) potential[j] += distance[j] - distance[nearest];
    }
    for (size_t j = nearest; j != unassigned;) {
      assigned_row[j] = predecessor[j];
      std::swap(j, assigned_column[predecessor[j]]);
    }
  }
  return assigned_column;
}

}  // namespace radical
