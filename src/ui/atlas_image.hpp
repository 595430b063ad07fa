#pragma once

#include "output/image.hpp"
#include "ui/theme.hpp"

namespace phasebox::ui {

/// A small picture for the window to draw. The font atlas keeps its pixels, which spares us a texture's
/// upkeep.
class AtlasImage {
 public:
  explicit AtlasImage(const output::Image& image);
  AtlasImage(const AtlasImage&) = delete;
  AtlasImage& operator=(const AtlasImage&) = delete;
  ~AtlasImage();

  /// In pixels.
  glm::vec2 size() const { return size_; }
  void draw(Rect area, float rounding = 0, ImDrawFlags corners = 0) const;

 private:
  ImFontAtlasRectId id_;
  glm::vec2 size_;
};

}  // namespace phasebox::ui
