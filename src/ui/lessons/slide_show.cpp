#include "ui/lessons/slide_show.hpp"

#include <algorithm>

#include "sim/runner.hpp"

namespace phasebox::ui {

const scene::Slide* SlideShow::current() const {
  return editor_.slide && *editor_.slide < slides().size() ? &slides()[*editor_.slide] : nullptr;
}

void SlideShow::show(std::optional<std::size_t> index) {
  editor_.slide = index;
  answered_ = false;
  sim::Setup setup(editor_.document.document());
  const scene::Slide* slide = current();
  if (slide == nullptr) return editor_.restart(setup, std::nullopt);

  setup.lanes = slide->lanes;
  setup.parameters = slide->parameters;
  setup.equal_cost = slide->view.equal_cost;
  scene::View view = slide->view;
  const bool waits = slide->pause_at == 0.0;
  if (slide->pause_at && !waits) view.pause_at = slide->pause_at;
  editor_.restart(setup, view);
  if (waits) editor_.run.play(false);
}

bool SlideShow::answer_hidden() const {
  return current() != nullptr && !current()->answer.empty() && !answered_;
}

bool SlideShow::can_go_forward() const {
  return answer_hidden() || (editor_.slide ? *editor_.slide + 1 : 0) < slides().size();
}

void SlideShow::forward() {
  if (answer_hidden()) {
    answered_ = true;
    reveal_methods();
    // A question at the very start is a prediction, and the run is its answer.
    if (current()->pause_at == 0.0) editor_.run.play(true);
  } else if (can_go_forward()) {
    show(editor_.slide ? *editor_.slide + 1 : 0);
  }
}

void SlideShow::back() {
  if (current() == nullptr) return;
  const std::size_t index = *editor_.slide;
  show(answered_ ? index : index > 0 ? std::optional(index - 1) : std::nullopt);
}

bool SlideShow::has_mystery() const {
  const std::vector<scene::Lane>& lanes = editor_.run.frame().setup.lanes;
  return std::any_of(lanes.begin(), lanes.end(), [](const scene::Lane& lane) { return lane.mystery; });
}

void SlideShow::reveal_methods() {
  const std::vector<scene::Lane>& lanes = editor_.run.frame().setup.lanes;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (!lanes[i].mystery) continue;
    scene::Lane lane = lanes[i];
    lane.mystery = false;
    editor_.run.runner().send(sim::ChangeLane{i, lane});
  }
}

}  // namespace phasebox::ui
