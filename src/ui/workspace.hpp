#pragma once

// What the parts of the window share: the run, the latest frame of it, and how it is being looked at.

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/frame.hpp"
#include "ui/file_browser.hpp"
#include "ui/lanes.hpp"
#include "ui/parts.hpp"
#include "ui/settings.hpp"

namespace phasebox::sim {
class Runner;
}

namespace phasebox::ui {

enum class Tone { plain, error };

struct Notice {
  std::string text;
  Tone tone = Tone::plain;
  double seconds_shown = 0;
};

class Workspace {
 public:
  /// `waker` makes the window draw a frame. `own_folder` is the user's settings folder, if any may be used.
  Workspace(const sim::Setup& setup, std::function<void()> waker,
            std::optional<std::filesystem::path> own_folder);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  sim::Runner& runner() { return *runner_; }
  void send(sim::Command command);

  /// The same throughout one drawing of the window. It shows a command a frame or so after it was sent.
  const sim::Frame& frame() const { return *frame_; }
  const std::shared_ptr<const sim::Frame>& shared_frame() const { return frame_; }
  const scene::Scene& scene() const { return *frame_->scene; }
  const sim::LaneFrame& lane() const { return frame_->lanes[selected_lane]; }

  /// Takes the runner's latest frame.
  void refresh();

  /// The view, widened to all that the window's shape lets it show.
  scene::View seen_view() const;

  /// Starts another run, playing, with the scene's own view or with this one.
  void load(const sim::Setup& setup, std::optional<scene::View> with_view = std::nullopt);

  /// How many runs have been loaded, for parts that must forget the last one.
  std::uint64_t loads() const { return loads_; }

  /// True until the frame shows the scene that was last loaded.
  bool loading() const { return leaving_.has_value(); }

  void play(bool on);
  bool playing() const { return playing_; }

  /// Shows a message over the scene. A plain one fades, and an error stays until it is dismissed.
  void notify(std::string text, Tone tone = Tone::plain);

  /// Brings a plot to the front of its pane, by PlotTab::name.
  void show_plot(std::string_view name);
  bool plot_shown(std::string_view name) const;

  /// Runs an action by name, if it is enabled.
  void perform(std::string_view action);

  /// Makes an object that lives as long as the window, for a feature's state.
  template <class T, class... Arguments>
  T& keep(Arguments&&... arguments) {
    auto object = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    kept_.push_back(object);
    return *object;
  }

  /// Asks for another frame, from any thread. An idle window draws none.
  const std::function<void()> wake;
  const std::optional<std::filesystem::path> folder;

  Parts parts;
  Settings settings;
  scene::View view;  ///< The live camera, switches, speed and plots (one a pane); at first the scene's.
  std::size_t selected_lane = 0;
  std::string tool = "Grab";
  std::vector<Notice> notices;
  std::vector<Camera> cameras;  ///< As last drawn: one, or in a split view one a lane.

  std::shared_ptr<const sim::Frame> before;  ///< An earlier run, whose traces are kept for comparison.
  bool pause_at_events = false;
  bool slow_motion = false;  ///< Rejected trials are played one by one.
  bool replaying_trials = false;

  bool presenting = false;  ///< Only the scene, the story, one plot and the sliders are shown.
  std::optional<std::vector<std::string>> sliders;  ///< Those offered, as in scene::Slide; by default all.
  bool fullscreen = false;
  bool quit = false;
  bool unsaved = false;  ///< Marks the window's title.

  std::optional<double> stable_dt;  ///< The selected lane's largest stable step, marked on the dt slider.
  std::string method_remark;        ///< What the selected method does in this scene, for its card.

  // Whoever keeps the open document replaces these.
  std::function<void(const std::string& path_or_name)> open;
  std::function<void(const scene::Document& edited, const std::string& what)> edit;
  std::function<scene::Document()> document;  ///< With edits that the frame does not show yet.
  std::function<void()> close;                ///< The user asked to; sets `quit`, now or later.

  std::function<void(FileRequest)> show_browser;

  /// Done in the next drawing, once a field that is being typed into has been left, so that its text counts.
  std::function<void()> after_typing;

 private:
  std::unique_ptr<sim::Runner> runner_;
  std::optional<scene::Document> leaving_;  ///< The last run's, until a frame of the next has come.
  scene::View left_view_;
  std::shared_ptr<const sim::Frame> frame_;
  std::vector<std::shared_ptr<void>> kept_;
  std::uint64_t loads_ = 0;
  bool playing_ = true;
};

}  // namespace phasebox::ui
