#pragma once

// Works out which bytes to change for each way that TOML has of writing a table or a list.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/edit/outline.hpp"
#include "scene/edit/value.hpp"

namespace phasebox::scene {

/// Puts `text` in place of the bytes [begin, end).
struct Splice {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;
};

/// Splices may overlap only if they delete.
std::string spliced(std::string_view text, std::vector<Splice> splices);

/// For a path that is missing, or is one stretch of text.
Splice plan_set(std::string_view text, const Outline& file, const Path& path, const Value& value);
std::vector<Splice> plan_removal(std::string_view text, const Outline& file,
                                 std::vector<const Outline*> gone);
Splice plan_append(std::string_view text, const Outline& file, const Path& list,
                   std::span<const std::vector<Entry>> tables);
std::vector<Splice> plan_swap(std::string_view text, const Outline& first, const Outline& second);

}  // namespace phasebox::scene
