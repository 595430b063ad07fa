#pragma once

// What has to change in a file for it to say something else.

#include <optional>
#include <type_traits>
#include <vector>

#include "scene/edit/draft.hpp"
#include "scene/key.hpp"

namespace phasebox::scene {

// How a key's value is written. Nothing leaves the key out.
inline std::optional<Value> spelled(double value, const Key& /*key*/) { return Value::number(value); }
inline std::optional<Value> spelled(int value, const Key& /*key*/) { return Value::number(value); }
inline std::optional<Value> spelled(bool value, const Key& /*key*/) { return Value::boolean(value); }
inline std::optional<Value> spelled(const Vec3& value, const Key& /*key*/) { return Value::vector(value); }
std::optional<Value> spelled(const std::string& value, const Key& key);
std::optional<Value> spelled(const std::vector<std::string>& texts, const Key& key);
std::optional<Value> spelled(const std::vector<double>& numbers, const Key& key);
std::optional<Value> spelled(const std::vector<Vec3>& places, const Key& key);
std::optional<Value> spelled(const ParameterValues& values, const Key& key);
std::optional<Value> spelled(Scaling scaling, const Key& key);
std::optional<Value> spelled(const Interval& range, const Key& key);

template <class Enum>
  requires std::is_enum_v<Enum>
std::optional<Value> spelled(Enum value, const Key& key) {
  return Value::text(key.choices[static_cast<std::size_t>(value)]);
}

template <class T>
std::optional<Value> spelled(const std::optional<T>& value, const Key& key) {
  return value ? spelled(*value, key) : std::nullopt;
}

/// Collects the keys of one table whose values have to change.
class Differences {
 public:
  Differences(Path table, std::vector<Change>& changes) : table_(std::move(table)), changes_(changes) {}

  template <class T>
  void note(const Key& key, const T& written, const T& wanted) const {
    if (written != wanted) set(key, spelled(wanted, key));
  }
  template <class T>
  void note(const char* key, const T& written, const T& wanted) const {
    note(Key{key}, written, wanted);
  }

  void set(const Key& key, std::optional<Value> value) const {
    changes_.push_back({table_ / key.name, std::move(value)});
  }

 private:
  Path table_;
  std::vector<Change>& changes_;
};

}  // namespace phasebox::scene
