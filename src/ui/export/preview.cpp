#include "ui/export/preview.hpp"

#include <algorithm>
#include <ranges>

#include "ui/widgets.hpp"

namespace phasebox::ui {
namespace {

glm::vec2 preview_size() {
  const float width = std::min(px(480), ImGui::GetIO().DisplaySize.x - px(82));
  return glm::round(glm::vec2(width, 0.625F * width));
}

}  // namespace

void ExportPreview::show(const std::string& name, const std::function<Content(glm::ivec2)>& make) {
  if (name == name_) return;
  clear();
  name_ = name;
  Content content = make(preview_size() * ImGui::GetIO().DisplayFramebufferScale.x);
  if (const auto* image = std::get_if<output::Image>(&content)) image_.emplace(*image);
  if (auto* csv = std::get_if<std::string>(&content)) csv_ = std::move(*csv);
}

void ExportPreview::clear() {
  name_.clear();
  image_.reset();
  csv_.clear();
}

void ExportPreview::draw() const {
  heading("Preview: " + name_);
  ImGui::Dummy(im(preview_size()));
  const Rect area = item_area();
  name_item("Preview of " + name_);
  ImGui::GetWindowDrawList()->AddRectFilled(im(area.min), im(area.max), theme().canvas);
  if (image_) {
    const glm::vec2 half = image_->size() / (2 * ImGui::GetIO().DisplayFramebufferScale.x);
    image_->draw({glm::floor(area.center() - half), glm::floor(area.center() - half) + 2.0F * half});
  }
  const WithFont font(Font::tiny);
  glm::vec2 at = area.min + px(8);
  for (const auto row : std::views::split(csv_, '\n')) {
    if (at.y + ImGui::GetFontSize() > area.max.y) break;
    draw_text(at, std::string_view(row.begin(), row.end()), theme().text, area.size().x - px(16));
    at.y += ImGui::GetFontSize() + px(3);
  }
}

}  // namespace phasebox::ui
