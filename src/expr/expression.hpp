#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "expr/tree.hpp"
#include "expr/vocabulary.hpp"

namespace phasebox::expr {

/// Says where the value of a name such as `k` or `bob.x` is kept, or null if the name is unknown.
/// The storage must outlive the expression.
using Resolver = std::function<const double*(std::string_view name)>;

class Machine;

/// One formula or several, compiled to give one value each. Only one thread at a time may evaluate it or its
/// copies. For many particles at a time there is Program.
class Expression {
 public:
  /// These throw Error.
  Expression(std::string_view text, const Resolver& resolve);
  Expression(const Tree& tree, const Resolver& resolve);
  Expression(std::span<const Tree> trees, const Resolver& resolve);

  /// The value of the first formula.
  double operator()() const;

  /// The value of each.
  void operator()(std::span<double> out) const;

 private:
  std::shared_ptr<Machine> machine_;
};

/// The two sides of `target = value`.
struct Assignment {
  std::string target;
  std::string value;
};

/// Throws Error.
Assignment split_assignment(std::string_view text, const Vocabulary& vocabulary);

/// True for the line of a `do` that ends the run. Throws Error.
bool is_stop(std::string_view text);

}  // namespace phasebox::expr
