#include "ui/snapshot.hpp"

#include <imgui_internal.h>

#include "plots/provenance.hpp"
#include "ui/context.hpp"
#include "ui/lanes.hpp"
#include "ui/stage/painter.hpp"
#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

/// The scene's title, the time and the settings, in a band at the top. Returns where the band ends.
float paint_header(ImDrawList& list, const sim::Frame& frame, const std::string& title, Rect area) {
  const WithFont font(Font::small);
  const float margin = px(12);
  std::vector<std::string> lines{""};
  const std::string settings = plots::settings_text(frame) + ", ";
  for (std::size_t from = 0, to = 0; (to = settings.find(", ", from)) != std::string::npos; from = to + 2) {
    const std::string setting = settings.substr(from, to - from);
    if (!lines.back().empty()) lines.back() += ", ";
    if (!lines.back().empty() && text_size(lines.back() + setting).x > area.size().x - 2 * margin)
      lines.emplace_back();
    lines.back() += setting;
  }
  constexpr std::size_t most_lines = 3;
  if (lines.size() > most_lines) lines[most_lines - 1] += "…";
  lines.resize(std::min(lines.size(), most_lines));

  area.max.y = std::round(px(34 + 18 * static_cast<float>(lines.size())));
  Canvas band(Camera({}, area), std::nullopt);
  band.box(area, theme().panel);
  band.text({margin, px(7)}, {0, 0}, title.empty() ? frame.scene->title : title, theme().text, Font::strong);
  band.text({area.max.x - margin, px(7)}, {1, 0}, "t = " + clock_text(frame), theme().text, Font::body);
  for (std::size_t i = 0; i < lines.size(); ++i)
    band.text({margin, px(29 + 18 * static_cast<float>(i))}, {0, 0}, lines[i], theme().muted);
  band.finish(list);
  return area.max.y;
}

}  // namespace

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
  // In an image as small as an icon there is no room for words.
  const bool headed = options.labels && area.size().y > px(200);
  const Rect stage{{0, headed ? paint_header(list, frame, options.title, area) : 0}, area.max};
  painter.paint(list, cameras_for(frame, whole, stage), frame, whole, {.labels = options.labels});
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
