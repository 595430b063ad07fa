#include "scene/edit/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/number.hpp"
#include "base/text.hpp"

namespace phasebox::scene {
namespace {

std::string escaped(std::string_view text, bool keep_line_breaks) {
  std::string result;
  for (const char c : text) {
    const bool control = static_cast<unsigned char>(c) < 0x20 || c == 0x7F;
    if (c == '"' || c == '\\') result += '\\';
    if (control && !(c == '\n' && keep_line_breaks)) {
      result += fmt::format("\\u{:04X}", static_cast<int>(c));
    } else {
      result += c;
    }
  }
  return result;
}

std::string joined(const std::vector<Value>& items, std::string_view separator) {
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (const Value& item : items) parts.push_back(item.toml);
  return base::join(parts, separator);
}

}  // namespace

double without_noise(double value) {
  return std::abs(value) < 1e-14 ? 0 : base::parse_number(base::format_digits(value, 12)).value_or(value);
}

std::string spell_key(std::string_view key) {
  const bool bare = !key.empty() && std::all_of(key.begin(), key.end(), [](unsigned char c) {
    return base::is_letter(c) || base::is_digit(c) || c == '_' || c == '-';
  });
  return bare ? std::string(key) : '"' + escaped(key, false) + '"';
}

Value Value::number(double value) {
  // Without a point or an exponent it would be an integer, and large ones do not convert back exactly.
  if (std::abs(value) >= 1e15) return {fmt::format("{:.16e}", value)};
  return {value == 0 ? "0" : base::format_number(value)};
}

Value Value::boolean(bool value) { return {value ? "true" : "false"}; }

Value Value::text(std::string_view value) {
  if (value.find('\n') == std::string_view::npos) return {'"' + escaped(value, false) + '"'};
  return {"\"\"\"\n" + escaped(value, true) + "\"\"\""};
}

Value Value::typed(std::string_view input) {
  const std::optional<double> plain = base::parse_number(input);
  return plain ? number(*plain) : text(base::plain_text(input));
}

Value Value::vector(const Vec3& value) {
  std::vector<Value> items{number(value.x), number(value.y)};
  if (value.z != 0) items.push_back(number(value.z));
  return list(items);
}

Value Value::point(const Vec3& at) {
  return vector({without_noise(at.x), without_noise(at.y), without_noise(at.z)});
}

Value Value::list(const std::vector<Value>& items) { return {"[" + joined(items, ", ") + "]"}; }

Value Value::lines(const std::vector<Value>& items) {
  return {items.empty() ? "[]" : "[\n  " + joined(items, ",\n  ") + ",\n]"};
}

Value Value::texts(const std::vector<std::string>& items) {
  std::vector<Value> values;
  values.reserve(items.size());
  for (const std::string& item : items) values.push_back(text(item));
  const Value one_line = list(values);
  return one_line.toml.size() <= 90 ? one_line : lines(values);
}

Value Value::table(const std::vector<Entry>& entries) {
  std::vector<Value> statements;
  statements.reserve(entries.size());
  for (const Entry& entry : entries) statements.push_back({spell_key(entry.key) + " = " + entry.value.toml});
  return {entries.empty() ? "{}" : "{ " + joined(statements, ", ") + " }"};
}

}  // namespace phasebox::scene
