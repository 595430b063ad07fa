#pragma once

#include "ui/editor/files.hpp"
#include "ui/lab/stability_report.hpp"
#include "ui/playback.hpp"
#include "ui/settings.hpp"
#include "ui/share.hpp"

namespace phasebox::ui {

/// Owns what more than one feature needs. Only the window and its layout see it whole: a feature is handed
/// the members that it uses (see install.cpp), and keeps the rest of its state to itself.
struct Workspace {
  /// `wake` makes the window draw a frame. `folder` is the user's settings folder, if any may be used.
  Workspace(const sim::Setup& setup, std::function<void()> wake,
            const std::optional<std::filesystem::path>& folder);

  /// Before a frame is drawn: takes the runner's latest, and shows why if it refused something.
  void refresh();

  Settings settings;
  Notices notices;
  Run run;
  Viewer viewer;
  Playback playback;
  FileBrowser browser;
  Editor editor;
  Files files;
  StabilityReport stability;
  Sharing sharing;
  Parts parts;  ///< Last, so that the features it keeps are destroyed before what they use.
};

}  // namespace phasebox::ui
