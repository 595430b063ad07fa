#include "scene/edit/resize.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/text.hpp"
#include "scene/formulas.hpp"

namespace phasebox::scene {

void follow_members(Draft& draft, const Scene& scene, Thing generator) {
  if (generator.kind->makes.renumbering == nullptr) return;
  const auto numbers = generator.kind->makes.renumbering(draft, scene, generator.index);
  const std::string stem = name_of(scene, generator) + '_';
  Renaming moved;
  Renaming gone;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (numbers[i] == i) continue;
    (numbers[i] ? moved : gone).particles[stem + std::to_string(i)] =
        numbers[i] ? stem + std::to_string(*numbers[i]) : "";
  }
  if (const std::vector<Reference> lost = find_references(draft, scene, gone); !lost.empty()) {
    const Path& user = lost.front().path;
    const std::string place = user.size() > 1 && user[1].index
                                  ? fmt::format("{} {}", user[0].key, *user[1].index + 1)
                                  : user.back().key;
    throw std::invalid_argument(
        fmt::format("{} uses {}, which lies outside the new size; change or erase it first", place,
                    base::in_quotes(draft.string(user).value())));
  }
  std::vector<Change> changes;
  for (const auto& [path, renamed] : find_references(draft, scene, moved))
    changes.push_back({path, Value::text(renamed)});
  draft.change(changes);
}

std::optional<double> number_at(const Draft& draft, const Scene& scene, const Path& path) {
  const std::optional<std::string> text = draft.string(path);
  if (!text) return draft.number(path);
  try {
    return constant_in(vocabulary_of(scene), *text);
  } catch (const expr::Error&) {
    return std::nullopt;
  }
}

}  // namespace phasebox::scene
