#pragma once

// What the window remembers from one start to the next.

#include <array>
#include <filesystem>

namespace phasebox::ui {

struct Settings {
  static constexpr float least_text_scale = 0.7F;
  static constexpr float most_text_scale = 2.5F;

  bool dark = true;
  float text_scale = 1;
  int window_width = 0;  ///< 0 until the user has had a window.
  int window_height = 0;
  bool maximized = false;
  bool fullscreen = false;  ///< Not kept: a window that starts full screen is hard to leave.
  float left_width = 280;   ///< This and the next are design lengths.
  float right_width = 312;
  float plots_share = 0.27F;  ///< Of the height.
  std::array<float, 3> pane_weights{1.9F, 1, 1};

  /// Which sections of the controls are open.
  struct Unfolded {
    bool stepping = false;
    bool cautions = false;
    bool show = false;
    bool method = false;
    bool controls = false;  ///< Those four, and the switch for what a slider changes.

    bool operator==(const Unfolded&) const = default;
  } unfolded;
  bool story_folded = false;

  bool operator==(const Settings&) const = default;
};

/// A missing or damaged file gives the defaults.
Settings load_settings(const std::filesystem::path& folder);

/// False if they could not be written.
bool save_settings(Settings settings, const std::filesystem::path& folder);

/// Writes only what differs from `before`, so that what another window or tab has changed is kept.
void save_changed_settings(Settings settings, Settings before, const std::filesystem::path& folder);

}  // namespace phasebox::ui
