#include "ui/viewer.hpp"

#include <algorithm>

#include "sim/compiled_setup.hpp"

namespace phasebox::ui {
namespace {

/// Documents are shared, never changed, so the same text in memory is the same document.
bool same(const scene::Document& a, const scene::Document& b) { return &a.text() == &b.text(); }

}  // namespace

Viewer::Viewer(Run& run, const Parts& parts)
    : view(run.frame().setup.document.scene().view), run_(run), parts_(parts) {
  complete_view();
}

void Viewer::complete_view() {
  const sim::Frame& frame = run_.frame();
  const CameraPlace asked = camera_place(view);
  view = completed(view, frame);
  if (camera_place(view) != asked) automatic_ = camera_place(view);
  if (!camera_is_automatic() || frame.heading_for || !run_.shows_last_load()) return;
  // A run that has only just begun is small for that reason alone.
  const bool changed = std::exchange(followed_, frame.scene) != frame.scene;
  follow_curve(view, frame,
               changed && run_.before() != nullptr && frame.clock - frame.start() > 2 * view.speed);
  automatic_ = camera_place(view);
}

void Viewer::load(const sim::Setup& setup, std::optional<scene::View> with_view) {
  if (!same(setup.document, run_.frame().setup.document)) {
    if (!leaving_) left_view_ = view;
    leaving_ = run_.frame().setup.document;
  }
  view = std::move(with_view).value_or(setup.document.scene().view);
  tool = "Grab";

  run_.load(setup);
  if (waits_at_start(view.pause_at, sim::scene_of(setup).start)) run_.play(false);
}

void Viewer::follow_frame(bool refused) {
  if (leaving_ && refused) view = left_view_;
  if (leaving_ && (refused || !same(*leaving_, run_.frame().setup.document))) leaving_.reset();
  if (!leaving_) complete_view();
}

scene::View Viewer::seen_view() const {
  scene::View seen = view;
  if (cameras.empty() || plot_is_large()) return seen;
  const Camera& camera = cameras.front();
  seen.width = camera.area().size().x / camera.scale();
  seen.height = camera.area().size().y / (camera.scale() * camera.stretch());
  return seen;
}

void Viewer::show_plot(std::string_view name) {
  const auto tab = std::find_if(parts_.plots.begin(), parts_.plots.end(),
                                [&](const PlotTab& each) { return each.name == name; });
  if (plot_shown(name)) return;
  if (one_plot() && plot_is_large()) return enlarge(std::string(name));
  const std::size_t pane = one_plot() || tab == parts_.plots.end() ? 0 : static_cast<std::size_t>(tab->pane);
  if (pane < view.plots.size() || view.plots.size() > 1) {
    view.plots[std::min(pane, view.plots.size() - 1)] = name;
  } else {
    view.plots.emplace_back(name);
  }
}

void Viewer::enlarge(const std::string& plot) {
  view.main = plot;
  if (plot.empty()) return;
  building = false;
  tool = "Grab";
}

bool Viewer::plot_shown(std::string_view name) const {
  if (plot_is_large() && (name == view.main || one_plot())) return name == view.main;
  const auto end = one_plot() && !view.plots.empty() ? view.plots.begin() + 1 : view.plots.end();
  return std::find(view.plots.begin(), end, name) != end;
}

}  // namespace phasebox::ui
