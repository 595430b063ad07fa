#include "ui/atlas_image.hpp"

#include <cstring>

namespace phasebox::ui {

AtlasImage::AtlasImage(const output::Image& image) : size_(image.width, image.height) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontAtlasRect place;
  id_ = atlas.AddCustomRect(image.width, image.height, &place);
  if (id_ == ImFontAtlasRectId_Invalid) return;
  for (int y = 0; y < image.height; ++y) {
    auto* row = static_cast<std::uint8_t*>(atlas.TexData->GetPixelsAt(place.x, place.y + y));
    std::memcpy(row, &image.pixels[std::size_t{4} * y * image.width], std::size_t{4} * image.width);
    for (int x = 0; x < image.width; ++x) row[4 * x + 3] = 255;
  }
}

AtlasImage::~AtlasImage() {
  if (id_ != ImFontAtlasRectId_Invalid) ImGui::GetIO().Fonts->RemoveCustomRect(id_);
}

void AtlasImage::draw(Rect area, float rounding, ImDrawFlags corners) const {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontAtlasRect place;
  if (!atlas.GetCustomRect(id_, &place)) return;
  ImGui::GetWindowDrawList()->AddImageRounded(atlas.TexRef, im(area.min), im(area.max), place.uv0, place.uv1,
                                              IM_COL32_WHITE, rounding, corners);
}

}  // namespace phasebox::ui
