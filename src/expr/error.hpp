#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace phasebox::expr {

/// A mistake in an expression, and the bytes of its text that hold it.
class Error : public std::runtime_error {
 public:
  Error(const std::string& message, std::size_t from, std::size_t count)
      : std::runtime_error(message), offset(from), length(count) {}

  std::size_t offset;
  std::size_t length;
};

}  // namespace phasebox::expr
