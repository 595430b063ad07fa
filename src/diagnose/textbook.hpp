#pragma once

// Right programs that are not among the built-in methods. Without them, a student who follows another book
// would be told of a mistake.

#include <span>

#include "integrators/method.hpp"

namespace phasebox::diagnose {

/// One that is only another form of a built-in method has that method's id.
struct TextbookMethod {
  integrators::Method method;
  double stagger = 0;  ///< See Program.
};

std::span<const TextbookMethod> textbook_methods();

}  // namespace phasebox::diagnose
