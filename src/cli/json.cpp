#include "cli/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace phasebox::cli {

std::string_view format_as(const Json& value) { return value.text(); }

Json::Json(std::string_view words) : text_("\"") {
  for (const char c : words) {
    if (c == '"' || c == '\\') text_ += '\\';
    text_ += static_cast<unsigned char>(c) < 0x20 ? fmt::format("\\u{:04x}", int{c}) : std::string(1, c);
  }
  text_ += '"';
}

Json::Json(double number) : text_(std::isfinite(number) ? fmt::to_string(number) : "null") {
  if (text_ == "-0") text_ = "-0.0";  // Readers take -0 for the integer 0.
}

Json::Json(std::optional<double> number) : Json(number.value_or(NAN)) {}

Json::Json(Vec3 vector) : Json(array({vector.x, vector.y, vector.z})) {}

Json Json::object(const Members& members) {
  std::vector<std::string> parts;
  parts.reserve(members.size());
  for (const auto& [name, value] : members) parts.push_back(fmt::format("{}: {}", Json(name), value));
  Json json;
  json.text_ = fmt::format("{{{}}}", fmt::join(parts, ", "));
  return json;
}

Json Json::array(const std::vector<Json>& items) {
  Json json;
  json.text_ = fmt::format("[{}]", fmt::join(items, ", "));
  return json;
}

}  // namespace phasebox::cli
