#pragma once

#include "ui/parts.hpp"
#include "ui/run.hpp"
#include "ui/theme.hpp"

namespace phasebox::ui {

/// Whether a feature, such as a slide, takes the place of the scene's own title and text.
bool story_is_replaced(const Parts& parts);

/// The scene's title and text, or what replaces them.
void draw_story(Parts& parts, const Run& run, const std::string& title);

/// The story on a card that floats over the scene, and folds up to its title.
class StoryCard {
 public:
  /// It hangs from the top of `room`, is as wide, and scrolls rather than grow out of it.
  void draw(Parts& parts, const Run& run, const std::string& title, Rect room, bool& folded);

  /// As it was last drawn.
  float height() const { return height_; }

 private:
  float height_ = 0;
  std::uint64_t loads_ = 0;
};

}  // namespace phasebox::ui
