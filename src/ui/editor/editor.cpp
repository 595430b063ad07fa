#include "ui/editor/editor.hpp"

#include <algorithm>
#include <tuple>

#include "base/path.hpp"
#include "scene/edit/axes.hpp"
#include "scene/edit/things.hpp"
#include "scene/mystery.hpp"
#include "sim/lecture.hpp"
#include "sim/runner.hpp"
#include "step/methods.hpp"

namespace phasebox::ui {
namespace {

std::optional<std::filesystem::path> file_of(const scene::Document& document) {
  const std::filesystem::path path = base::to_path(document.file());
  std::error_code error;
  return std::filesystem::is_regular_file(path, error) ? std::optional(std::filesystem::absolute(path))
                                                       : std::nullopt;
}

bool can_run(const scene::Scene& scene, const std::string& method) {
  try {
    step::resolve_method(scene, method);
    return true;
  } catch (const std::invalid_argument&) {
    return false;
  }
}

template <class Named>
const Named* find_named(const std::vector<Named>& all, const std::string& name) {
  const auto found =
      std::find_if(all.begin(), all.end(), [&](const Named& each) { return each.name == name; });
  return found == all.end() ? nullptr : &*found;
}

scene::Scene without_lesson(scene::Scene scene) {
  scene.slides.clear();
  scene.view.drawings.clear();
  return scene;
}

/// Without what is only looked at, so that two scenes which run alike are equal.
scene::Scene without_looks(scene::Scene scene) {
  for (std::string* words : {&scene.title, &scene.about, &scene.try_this, &scene.topic, &scene.next})
    words->clear();
  scene.slides.clear();
  scene.scenery.clear();
  scene.view = {};
  const auto bleach = [](auto&... lists) {
    (std::ranges::for_each(lists, [](auto& each) { each.color.reset(); }), ...);
  };
  bleach(scene.particles, scene.grids, scene.clouds, scene.emitters);
  for (scene::Parameter& parameter : scene.parameters) parameter = {parameter.name, parameter.value};
  for (scene::Plot& plot : scene.plots) plot.axes = {};
  return scene;
}

bool lesson_differs(const scene::Scene& a, const scene::Scene& b) {
  return a.slides != b.slides || a.view.drawings != b.view.drawings;
}

/// A plot that comes, as by a redo, is shown. One that goes leaves its pane to another.
void follow_plots(Viewer& viewer, const Parts& parts, const scene::Scene& before, const scene::Scene& after) {
  std::vector<std::string>& shown = viewer.view.plots;
  const std::vector<std::string> old = shown;
  scene::follow_edit(viewer.view, before, after);
  for (std::size_t pane = 0; pane < old.size() && shown.size() < old.size(); ++pane) {
    if (pane < shown.size() && shown[pane] == old[pane]) continue;
    const auto spare = std::ranges::find_if(parts.plots, [&](const PlotTab& tab) {
      return find_named(before.plots, tab.name) == nullptr && holds(tab.available) &&
             std::ranges::count(shown, tab.name) == 0;
    });
    if (spare == parts.plots.end()) break;
    shown.insert(shown.begin() + static_cast<std::ptrdiff_t>(pane), spare->name);
  }
  if (after.plots.size() == before.plots.size() + 1 && !shown.empty()) {
    for (const scene::Plot& plot : after.plots) {
      if (find_named(before.plots, plot.name) == nullptr) viewer.show_plot(plot.name);
    }
  }
}

}  // namespace

Editor::Editor(Run& the_run, Viewer& the_viewer, Notices& the_notices, Parts& the_parts)
    : run(the_run),
      viewer(the_viewer),
      notices(the_notices),
      parts(the_parts),
      document(run.frame().setup.document, file_of(run.frame().setup.document),
               [this](const sim::Command& command) { send(std::get<sim::EditScene>(command).document); }),
      sent_(document.document()) {}

void Editor::load(const scene::Document& opened, std::optional<std::filesystem::path> path,
                  const std::optional<scene::View>& view) {
  document.open(opened, std::move(path));
  selection.clear();
  slide.reset();
  restart(sim::with_curves(sim::Setup(opened), opened.scene().view), view);
}

void Editor::restart(const sim::Setup& setup, const std::optional<scene::View>& view) {
  viewer.load(setup, view);
  visiting = false;
  notices.forget_shown();
  if (viewer.view.plots.empty()) default_plots_.clear();
  sent_ = setup.document;
  sent_has_shown_ = false;
}

void Editor::send(const scene::Document& next) {
  if (settling_) return;
  // Slides and drawings are read from the document, so the run need not hear of them.
  const scene::Scene& written = document.document().scene();
  if ((visiting || lesson_differs(next.scene(), written)) &&
      without_lesson(next.scene()) == without_lesson(written))
    return;
  if (visiting) throw std::invalid_argument("this slide shows another scene; open that scene to change it");
  const sim::Setup& live = run.frame().setup;
  const scene::Scene& before = sent_.scene();
  const scene::Scene& after = next.scene();

  // A value that was edited in the file takes its slider along.
  std::vector<sim::Command> afterwards;
  scene::ParameterValues values = live.parameters;
  for (auto& [name, value] : values) {
    const scene::Parameter* old = find_named(before.parameters, name);
    const scene::Parameter* now = find_named(after.parameters, name);
    if (old == nullptr || now == nullptr || old->value == now->value || value == now->value) continue;
    value = now->value;
    afterwards.emplace_back(sim::SetParameter{name, value});
  }
  for (const auto& [name, value] : live.thresholds) {
    const scene::Caution* old = find_named(before.cautions, name);
    const scene::Caution* now = find_named(after.cautions, name);
    if (old == nullptr || now == nullptr || old->threshold == now->threshold ||
        value == now->threshold.value_or(0))
      continue;
    afterwards.emplace_back(sim::SetThreshold{name, now->threshold.value_or(0)});
  }
  if (live.contact_threshold && before.contacts.threshold != after.contacts.threshold) {
    afterwards.emplace_back(sim::SetThreshold{std::nullopt, after.contacts.threshold});
  }
  if (!values.empty()) next.scene_with(values);

  for (std::size_t i = 0; i < live.lanes.size(); ++i) {
    scene::Lane lane = live.lanes[i];
    if (!can_run(after, lane.method)) lane.method = scene::Lane{}.method;
    if (before.contacts.mode != after.contacts.mode && lane.contacts == before.contacts.mode) {
      lane.contacts = after.contacts.mode;
    }
    if (lane != live.lanes[i]) run.runner().send(sim::ChangeLane{i, lane});
  }
  follow_plots(viewer, parts, before, after);
  if (without_looks(before) == without_looks(after)) {
    run.runner().send(sim::EditScene{next});
  } else {
    run.edit(sim::EditScene{next});
  }
  for (sim::Command& command : afterwards) run.edit(std::move(command));
  // Before the run has begun an edit is no event in it, and no work for the ledger.
  if (run.frame().end == run.frame().start() && !run.playing()) run.runner().reset();
  sent_ = next;
  sent_has_shown_ = false;
}

const scene::Scene& Editor::scene() const {
  const scene::ParameterValues& parameters = run.frame().setup.parameters;
  if (parameters.empty() || visiting) return document.document().scene();
  if (!meaning_ || meaning_->version != document.version() || meaning_->parameters != parameters) {
    try {
      meaning_.replace({document.version(), parameters, document.document().scene_with(parameters)});
    } catch (const scene::Error&) {
      return document.document().scene();  // The frame is still that of another scene.
    }
  }
  return meaning_->scene;
}

scene::Settings Editor::settings(const scene::View& written) const {
  const sim::Setup& live = run.frame().setup;
  scene::Settings now{live.lanes, live.parameters, live.thresholds, live.contact_threshold, viewer.view};
  // A table that is being checked is no part of the scene.
  std::erase_if(now.lanes, [](const scene::Lane& lane) { return lane.track != nullptr; });
  if (now.lanes.empty()) now.lanes = live.document.scene().lanes;
  now.view.equal_cost = live.equal_cost;

  now.view.curves = live.tracers;
  if (viewer.camera_is_automatic()) place_camera(now.view, camera_place(written));
  if (written.plots.empty() && now.view.plots == default_plots_) now.view.plots.clear();
  return now;
}

std::string Editor::text_with_settings() const {
  const scene::Document& written = document.document();
  if (!run.shows_last_load()) return written.text();
  if (!slide) return scene::text_with(written, settings(written.scene().view));
  scene::Draft draft = document.source();
  scene::seal_mysteries(draft, written.scene());
  write_to_slide(draft);
  return draft.text();
}

void Editor::settle() {
  // The run has them already, so it is not told.
  settling_ = true;
  apply("Keep the settings", [&](scene::Draft& draft) { draft = scene::Draft(text_with_settings()); });
  settling_ = false;
}

bool Editor::unsaved() const {
  const std::vector<Vec3>& curves = run.frame().setup.tracers;
  const bool made_curves = !curves.empty() && curves != document.document().scene().view.curves;
  return document.dirty() || (made_curves && !slide && !viewer.presenting && run.shows_last_load());
}

void Editor::forget_missing() {
  std::erase_if(selection,
                [&](scene::Thing thing) { return thing.index >= thing.kind->list.count(scene()); });
  if (slide && *slide >= scene().slides.size()) slide.reset();
}

bool Editor::apply(const std::string& label, const OpenDocument::Edit& edit) {
  const OpenDocument::Refusal refusal = document.apply(label, edit);
  if (refusal) notices.notify(label + " was not done: " + *refusal, Tone::error);
  forget_missing();
  return !refusal;
}

void Editor::replace(const scene::Document& edited, const std::string& label) {
  apply(label, [&](scene::Draft& draft) { draft = scene::Draft(edited.text()); });
}

void Editor::undo() {
  if (const auto refusal = document.undo()) notices.notify("Cannot undo: " + *refusal, Tone::error);
  forget_missing();
}

void Editor::redo() {
  if (const auto refusal = document.redo()) notices.notify("Cannot redo: " + *refusal, Tone::error);
  forget_missing();
}

void Editor::add(const std::string& label, const std::function<scene::Thing(scene::Draft&)>& make) {
  scene::Thing made;
  if (apply(label, [&](scene::Draft& draft) { made = make(draft); })) selection = {made};
}

void Editor::erase(const std::vector<scene::Thing>& things) {
  if (apply("Erase", [&](scene::Draft& draft) { scene::erase(draft, scene(), things); })) selection.clear();
}

bool Editor::is_selected(scene::Thing thing) const {
  return std::find(selection.begin(), selection.end(), thing) != selection.end();
}

void Editor::begin_frame() {
  document.begin_frame();
  meaning_.begin_frame();
  if (default_plots_.empty()) default_plots_ = viewer.view.plots;
  forget_missing();

  // A change made in the past drops the timeline's later edits from the run, but not from the document.
  const sim::Frame& frame = run.frame();
  if (&frame.setup.document.text() == &sent_.text()) {
    sent_has_shown_ = true;

  } else if (sent_has_shown_ && frame.clock >= frame.end) {
    sent_has_shown_ = false;
    run.runner().send(sim::EditScene{sent_});
  }
}

void install_editor(Editor& editor) {
  install_edit_menu(editor);
  install_select_tool(editor);
  install_building_tools(editor);
  install_inspector(editor);
  install_thing_menu(editor);
  install_setting_undo(editor);
}

}  // namespace phasebox::ui
