#include "app/interface.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace phasebox::app {
namespace {

/// The design is 1600 by 900. A larger window, as on a projector, gets larger type, though not in full
/// proportion; a smaller one keeps type that can be read.
float design_scale(ImVec2 size, float display_scale, const ui::Workspace& ws) {
  const float proportion = std::min(size.x / 1600, size.y / 900);
  const float fitted = std::max(0.9F * display_scale, std::min(proportion, 0.25F + 0.75F * proportion));
  return std::round(20 * fitted * ws.settings.text_scale * (ws.viewer.presenting ? 1.2F : 1)) / 20;
}

}  // namespace

Interface::Interface(const sim::Setup& setup, std::function<void()> wake,
                     std::optional<std::filesystem::path> folder)
    : workspace(setup, std::move(wake), folder),
      shell_(workspace),
      folder_(std::move(folder)),
      kept_(workspace.settings) {
  workspace.run.play(!ui::waits_at_start(workspace.viewer.view.pause_at, workspace.run.frame().start()));
}

// Dear ImGui needs a frame or two more to settle a layout.
void Interface::note_input() {
  frames_due_ = 3;
  last_input_ = Clock::now();
}

void Interface::note_news() { frames_due_ = std::max(frames_due_, 2); }

// A tooltip is due some time after the mouse has come to rest.
bool Interface::lately_touched() const { return since_input() < std::chrono::milliseconds(900); }

std::chrono::milliseconds Interface::rest() const {
  if (frames_due_ > 0 || workspace.run.playing()) return {};
  return std::chrono::milliseconds(lately_touched() ? 100 : 1000);
}

bool Interface::lay_out(float display_scale) {
  const bool changed = frames_due_ > 0 || workspace.run.playing() || lately_touched();
  frames_due_ = std::max(frames_due_ - 1, 0);
  const Clock::time_point now = Clock::now();
  const double seconds = std::chrono::duration<double>(now - std::exchange(last_frame_, now)).count();
  ImGuiIO& io = ImGui::GetIO();
  io.DeltaTime = std::max(static_cast<float>(seconds), 1e-6F);
  context.begin_frame(workspace.settings.dark, design_scale(io.DisplaySize, display_scale, workspace));
  shell_.draw(was_playing_ ? seconds : 0);
  was_playing_ = workspace.run.playing();
  ImGui::Render();
  if (!context.settled()) note_news();
  return changed;
}

void Interface::keep_settings() {
  if (!folder_ || workspace.settings == kept_) return;
  ui::save_changed_settings(workspace.settings, kept_, *folder_);
  kept_ = workspace.settings;
}

}  // namespace phasebox::app
