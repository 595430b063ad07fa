#include "scene/edit/differences.hpp"

#include <algorithm>

namespace phasebox::scene {

std::optional<Value> spelled(const std::string& value, const Key& /*key*/) {
  return value.empty() ? std::nullopt : std::optional(Value::text(value));
}

std::optional<Value> spelled(const std::vector<std::string>& texts, const Key& /*key*/) {
  return Value::texts(texts);
}

std::optional<Value> spelled(const std::vector<double>& numbers, const Key& /*key*/) {
  std::vector<Value> items(numbers.size());
  std::ranges::transform(numbers, items.begin(), Value::number);
  return Value::list(items);
}

std::optional<Value> spelled(const std::vector<Vec3>& places, const Key& /*key*/) {
  std::vector<Value> items(places.size());
  std::ranges::transform(places, items.begin(), Value::vector);
  return Value::list(items);
}

std::optional<Value> spelled(const ParameterValues& values, const Key& /*key*/) {
  std::vector<Entry> entries;
  for (const auto& [name, value] : values) entries.push_back({name, Value::number(value)});
  return values.empty() ? std::nullopt : std::optional(Value::table(entries));
}

}  // namespace phasebox::scene
