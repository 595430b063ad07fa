#include "scene/edit/differences.hpp"

#include <algorithm>
#include <cmath>

#include "base/number.hpp"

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

std::optional<Value> spelled(Scaling scaling, const Key& /*key*/) {
  return scaling == Scaling::symmetric ? Value::text("symmetric")
                                       : Value::boolean(scaling == Scaling::logarithmic);
}

/// A range that was dragged into place keeps only the digits that a screen can show.
std::optional<Value> spelled(const Interval& range, const Key& key) {
  const double closeness = std::max(std::abs(range.low), std::abs(range.high)) / (range.high - range.low);
  const int digits = static_cast<int>(std::clamp(std::log10(closeness) + 6, 6.0, 17.0));
  const auto end = [digits](double value) {
    return base::parse_number(base::format_digits(value, digits)).value_or(value);
  };
  return spelled(std::vector{end(range.low), end(range.high)}, key);
}

}  // namespace phasebox::scene
