#pragma once

// Paints a frame: the backdrop, then each lane.

#include <memory>
#include <vector>

#include "ui/canvas.hpp"
#include "ui/parts.hpp"

namespace phasebox::ui {

struct PaintOptions {
  std::optional<std::size_t> selected;  ///< The lane drawn on top.
  std::optional<std::size_t> close_up;  ///< As Viewer::close_up.
  const sim::Frame* before = nullptr;
  const Parts* parts = nullptr;  ///< For their underlays and overlays.
  Rect card{};                   ///< Lies over the picture.
  bool labels = true;
};

/// One camera, or in a split view one a lane, in the rows and columns that show the scene largest.
std::vector<Camera> cameras_for(const sim::Frame& frame, const scene::View& view, Rect area);

/// Keeps what need not be worked out again from one frame to the next.
class Painter {
 public:
  Painter();
  ~Painter();

  /// The frame must outlive the drawing of the list.
  void paint(ImDrawList& list, std::span<const Camera> cameras, const sim::Frame& frame,
             const scene::View& view, const PaintOptions& options);

 private:
  struct Cache;
  std::unique_ptr<Cache> cache_;
};

}  // namespace phasebox::ui
