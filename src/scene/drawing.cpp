#include "scene/drawing.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"

namespace phasebox::scene {
namespace {

/// If the text ends with `before`, a whole number and `after`, takes those off it and returns the number.
std::optional<std::size_t> take_ending(std::string_view& text, std::string_view before,
                                       std::string_view after) {
  if (!text.ends_with(after)) return std::nullopt;
  const std::string_view head = text.substr(0, text.size() - after.size());
  const std::size_t first = head.find_last_not_of("0123456789") + 1;
  std::size_t number = 0;
  if (!head.substr(0, first).ends_with(before) ||
      std::from_chars(head.data() + first, head.data() + head.size(), number).ec != std::errc{}) {
    return std::nullopt;
  }
  text = base::trim(head.substr(0, first - before.size()));
  return number;
}

}  // namespace

Qualified read_qualified(std::string_view text) {
  Qualified read{base::trim(text)};
  while (true) {
    if (const auto step = take_ending(read.subject, " at step ", "")) {
      read.moment.step = step;
    } else if (const auto lane = take_ending(read.subject, " in lane ", "")) {
      read.moment.lane = *lane - 1;  // There is no lane 0, and none as large as this makes of it.
    } else if (const auto digits = take_ending(read.subject, " to ", " digits")) {
      read.digits = static_cast<int>(std::clamp<std::size_t>(*digits, 1, 17));
    } else {
      return read;
    }
  }
}

std::vector<LiveNumber> live_numbers_in(std::string_view text) {
  std::vector<LiveNumber> numbers;
  for (std::size_t from = text.find("{="); from != std::string_view::npos; from = text.find("{=")) {
    const std::size_t to = text.find('}', from);
    if (to == std::string_view::npos) break;
    numbers.push_back(
        {text.substr(from, to + 1 - from), read_qualified(text.substr(from + 2, to - from - 2))});
    text.remove_prefix(to + 1);
  }
  return numbers;
}

std::vector<std::string_view> split_coordinates(std::string_view text) {
  std::vector<std::string_view> parts;
  int depth = 0;
  std::size_t from = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == ',' && depth == 0)) {
      parts.push_back(base::trim(text.substr(from, i - from)));
      from = i + 1;
    } else {
      depth += (text[i] == '(' ? 1 : 0) - (text[i] == ')' ? 1 : 0);
    }
  }
  return parts;
}

}  // namespace phasebox::scene
