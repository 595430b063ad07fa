#include "ui/settings.hpp"

#include <algorithm>
#include <map>
#include <sstream>
#include <string>
#include <type_traits>

#include "base/file.hpp"
#include "base/number.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace phasebox::ui {
namespace {

std::string file_in(const std::filesystem::path& folder) { return base::to_utf8(folder / "window.ini"); }

/// Calls visit(key, value, least, most) for every setting.
template <class Visit>
void each_setting(Settings& settings, const Visit& visit) {
  visit("dark", settings.dark, 0, 1);
  visit("text_scale", settings.text_scale, Settings::least_text_scale - 0.01,
        Settings::most_text_scale + 0.01);
  visit("window_width", settings.window_width, 0, 32768);
  visit("window_height", settings.window_height, 0, 32768);
  visit("maximized", settings.maximized, 0, 1);
  visit("left_width", settings.left_width, 10, 5000);
  visit("right_width", settings.right_width, 10, 5000);
  visit("plots_share", settings.plots_share, 0.01, 0.99);
  visit("first_pane", settings.pane_weights[0], 0.01, 100);
  visit("second_pane", settings.pane_weights[1], 0.01, 100);
  visit("third_pane", settings.pane_weights[2], 0.01, 100);
  visit("stepping_unfolded", settings.unfolded.stepping, 0, 1);
  visit("cautions_unfolded", settings.unfolded.cautions, 0, 1);
  visit("show_unfolded", settings.unfolded.show, 0, 1);
  visit("method_unfolded", settings.unfolded.method, 0, 1);
  visit("controls_unfolded", settings.unfolded.controls, 0, 1);

  visit("story_folded", settings.story_folded, 0, 1);
}

}  // namespace

Settings load_settings(const std::filesystem::path& folder) {
  std::istringstream lines;
  try {
    lines.str(base::read_file(file_in(folder), 4096));
  } catch (const base::FileError&) {
    return {};
  }
  Settings settings;
  bool damaged = false;
  for (std::string text; std::getline(lines, text);) {
    const std::string_view line = base::trim(text);
    const std::size_t equals = line.find('=');
    const std::optional<double> read = base::parse_number(line.substr(equals + 1));
    if (line.empty()) continue;
    if (equals == std::string_view::npos || !read) return {};
    each_setting(settings, [&](std::string_view key, auto& value, double least, double most) {
      if (base::trim(line.substr(0, equals)) != key) return;
      damaged = damaged || *read < least || *read > most;
      value = static_cast<std::remove_reference_t<decltype(value)>>(std::clamp(*read, least, most));
    });
  }
  return damaged ? Settings{} : settings;
}

bool save_settings(Settings settings, const std::filesystem::path& folder) {
  std::string text;
  each_setting(settings, [&](const std::string& key, auto value, double, double) {
    text += key + " = " + base::format_digits(static_cast<double>(value), 6) + "\n";
  });
  try {
    std::filesystem::create_directories(folder);
    base::write_file(file_in(folder), text);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

void save_changed_settings(Settings settings, Settings before, const std::filesystem::path& folder) {
  const auto values_of = [](Settings& some) {
    std::map<std::string, double> values;
    each_setting(some, [&](const std::string& key, auto value, double, double) { values[key] = value; });
    return values;
  };
  const auto now = values_of(settings);
  const auto then = values_of(before);
  Settings merged = load_settings(folder);
  each_setting(merged, [&](const std::string& key, auto& value, double, double) {
    if (now.at(key) != then.at(key))
      value = static_cast<std::remove_reference_t<decltype(value)>>(now.at(key));
  });
  save_settings(merged, folder);
}

}  // namespace phasebox::ui
