#include "diagnose/fields.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <limits>
#include <string>

#include "base/text.hpp"

namespace phasebox::diagnose {
namespace {

constexpr auto nowhere = std::string_view::npos;

constexpr bool parts_fields(char c) {
  switch (c) {
    case ' ':
    case '\t':
    case ';':
    case '|':
    case '=':
    case ':':
    case '"':
    case '(':
    case ')':
    case '[':
    case ']':
    case '{':
    case '}': return true;
    default: return false;
  }
}

/// Takes the next field off the line; empty at its end. Commas at a field's ends never belong to it.
std::string_view take_field(std::string_view& line, bool commas_part) {
  std::size_t begin = 0;
  while (begin < line.size() && (parts_fields(line[begin]) || line[begin] == ',')) ++begin;
  std::size_t end = begin;
  while (end < line.size() && !parts_fields(line[end]) && !(commas_part && line[end] == ',')) ++end;
  std::string_view field = line.substr(begin, end - begin);
  line.remove_prefix(end);
  while (field.ends_with(',')) field.remove_suffix(1);
  return field;
}

/// As in 1,234,567.8, where the mark is a comma.
bool groups_thousands(std::string_view text, char mark) {
  text.remove_prefix(std::min(text.find_first_not_of("+-"), text.size()));
  text = text.substr(0, text.find(mark == ',' ? '.' : ','));
  const std::size_t first = text.find(mark);
  if (first == 0 || first > 3 || text[0] == '0' || (text.size() - first) % 4 != 0) return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (i >= first && (i - first) % 4 == 0 ? text[i] != mark : !base::is_digit(text[i])) return false;
  }
  return true;
}

/// What programs print where a run has blown up.
std::optional<double> not_finite(std::string_view text) {
  const std::string word = base::lowercase(text.substr(text.find_first_of("+-") == 0 ? 1 : 0));
  constexpr std::array<std::string_view, 8> words{"nan",   "inf",    "infinity", "∞",
                                                  "#num!", "#zahl!", "#div/0!",  "#value!"};
  const bool overflowed_its_width = word.starts_with("***") && word.find_first_not_of('*') == nowhere;
  if (std::ranges::count(words, word) == 0 && !word.starts_with("1.#") && !overflowed_its_width) return {};
  return std::numeric_limits<double>::quiet_NaN();
}

/// Reads the number that `text` begins with, and returns its length; 0 if there is none.
std::size_t read_number(std::string_view text, Field& field) {
  // Fortran's format has 1.0D-03, and 1.0-103 with no letter at all.
  constexpr auto format = fast_float::chars_format::fortran | fast_float::chars_format::allow_leading_plus |
                          fast_float::chars_format::no_infnan;
  // Columns of a fixed width run together where a number is negative: 1.000-0.500.
  if (const std::size_t minus = text.find('-', 1);
      minus != nowhere && base::is_digit(text[minus - 1]) && text.find('.', minus) != nowhere) {
    text = text.substr(0, minus);
  }
  double value = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value, format);
  if (error == std::errc::invalid_argument) return 0;
  text = text.substr(0, static_cast<std::size_t>(end - text.data()));

  Spelling spelling;
  bool past_point = false;
  std::size_t i = text[0] == '+' || text[0] == '-' ? 1 : 0;
  for (; i < text.size() && (base::is_digit(text[i]) || text[i] == '.'); ++i) {
    spelling.decimals += past_point ? 1 : 0;
    past_point = past_point || text[i] == '.';
    if (text[i] != '.' && (spelling.digits > 0 || text[i] != '0')) ++spelling.digits;
  }
  spelling.has_exponent = i < text.size();
  int exponent = 0;
  for (const char c : text.substr(i)) {
    if (base::is_digit(c)) exponent = std::min(10 * exponent + (c - '0'), 999);
  }
  spelling.decimals += text.find('-', i) == nowhere ? -exponent : exponent;
  field = {text, value, spelling};
  return text.size();
}

/// With a point for its decimal mark, and nothing between its thousands.
std::string with_point(std::string_view text, Comma comma) {
  std::string plain(text);
  if (comma == Comma::thousands && groups_thousands(text, ',')) {
    std::erase(plain, ',');
    return plain;
  }
  if (groups_thousands(text, '.')) std::erase(plain, '.');
  std::ranges::replace(plain, ',', '.');
  return plain;
}

void add_fields(std::string_view text, Comma comma, std::vector<Field>& fields) {
  const bool respell = text.find(',') != nowhere;
  const std::string respelled = respell ? with_point(text, comma) : std::string();
  const std::size_t before = fields.size();
  for (std::string_view rest = respell ? respelled : text; !rest.empty();) {
    const std::size_t length = read_number(rest, fields.emplace_back());
    fields.back().text = text;
    rest.remove_prefix(length);
    if (length > 0 && (rest.empty() || (rest[0] == '-' && rest.find('.') != nowhere))) continue;
    fields.resize(before);
    // NumPy wraps its numbers in np.float64(...), and Windows prints -nan(ind).
    if (!text.starts_with("np.float") && text != "array" && text != "ind")
      fields.push_back({text, not_finite(text)});
    return;
  }
}

}  // namespace

Comma meaning_of_commas(std::span<const std::string_view> lines) {
  std::size_t separating = 0;
  std::size_t decimal = 0;
  std::size_t either = 0;  // 1,234
  std::size_t pointed = 0;
  for (std::string_view line : lines) {
    std::vector<std::string_view> numbers;
    while (!line.empty()) {
      const std::string_view field = take_field(line, false);
      if (std::ranges::count_if(field, base::is_digit) > 0 && field.find_first_of("+-.0123456789") == 0) {
        numbers.push_back(field);
      } else if (field.find(',') != nowhere) {
        ++separating;
      }
    }
    for (const std::string_view number : numbers) {
      const auto commas = std::ranges::count(number, ',');
      const bool has_point = number.find('.') != nowhere;
      if (commas == 0) {
        pointed += has_point ? 1 : 0;
      } else if (numbers.size() > 1 && groups_thousands(number, ',')) {
        ++either;
        pointed += has_point ? 1 : 0;
      } else {
        const bool one_number = commas == 1 && (!has_point || groups_thousands(number, '.'));
        ++(numbers.size() > 1 && one_number ? decimal : separating);
      }
    }
  }
  if (separating >= decimal + either) return Comma::separator;
  if (decimal > 0) return Comma::decimal;
  if (pointed > 0) return Comma::thousands;
  throw Unreadable("a comma as in 1,234 may be a decimal mark or may group thousands; print decimal points");
}

void cut_into_fields(std::string_view line, Comma comma, std::vector<Field>& fields) {
  fields.clear();
  const std::string_view whole = line;
  while (!line.empty()) {
    const std::string_view text = take_field(line, comma == Comma::separator);
    if (text.empty() || text == "#" || text == "%" || text == "//" || text == "!") return;
    // To a spreadsheet (0.5) is negative, and to a program it is not, so it is no number.
    const std::string_view before = whole.substr(0, static_cast<std::size_t>(text.data() - whole.data()));
    if (line.starts_with(')') && before.ends_with('(') && base::is_digit(text[0]) &&
        (before.size() == 1 || before.substr(before.size() - 2).find_first_of(" \t,;\"") == 0)) {
      fields.push_back({whole.substr(before.size() - 1, text.size() + 2), std::nullopt});
      continue;
    }
    add_fields(text, comma, fields);
    if (fields.empty() || fields.back().number) continue;
    const std::size_t next = line.find_first_not_of(" \t\"");
    fields.back().is_label = next != nowhere && (line[next] == '=' || line[next] == ':');
  }
}

}  // namespace phasebox::diagnose
