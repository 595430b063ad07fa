#pragma once

// The names that stand in a lesson's live numbers and drawings.

#include <functional>
#include <optional>
#include <string>

#include "scene/edit/draft.hpp"

namespace phasebox::scene {

/// How a piece of text reads after a renaming, if it changes.
using Respell = std::function<std::optional<std::string>(std::string_view)>;

/// Whether the string there is part of a drawing, or words that may hold live numbers.
bool is_lesson_string(const Path& path);

std::optional<std::string> renamed_in_lesson(const Path& path, const std::string& text,
                                             const Respell& expression, const Respell& particle);

/// When what such a string names is erased, a drawing goes with it, and words lose only that number.
Change without_erased(const Draft& draft, const Path& path, const std::string& renamed);

}  // namespace phasebox::scene
