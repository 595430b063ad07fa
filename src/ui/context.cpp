#include "ui/context.hpp"

#include <imgui_internal.h>

#include <cmath>

#include "ui/draw_lists.hpp"

namespace phasebox::ui {

Context::Context(Graphics graphics) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.UserData = this;
  io.IniFilename = nullptr;
  io.LogFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;  // Blinking would keep an idle window drawing.
  io.ConfigDebugHighlightIdConflicts = false;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;  // Letters are made as they are needed.
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  if (graphics == Graphics::opengl) renew_graphics();
}

Context::~Context() { ImGui::DestroyContext(); }

void Context::renew_graphics() {
  renderer_.emplace();
  textured_.emplace();
}

void Context::begin_frame(bool dark, float design_scale) {
  submitted_.clear();
  landmarks.clear();
  fonts.update();
  if (theme != &theme_for(dark) || scale != design_scale) {
    theme = &theme_for(dark);
    scale = design_scale;
    apply_style();
  }
  ImGui::NewFrame();
}

bool Context::settled() const { return fonts.settled() && GImGui->InputEventsQueue.empty(); }

void Context::submit(ImDrawList& list, render::Picture picture) {
  submitted_.push_back({this, std::move(picture)});
  list.AddCallback(
      [](const ImDrawList*, const ImDrawCmd* command) {
        const auto& [context, drawn] = *static_cast<const Submitted*>(command->UserCallbackData);
        context->renderer_->draw(drawn, context->surface_);
      },
      &submitted_.back());
}

void Context::draw(ImDrawData& data) {
  surface_ = {vec(data.DisplaySize), data.FramebufferScale.x};
  render::clear(theme->canvas);
  draw_lists(data, textured_.value(), surface_);
}

output::Image Context::capture(ImDrawData& data) {
  output::Image image;
  image.width = static_cast<int>(std::lround(data.DisplaySize.x * data.FramebufferScale.x));
  image.height = static_cast<int>(std::lround(data.DisplaySize.y * data.FramebufferScale.y));
  image.pixels = render::capture(image.width, image.height, [&] { draw(data); });
  output::flip_rows(image);
  return image;
}

}  // namespace phasebox::ui
