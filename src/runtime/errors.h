// The exceptions of the core. Their messages name no R argument; the bindings add that advice.
#pragma once

#include <stdexcept>
#include <string>

namespace radical {

class Error : public std::runtime_error {
 public:
  Error(const char* cause, const std::string& message)
      : std::runtime_error(message), cause_(cause) {}

  // Identifies the subclass outside C++.
  const char* get_cause() const { return cause_; }

 private:
  const char* cause_;
};

struct SingularMatrixError : Error {
  explicit SingularMatrixError(const std::string& message) : Error("singular_matrix", message) {}
};

struct DecompositionError : Error {
  explicit DecompositionError(const std::string& message) : Error("decomposition", message) {}
};

struct ValueRangeError : Error {
  explicit ValueRangeError(const std::string& message) : Error("value_range", message) {}
};

struct OverflowError : Error {
  explicit OverflowError(const std::string& message) : Error("overflow", message) {}
};

struct FilterRankError : Error {
  explicit FilterRankError(const std::string& message) : Error("filter_rank", message) {}
};

struct DependentStartError : Error {
  explicit DependentStartError(const std::string& message) : Error("dependent_start", message) {}
};

struct ShapeError : Error {
  explicit ShapeError(const std::string& message) : Error("invalid_shape", message) {}
};

}  // namespace radical
