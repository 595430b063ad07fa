#pragma once

#include <concepts>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "base/vec3.hpp"

namespace phasebox::cli {

/// Strict JSON, written as it is made, so that a million particles need no tree in memory. Numbers read back
/// exactly; one that is not finite is null.
class Json {
 public:
  explicit Json(std::ostream& out) : out_(out) {}

  /// `fill` writes the members, or the items.
  template <class Fill>
  void object(const Fill& fill) {
    open('{');
    fill();
    close('}');
  }
  template <class Fill>
  void array(const Fill& fill) {
    open('[');
    fill();
    close(']');
  }

  /// An array with an object for each of `items`, whose members `fill(item)` writes.
  template <class Items, class Fill>
  void objects(const Items& items, const Fill& fill) {
    array([&] {
      for (const auto& item : items) object([&] { fill(item); });
    });
  }

  /// Starts a member: `json.key("t").value(0.5)`.
  Json& key(std::string_view name);

  void value(std::string_view text);
  void value(double number);
  void value(std::optional<double> number);
  void value(Vec3 vector);
  template <std::integral Whole>
  void value(Whole whole) {
    if constexpr (std::same_as<Whole, bool>) {
      word(whole ? "true" : "false");
    } else {
      word(std::to_string(whole));
    }
  }

 private:
  void word(std::string_view text);
  void open(char bracket);
  void close(char bracket);

  std::ostream& out_;
  int depth_ = 0;
  bool needs_comma_ = false;
};

}  // namespace phasebox::cli
