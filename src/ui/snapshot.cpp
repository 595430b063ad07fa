#include "ui/snapshot.hpp"

#include <imgui_internal.h>

#include "ui/context.hpp"
#include "ui/lanes.hpp"
#include "ui/stage/painter.hpp"

namespace phasebox::ui {

output::Image snapshot(const sim::Frame& frame, const scene::View& view, const SnapshotOptions& options) {
  // The image is laid out in the window's own points, and has as many pixels to each as gives the scale.
  const float density = options.scale / px(1);
  const Rect area{{0, 0}, glm::vec2(options.width, options.height) / density};
  ImDrawList list(ImGui::GetDrawListSharedData());
  list._ResetForNewFrame();
  list.PushTexture(ImGui::GetIO().Fonts->TexRef);
  list.PushClipRect(im(area.min), im(area.max));
  list.AddRectFilled(im(area.min), im(area.max), theme().border);

  const float window_density = ImGui::GetFontRasterizerDensity();
  ImGui::SetFontRasterizerDensity(density);
  const scene::View whole = completed(view, frame);
  Painter painter;
  painter.paint(list, cameras_for(frame, whole, area), frame, whole, {.labels = options.labels});
  if (options.labels) {
    Canvas corner(Camera(whole, area), std::nullopt);
    corner.text({px(12), px(10)}, {0, 0}, "t = " + clock_text(frame), theme().muted, Font::body);
    corner.finish(list);
  }
  ImGui::SetFontRasterizerDensity(window_density);

  ImDrawData data;
  data.Valid = true;
  data.DisplaySize = im(area.size());
  data.FramebufferScale = {density, density};
  data.Textures = &ImGui::GetIO().Fonts->TexList;
  data.AddDrawList(&list);
  return Context::current().capture(data);
}

}  // namespace phasebox::ui
