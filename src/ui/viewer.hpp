#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ui/lanes.hpp"
#include "ui/parts.hpp"
#include "ui/run.hpp"

namespace phasebox::ui {

/// Whether a run that is to pause at this time does not set off at all.
inline bool waits_at_start(std::optional<double> pause, double start) { return pause && *pause <= start; }

/// How the run is being looked at: the camera, the plots on show, and the tool in hand.
class Viewer {
 public:
  Viewer(Run& run, const Parts& parts);

  /// Starts another run, with the scene's own view or with this one.
  void load(const sim::Setup& setup, std::optional<scene::View> with_view = std::nullopt);

  /// Fits what the view leaves open to the latest frame. If a load was refused, the old view comes back.
  void follow_frame(bool refused);

  /// True until the frame shows the scene that was last loaded.
  bool loading() const { return leaving_.has_value(); }

  /// True if the scene left the camera to the window, and the user has not moved it since.
  bool camera_is_automatic() const { return automatic_ == camera_place(view); }

  /// The view, widened to all that the window's shape lets it show.
  scene::View seen_view() const;

  /// Brings a plot to the front of its pane, by PlotTab::name.
  void show_plot(std::string_view name);
  bool plot_shown(std::string_view name) const;

  /// Gives a plot the scene's place, or with no name gives it back.
  void enlarge(const std::string& plot);
  /// The scene keeps its place while it is being built or a step is inspected.
  bool plot_is_large() const { return !view.main.empty() && !close_up && !building && tool == "Grab"; }
  bool one_plot() const { return presenting || compact; }

  scene::View view;  ///< The live camera, switches, speed and plots (one a pane); at first the scene's.
  std::vector<Camera> cameras;          ///< As last drawn: one, or in a split view one a lane.
  std::optional<std::size_t> close_up;  ///< The one lane that is shown, faintly, while its step is inspected.
  std::string tool = "Grab";
  bool building = false;    ///< The tools are on show.
  bool presenting = false;  ///< Only the scene, the story, one plot and the sliders are shown.
  bool embedded = false;    ///< In a frame of a course page.
  bool compact = false;     ///< In the small layout: there, or on a phone.
  std::optional<std::vector<std::string>> sliders;  ///< Those offered, as in scene::Slide; by default all.

 private:
  void complete_view();

  Run& run_;
  const Parts& parts_;
  std::optional<scene::Document> leaving_;  ///< The last run's, until a frame of the next has come.
  scene::View left_view_;
  std::optional<CameraPlace> automatic_;
  std::shared_ptr<const scene::Scene> followed_;  ///< That of the run which the camera last followed.
};

}  // namespace phasebox::ui
