#include "scene/edit/lesson_names.hpp"

#include <algorithm>

#include "scene/drawing.hpp"

namespace phasebox::scene {
namespace {

/// How many steps of the path lead to a drawing's table; 0 if they do not.
std::size_t drawing_depth(const Path& path) {
  if (path.size() > 2 && path[0].key == "drawing") return 2;
  return path.size() > 4 && path[0].key == "slide" && path[2].key == "drawing" ? 4 : 0;
}

bool holds_live_numbers(const Path& path) {
  if (path.size() == 1) return path[0].key == "about" || path[0].key == "try";
  if (drawing_depth(path) > 0) return path.back().key == "text";
  constexpr std::array words{"title", "text", "question", "choices", "answer"};
  return path[0].key == "slide" && std::ranges::find(words, path[2].key) != words.end();
}

void replace_part(std::string& copy, const std::string& text, std::string_view part, std::string_view by) {
  copy.replace(static_cast<std::size_t>(part.data() - text.data()), part.size(), by);
}

}  // namespace

bool is_lesson_string(const Path& path) { return drawing_depth(path) > 0 || holds_live_numbers(path); }

std::optional<std::string> renamed_in_lesson(const Path& path, const std::string& text,
                                             const Respell& expression, const Respell& particle) {
  std::string result = text;
  if (holds_live_numbers(path)) {
    const std::vector<LiveNumber> numbers = live_numbers_in(text);
    for (auto number = numbers.rbegin(); number != numbers.rend(); ++number) {
      if (const auto renamed = expression(number->inside.subject))
        replace_part(result, text, number->inside.subject, *renamed);
    }
  } else if (const std::string& key = path[drawing_depth(path)].key; key != "shape" && key != "color") {
    const std::string_view subject = read_qualified(text).subject;
    const bool whole_point = key == "points" && path.size() <= drawing_depth(path) + 2;
    std::optional<std::string> renamed = whole_point ? particle(subject) : std::nullopt;
    if (!renamed && (!whole_point || split_coordinates(subject).size() > 1)) renamed = expression(subject);
    if (renamed) replace_part(result, text, subject, *renamed);
  }
  return result != text ? std::optional(result) : std::nullopt;
}

Change without_erased(const Draft& draft, const Path& path, const std::string& renamed) {
  if (!holds_live_numbers(path)) {
    Path drawing = path;
    drawing.erase(drawing.begin() + static_cast<std::ptrdiff_t>(drawing_depth(path)), drawing.end());
    return {drawing, std::nullopt};
  }
  const std::string text = draft.string(path).value();
  const std::vector<LiveNumber> before = live_numbers_in(text);
  const std::vector<LiveNumber> after = live_numbers_in(renamed);
  std::string result = text;
  for (std::size_t i = before.size(); i-- > 0;) {
    if (before[i].whole != after.at(i).whole) replace_part(result, text, before[i].whole, "?");
  }
  return {path, Value::text(result)};
}

}  // namespace phasebox::scene
