#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "output/image.hpp"
#include "ui/atlas_image.hpp"

namespace phasebox::ui {

/// What an export would hold: its picture, or the first rows of its table.
class ExportPreview {
 public:
  using Content = std::variant<output::Image, std::string>;

  /// `make` is given the room in pixels. It is called only if the name is not that of what is shown already.
  void show(const std::string& name, const std::function<Content(glm::ivec2)>& make);
  void clear();
  bool empty() const { return name_.empty(); }

  void draw() const;

 private:
  std::string name_;
  std::optional<AtlasImage> image_;
  std::string csv_;
};

}  // namespace phasebox::ui
