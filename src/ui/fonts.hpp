#pragma once

#include <deque>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

struct ImFont;

namespace phasebox::ui {

/// The built-in typefaces, backed by the system's for the scripts that they lack.
class Fonts {
 public:
  /// Notes the characters of a text that is being shown.
  void want(std::string_view text);

  /// Between frames: loads the typefaces, and system fonts for what is wanted and missing.
  void update();
  bool settled() const { return wanted_.empty(); }

  /// Adds a last source to the font that is being made, where the system's files cannot be read.
  std::function<void()> add_last_source;

  ImFont* regular = nullptr;
  ImFont* bold = nullptr;
  ImFont* mono = nullptr;

 private:
  void rebuild();

  std::set<char32_t> seen_;
  std::vector<char32_t> wanted_;
  std::deque<std::string> fallbacks_;  ///< The bytes of system fonts.
};

}  // namespace phasebox::ui
