#pragma once

// The window's plots against a slider. Those on show are worked out in the background, and drawn as they
// come.

#include <map>
#include <memory>
#include <string>

#include "output/plot_area.hpp"
#include "ui/parts.hpp"
#include "ui/run.hpp"
#include "ui/viewer.hpp"

namespace phasebox::ui {

class SweepPlots {
 public:
  SweepPlots(Run& run, Viewer& viewer);
  ~SweepPlots();

  /// Call in every frame.
  void update();
  bool busy() const;

  /// These are of the scene's plot with this name.
  output::Chart chart(const std::string& name);
  /// Sets the slider to the value under the mouse, or to a zero, an extreme or a run that is near it.
  void click(const std::string& name, const output::PlotArea& drawn, glm::vec2 mouse);

 private:
  struct Job;

  void start(Job& job, std::size_t plot);

  Run& run_;
  Viewer& viewer_;
  std::uint64_t loads_ = 0;
  std::map<std::string, std::unique_ptr<Job>> jobs_;
};

}  // namespace phasebox::ui
