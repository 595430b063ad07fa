#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/vec3.hpp"

namespace phasebox::cli {

/// A value as strict JSON, formatted by fmt. It is text from the start, so that a million particles need no
/// tree in memory. Numbers read back exactly; one that is not finite is null.
class Json {
 public:
  using Members = std::vector<std::pair<std::string, Json>>;

  Json(std::string_view words);
  Json(const std::string& words) : Json(std::string_view(words)) {}
  Json(const char* words) : Json(std::string_view(words)) {}
  Json(double number);
  Json(std::optional<double> number);
  Json(Vec3 vector);
  Json(bool flag) : text_(flag ? "true" : "false") {}
  Json(std::integral auto whole) : text_(std::to_string(whole)) {}

  static Json object(const Members& members);
  static Json array(const std::vector<Json>& items);
  /// An array of `to_json(item)` for each of `items`.
  static Json array(const auto& items, const auto& to_json) {
    std::vector<Json> values;
    values.reserve(std::size(items));
    for (const auto& item : items) values.emplace_back(to_json(item));
    return array(values);
  }

  const std::string& text() const { return text_; }

 private:
  Json() = default;

  std::string text_;
};

}  // namespace phasebox::cli
