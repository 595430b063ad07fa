#include "ui/headless.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <thread>

#include "sim/open.hpp"
#include "sim/runner.hpp"

namespace phasebox::ui {

Headless::Headless(const std::string& scene, const HeadlessOptions& options)
    : options_(options), ws_(sim::Setup(sim::open_scene(scene)), [] {}, options.folder) {
  context_.keep_landmarks = true;
  ImGui::GetIO().ConfigInputTrickleEventQueue = false;
  ws_.run.play(false);
  draw(3);
}

void Headless::draw(int frames) {
  for (int i = 0; i < frames; ++i) {
    ws_.run.runner().wait();
    ImGui::GetIO().DisplaySize = im(options_.size);
    ImGui::GetIO().DeltaTime = 0.2F;  // So that no two clicks make a double click.
    context_.begin_frame(true, options_.scale);
    shell_.draw(0);
    ImGui::Render();
    if (GImGui->ErrorCountCurrentFrame > 0) throw std::logic_error("Dear ImGui was misused");
  }
}

void Headless::run_until(double t) {
  ws_.run.play(false);
  ws_.run.runner().advance_to(t);
  draw(2);
}

void Headless::settle() {
  for (draw(2); std::ranges::any_of(ws_.parts.busy, holds); draw())
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  draw(2);
}

void Headless::perform(std::string_view action) {
  ws_.parts.after_typing = [this, action] { ws_.parts.perform(action); };
  draw(4);
}

const Landmark* Headless::find(std::string_view name) const {
  if (const auto whole = landmarks().find(name); whole != landmarks().end()) return &whole->second;
  const std::string ending = "/" + std::string(name);
  for (const auto& [label, where] : landmarks()) {
    if (label.ends_with(ending)) return &where;
  }
  return nullptr;
}

bool Headless::in_sight(std::string_view name) const {
  const Landmark* const found = find(name);
  return found != nullptr && found->clip.grown(1).contains(found->area.min) &&
         found->clip.grown(1).contains(found->area.max);
}

Rect Headless::area_of(std::string_view name) const {
  const Landmark* const found = find(name);
  if (found == nullptr || !found->clip.contains(found->area.center()))
    throw std::runtime_error("cannot see \"" + std::string(name) + "\"");
  return found->area;
}

void Headless::click(glm::vec2 at, ImGuiMouseButton button) {
  ImGui::GetIO().AddMousePosEvent(at.x, at.y);
  draw();
  for (const bool down : {true, false}) {
    ImGui::GetIO().AddMouseButtonEvent(button, down);
    draw();
  }
  draw();
}

void Headless::drag(glm::vec2 from, glm::vec2 to) {
  ImGuiIO& io = ImGui::GetIO();
  io.AddMousePosEvent(from.x, from.y);
  draw();
  io.AddMouseButtonEvent(ImGuiMouseButton_Left, true);
  draw();
  io.AddMousePosEvent(to.x, to.y);
  draw();
  io.AddMouseButtonEvent(ImGuiMouseButton_Left, false);
  draw(2);
}

void Headless::slide(std::string_view name, float share) {
  const Rect track = area_of(name);
  drag(track.center(), {std::lerp(track.min.x, track.max.x, share), track.center().y});
}

void Headless::key(ImGuiKey key, bool with_ctrl) {
  for (const bool down : {true, false}) {
    ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, down && with_ctrl);
    ImGui::GetIO().AddKeyEvent(key, down);
    draw();
  }
}

void Headless::fill(std::string_view name, const std::string& text, bool enter) {
  click(name);
  draw();
  key(ImGuiKey_A, true);
  ImGui::GetIO().AddInputCharactersUTF8(text.c_str());
  draw();
  if (enter) key(ImGuiKey_Enter);
  draw(4);
}

}  // namespace phasebox::ui
