#pragma once

// How keys and values are spelled in TOML.

#include <string>
#include <string_view>
#include <vector>

#include "base/vec3.hpp"

namespace phasebox::scene {

struct Entry;

/// A value as TOML spells it.
struct Value {
  /// The shortest spelling that reads back as the same double.
  static Value number(double value);
  static Value boolean(bool value);
  static Value text(std::string_view value);
  /// What a user typed where a number stands: a number if it is one (`0,5` too), else an expression.
  static Value typed(std::string_view input);
  /// Two numbers if z is 0, else three.
  static Value vector(const Vec3& value);
  /// A place that the mouse chose: a vector without rounding noise.
  static Value point(const Vec3& at);
  static Value list(const std::vector<Value>& items);
  /// A list with an item on each line.
  static Value lines(const std::vector<Value>& items);
  static Value texts(const std::vector<std::string>& items);
  static Value table(const std::vector<Entry>& entries);

  std::string toml;

  bool operator==(const Value&) const = default;
};

struct Entry {
  std::string key;
  Value value;
};

/// The shortest decimal within rounding error, so that 0.1 + 0.2 is written 0.3.
double without_noise(double value);

/// The key, in quotes if it needs them.
std::string spell_key(std::string_view key);

}  // namespace phasebox::scene
