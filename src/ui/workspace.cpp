#include "ui/workspace.hpp"

#include "sim/runner.hpp"

namespace phasebox::ui {

Workspace::Workspace(const sim::Setup& setup, std::function<void()> wake,
                     const std::optional<std::filesystem::path>& folder)
    : settings(folder ? load_settings(*folder) : Settings{}),
      run(setup, std::move(wake)),
      viewer(run, parts),
      playback(run, viewer),
      editor(run, viewer, notices, parts),
      files(editor, browser, folder) {}

void Workspace::refresh() {
  const std::optional<std::string> error = run.runner().take_error();
  if (error) notices.notify(*error, Tone::error);
  run.refresh(viewer.view.sliders);
  viewer.follow_frame(error.has_value());
  editor.begin_frame();
}

}  // namespace phasebox::ui
