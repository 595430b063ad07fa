#pragma once

#include "ui/panels/story_card.hpp"
#include "ui/plots/panes.hpp"
#include "ui/stage/stage.hpp"
#include "ui/workspace.hpp"

namespace phasebox::ui {

/// Adds every feature's parts. Their order is that of the tools and the tabs.
void install_features(Workspace& ws);

/// The whole interface, in its fixed layout. It knows Dear ImGui, and nothing of the platform's window.
class Shell {
 public:
  explicit Shell(Workspace& ws);
  Shell(const Shell&) = delete;
  Shell& operator=(const Shell&) = delete;
  ~Shell() = default;

  /// Within a Dear ImGui frame, `seconds` after the last.
  void draw(double seconds);

 private:
  const Panel* side_panel();
  void close_side_panel();
  void draw_scene(Rect area, bool with_story);
  float draw_strip(const Panel& panel, Rect area);
  void draw_working(Rect area);
  std::vector<std::size_t> row_of_panes(float width);
  void draw_plots(Rect area);
  void draw_presenting(Rect area);
  void draw_small(Rect area);
  void draw_small_header();
  void draw_small_sheet(Rect area, bool one_row);

  Workspace& ws_;
  Viewport viewport_;
  Panes panes_;
  StoryCard story_;
  struct {
    Menu menu = Menu::none;
    float sheet_height = 0;  ///< What it needed in the last frame.
  } small_;
  float strip_height_ = 0;
  bool menu_was_open_ = false;
  std::vector<std::string> sides_;  ///< The visible side panels, in the order in which they appeared.
};

}  // namespace phasebox::ui
