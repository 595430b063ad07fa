#include "ui/lessons/slide_show.hpp"

#include <algorithm>

#include "base/number.hpp"
#include "plots/framing.hpp"
#include "sim/compiled_setup.hpp"
#include "sim/lecture.hpp"
#include "sim/open.hpp"
#include "sim/runner.hpp"
#include "ui/lessons/mysteries.hpp"

namespace phasebox::ui {
namespace {

std::string title_of_next(const scene::Document& lecture) {
  const std::string& next = lecture.scene().next;
  try {
    const std::string title =
        next.empty() ? "" : sim::open_scene(sim::path_or_name_from(lecture, next)).scene().title;
    return title.empty() ? next : title;
  } catch (const scene::Error&) {
    return next;  // Going there will say what is wrong.
  }
}

}  // namespace

SlideShow::SlideShow(Editor& editor, Files& files) : editor_(editor), files_(files) {
  editor.write_to_slide = [this](scene::Draft& draft) {
    if (!editor_.viewer.presenting) write(draft, true);
  };
  editor.keep_slide = [this] { keep_changes(); };
  editor.parts.drafts.push_back({.name = "slide",
                                 .typed =
                                     [&editor] {
                                       return editor.slide ? std::vector{std::to_string(*editor.slide)}
                                                           : std::vector<std::string>();
                                     },
                                 .restore =
                                     [this](const std::vector<std::string>& typed) {
                                       const double index = base::parse_number(typed.front()).value_or(-1);
                                       if (index >= 0 && index < static_cast<double>(slides().size()))
                                         start(static_cast<std::size_t>(index));
                                     }});
}

scene::Settings SlideShow::settings() const {
  const scene::Slide& slide = *current();
  scene::Settings now = editor_.settings(slide.view);
  // The answer may have revealed the slide's mystery lanes, which stay mysteries.
  for (std::size_t i = 0; i < std::min(slide.lanes.size(), now.lanes.size()); ++i) {
    if (slide.lanes[i].mystery && slide.lanes[i].method == now.lanes[i].method) now.lanes[i].mystery = true;
  }
  return now;
}

void SlideShow::write(scene::Draft& draft, bool everything) const {
  const scene::Slide* const slide = current();
  if (slide == nullptr || !problem_.empty() || !editor_.run.shows_last_load()) return;
  const scene::Settings now = settings();
  scene::Settings kept{.lanes = slide->lanes, .parameters = slide->parameters, .view = slide->view};
  const auto what_runs = [](const scene::Lane& lane) { return std::pair(lane.method, lane.mystery); };
  if (!std::ranges::equal(now.lanes, slide->lanes, {}, what_runs, what_runs)) kept.lanes = now.lanes;
  kept.view.plots = now.view.plots;
  kept.view.main = now.view.main;
  kept.view.curves = now.view.curves;
  scene::write_slide(draft, subject(), *editor_.slide, everything ? now : kept, slide);
}

void SlideShow::keep_changes() {
  if (editor_.viewer.presenting) return;
  OpenDocument& document = editor_.document;
  const bool built_in = !document.path() && !document.dirty() && !editing;
  const OpenDocument::Refusal refusal =
      document.apply("Set up the slide", [&](scene::Draft& draft) { write(draft, editing); });
  // Whoever only takes a built-in lesson is not asked to save it.
  if (built_in) return document.mark_unimportant();
  if (refusal) editor_.notices.notify("The slide keeps its old settings: " + *refusal, Tone::error);
}

const scene::Slide* SlideShow::current() const {
  if (!editor_.slide || *editor_.slide >= slides().size()) return nullptr;
  return guest_ ? &guest_->scene().slides.front() : &slides()[*editor_.slide];
}

void SlideShow::follow_document() {
  const scene::Document& lecture = editor_.document.document();
  if (!followed_ || followed_->first != editor_.document.version()) next_title_ = title_of_next(lecture);
  followed_ = {editor_.document.version(), editor_.slide};
  guest_.reset();
  problem_.clear();
  guest_name_ = current() != nullptr ? current()->scene : "";
  try {
    if (!guest_name_.empty()) guest_.replace(sim::guest_of(lecture, editor_.slide.value()));
  } catch (const scene::Error& error) {
    problem_ = error.problems().front().message;
  }
}

double SlideShow::start_time() const { return sim::scene_of(sim::setup_for(subject(), *current())).start; }

std::optional<double> SlideShow::asked_at() const {
  const scene::Slide& slide = *current();
  return waits_at_start(slide.pause_at, start_time()) ? slide.pause_at : slide.ask_at;
}

std::optional<double> SlideShow::pause() const {
  const scene::Slide& slide = *current();
  const double start = start_time();
  if (answer_hidden() && asked_at() > start) return asked_at();
  return slide.pause_at > start ? slide.pause_at : slide.view.pause_at;
}

void SlideShow::show(std::optional<std::size_t> index) {
  keep_changes();
  start(index);
}

void SlideShow::start(std::optional<std::size_t> index) {
  editor_.slide = index;
  answered_ = false;
  chosen_.reset();
  follow_document();
  const scene::Slide* slide = current();
  if (slide == nullptr)
    return editor_.restart(sim::with_curves(sim::Setup(subject()), subject().scene().view), std::nullopt);

  scene::View view = slide->view;
  const sim::Setup setup = sim::setup_for(subject(), *slide);
  // The camera must suit this slide's run, and all of it: past the question too.
  if (!view.center || (!view.width && !view.height)) {
    if (slide->pause_at > start_time()) view.pause_at = slide->pause_at;
    view = completed(view, plots::first_frame(setup));
  }
  view.pause_at = pause();
  editor_.restart(setup, view);
  editor_.visiting = static_cast<bool>(guest_);
  if (waits_at_start(asked_at(), start_time())) editor_.run.play(false);
  update();
}

void SlideShow::begin_frame() {
  guest_.begin_frame();
  update();
}

void SlideShow::update() {
  if (followed_ != std::pair(editor_.document.version(), editor_.slide)) {
    const std::string visited = editor_.visiting ? guest_name_ : "";
    if (followed_ && followed_->second != editor_.slide) {
      answered_ = false;
      chosen_.reset();
    }
    follow_document();
    if ((guest_ ? guest_name_ : "") != visited || static_cast<bool>(guest_) != editor_.visiting)
      return start(editor_.slide);
    if (current() != nullptr) editor_.viewer.view.pause_at = pause();
  }
  Viewer& viewer = editor_.viewer;
  const scene::Slide* slide = current();
  viewer.view.drawings = (slide != nullptr ? slide->view : subject().scene().view).drawings;
  if (answer_hidden())
    std::erase_if(viewer.view.drawings, [](const scene::Drawing& each) { return each.answer; });
  editor_.run.withholding = answer_hidden() && !slide->hints;
  viewer.sliders = (viewer.presenting || viewer.compact) && slide != nullptr ? slide->sliders : std::nullopt;
  if (!editor_.visiting) return;
  // The tools would edit the lecture's own scene, which is not the one on show.
  viewer.tool = "Grab";
  editor_.inspecting = false;
  editor_.selection.clear();
}

bool SlideShow::answer_hidden() const {
  const scene::Slide* slide = current();
  return slide != nullptr && (!slide->answer.empty() || !slide->choices.empty()) && !answered_;
}

std::optional<std::string> SlideShow::next_lesson() const {
  const bool at_end = !answer_hidden() && (editor_.slide ? *editor_.slide + 1 : 0) >= slides().size();
  return at_end && !next_title_.empty() ? std::optional(next_title_) : std::nullopt;
}

bool SlideShow::can_go_forward() const {
  return answer_hidden() || next_lesson() || (editor_.slide ? *editor_.slide + 1 : 0) < slides().size();
}

void SlideShow::answer() {
  answered_ = true;
  reveal_methods(editor_.run);
  editor_.viewer.view.pause_at = pause();
  // The question was a prediction, and the rest of the run is its answer.
  if (asked_at()) editor_.run.play(true);
}

void SlideShow::choose(std::size_t choice) {
  if (!answer_hidden()) return;
  chosen_ = choice;
  answer();
}

void SlideShow::forward() {
  if (answer_hidden()) {
    answer();
  } else if (next_lesson()) {
    const scene::Document& lecture = editor_.document.document();
    files_.open(sim::path_or_name_from(lecture, lecture.scene().next));
  } else if (can_go_forward()) {
    show(editor_.slide ? *editor_.slide + 1 : 0);
  }
}

void SlideShow::back() {
  if (current() == nullptr) return;
  const std::size_t index = *editor_.slide;
  show(answered_ ? index : index > 0 ? std::optional(index - 1) : std::nullopt);
}

}  // namespace phasebox::ui
