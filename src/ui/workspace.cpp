#include "ui/workspace.hpp"

#include <algorithm>

#include "sim/open.hpp"
#include "sim/runner.hpp"

namespace phasebox::ui {
namespace {

/// Documents are shared, never changed, so the same text in memory is the same document.
bool same(const scene::Document& a, const scene::Document& b) { return &a.text() == &b.text(); }

}  // namespace

Workspace::Workspace(const sim::Setup& setup, std::function<void()> waker,
                     std::optional<std::filesystem::path> own_folder)
    : wake(std::move(waker)),
      folder(std::move(own_folder)),
      runner_(std::make_unique<sim::Runner>(setup, wake)),
      frame_(runner_->frame()) {
  if (folder) settings = load_settings(*folder);
  view = completed(setup.document.scene().view, *frame_);
  open = [this](const std::string& name) {
    try {
      load(sim::Setup(sim::open_scene(name)));
    } catch (const std::exception& error) {
      notify(error.what(), Tone::error);
    }
  };
  edit = [this](const scene::Document& edited, const std::string&) { send(sim::EditScene{edited}); };
  document = [this] { return frame_->setup.document; };
  close = [this] { quit = true; };
}

Workspace::~Workspace() {
  // Work posted to the runner may still point at a feature.
  runner_->stop();
  runner_->wait();
  while (!kept_.empty()) kept_.pop_back();
}

void Workspace::send(sim::Command command) { runner_->send(std::move(command)); }

void Workspace::refresh() {
  if (const std::optional<std::string> error = runner_->take_error()) {
    notify(*error, Tone::error);
    if (leaving_) view = left_view_;
    leaving_.reset();
  }
  frame_ = runner_->frame();
  selected_lane = std::min(selected_lane, frame_->lanes.size() - 1);
  if (leaving_ && !same(*leaving_, frame_->setup.document)) leaving_.reset();
  if (!leaving_) view = completed(view, *frame_);
}

void Workspace::load(const sim::Setup& setup, std::optional<scene::View> with_view) {
  if (!same(setup.document, frame_->setup.document)) {
    if (!leaving_) left_view_ = view;
    leaving_ = frame_->setup.document;
  }
  view = std::move(with_view).value_or(setup.document.scene().view);
  runner_->load(setup);
  ++loads_;
  selected_lane = 0;
  tool = "Grab";
  before.reset();
  std::erase_if(notices, [](const Notice& notice) { return notice.seconds_shown > 0; });
  play(true);
}

scene::View Workspace::seen_view() const {
  scene::View seen = view;
  if (cameras.empty()) return seen;
  const Camera& camera = cameras.front();
  seen.width = camera.area().size().x / camera.scale();
  seen.height = camera.area().size().y / camera.scale();
  return seen;
}

void Workspace::play(bool on) {
  if (playing_ && !on) runner_->stop();
  playing_ = on;
  wake();
}

void Workspace::notify(std::string text, Tone tone) {
  constexpr std::size_t most = 3;
  std::erase_if(notices, [&](const Notice& notice) { return notice.text == text; });
  if (notices.size() == most) notices.erase(notices.begin());
  notices.push_back({std::move(text), tone});
  wake();
}

void Workspace::show_plot(std::string_view name) {
  const auto tab = std::find_if(parts.plots.begin(), parts.plots.end(),
                                [&](const PlotTab& each) { return each.name == name; });
  if (plot_shown(name)) return;
  const std::size_t pane = presenting || tab == parts.plots.end() ? 0 : static_cast<std::size_t>(tab->pane);
  if (pane < view.plots.size() || view.plots.size() > 1) {
    view.plots[std::min(pane, view.plots.size() - 1)] = name;
  } else {
    view.plots.emplace_back(name);
  }
}

bool Workspace::plot_shown(std::string_view name) const {
  const auto end = presenting && !view.plots.empty() ? view.plots.begin() + 1 : view.plots.end();
  return std::find(view.plots.begin(), end, name) != end;
}

void Workspace::perform(std::string_view action) {
  for (const Action& each : parts.actions) {
    if (each.name != action || !each.run || !holds(each.enabled)) continue;
    each.run();
    wake();
    return;
  }
}

}  // namespace phasebox::ui
