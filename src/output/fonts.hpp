#pragma once

#include "base/resource.hpp"

namespace phasebox::output {

/// The typefaces of the window and of exported pictures, named as in "Inter-Regular.ttf".
std::span<const base::Resource> fonts();

}  // namespace phasebox::output
