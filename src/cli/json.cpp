#include "cli/json.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ostream>

#include "base/number.hpp"

namespace phasebox::cli {

void Json::word(std::string_view text) {
  if (needs_comma_) out_ << ", ";
  out_ << text;
  needs_comma_ = true;
}

void Json::open(char bracket) {
  word({&bracket, 1});
  needs_comma_ = false;
  ++depth_;
}

void Json::close(char bracket) {
  out_ << bracket;
  needs_comma_ = true;
  if (--depth_ == 0) out_ << '\n';
}

Json& Json::key(std::string_view name) {
  value(name);
  out_ << ": ";
  needs_comma_ = false;
  return *this;
}

void Json::value(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < 0x20) {
      quoted += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      if (c == '"' || c == '\\') quoted += '\\';
      quoted += c;
    }
  }
  word(quoted + '"');
}

void Json::value(double number) {
  if (number == 0 && std::signbit(number)) return word("-0.0");  // Readers take -0 for the integer 0.
  word(std::isfinite(number) ? base::format_number(number) : "null");
}

void Json::value(std::optional<double> number) { value(number.value_or(NAN)); }

void Json::value(Vec3 vector) {
  array([&] {
    for (const double component : {vector.x, vector.y, vector.z}) value(component);
  });
}

}  // namespace phasebox::cli
