#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace phasebox::expr {

/// A mistake in an expression, and the bytes of its text that hold it.
class Error : public std::runtime_error {
 public:
  Error(const std::string& message, std::size_t from, std::size_t count)
      : std::runtime_error(message), offset(from), length(count) {}

  std::size_t offset;
  std::size_t length;
};

/// Says where the value of a name such as `k` or `bob.x` is kept, or null if the name is unknown.
/// The storage must outlive the expression.
using Resolver = std::function<double*(std::string_view name)>;

/// A compiled expression. One thread at a time may evaluate it.
class Expression {
 public:
  /// Throws Error.
  Expression(std::string_view text, const Resolver& resolve);
  Expression(Expression&&) noexcept;
  Expression& operator=(Expression&&) noexcept;
  ~Expression();

  double operator()() const;

 private:
  struct Program;
  std::unique_ptr<Program> program_;
};

/// The two sides of `target = value`.
struct Assignment {
  std::string target;
  std::string value;
};

/// Throws Error.
Assignment split_assignment(std::string_view text);

/// The names that an expression reads, each once, without functions and `pi`. Throws Error.
std::vector<std::string> names_in(std::string_view text);

}  // namespace phasebox::expr
