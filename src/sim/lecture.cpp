#include "sim/lecture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/path.hpp"
#include "base/text.hpp"
#include "scene/edit/draft.hpp"
#include "scene/markup.hpp"
#include "scene/variables.hpp"
#include "sim/open.hpp"

namespace phasebox::sim {
namespace {

/// A scene that is not named here comes last on its shelf.
constexpr std::string_view course_order =
    " lesson-euler lesson-symplectic lesson-stiffness lesson-wall lesson-rod lesson-cloth lesson-heat "
    "constant-motion projectile spiral vector-field clock-circle midpoint area-under-curve taylor-terms "
    "cliff jerk correct-again equal-cost round-off two-semi-implicits write-your-own adaptive-orbit "
    "magnetic-field energy-bowl resonance spring-3d phase-area shadow-energy running-backwards "
    "long-orbit outer-planets double-spring-pendulum to-neptune stiff-spring stiff-chain "
    "linearized-fails cloth two-walls fuel thermostat two-neurons stick-slip two-balls two-roots tunnelling "
    "zeno-ball incline dome cradle "
    "jelly fountain round-billiard gas piston galton-board hourglass pendulum double-pendulum "
    "bead-on-wire slack-rope heavy-rope cradle-on-rods draped-cloth flag predator-prey epidemic van-der-pol "
    "robertson lorenz-twins henon-heiles tumbling-box heat-rod upwind-advection wave-on-a-string "
    "fermi-pasta-ulam-tsingou big-cloth big-gas atom-drop ";

}  // namespace

std::string path_or_name_from(const scene::Document& lecture, const std::string& named) {
  const std::filesystem::path beside = base::to_path(lecture.file()).parent_path() / base::to_path(named);
  std::error_code ignored;
  const bool builtin = std::ranges::count(builtin_scene_names(), named) > 0;
  return builtin && !std::filesystem::is_regular_file(beside, ignored) ? named : base::to_utf8(beside);
}

scene::Document guest_of(const scene::Document& lecture, std::size_t slide) {
  const scene::Slide& visit = lecture.scene().slides.at(slide);
  const scene::Draft source(lecture.text());
  std::vector<scene::Entry> entries;
  for (const std::string& key : source.keys({"slide", slide})) {
    if (key != "scene") entries.push_back({key, source.get({"slide", slide, key}).value()});
  }
  try {
    const scene::Document guest = open_scene(path_or_name_from(lecture, visit.scene));
    scene::Draft draft(guest.text());
    draft.remove({"slide"});
    draft.append({"slide"}, entries);
    return checked_document(draft.text(), guest.file());
  } catch (const scene::Error& error) {
    throw scene::Error({{lecture.file(), visit.line,
                         fmt::format("slide {} cannot show {}: {}", slide + 1, base::in_quotes(visit.scene),
                                     error.problems().front().message)}});
  }
}

void check_lecture(const scene::Document& lecture) {
  std::vector<scene::Problem> problems;
  const scene::Scene& scene = lecture.scene();
  for (std::size_t i = 0; i < scene.slides.size(); ++i) {
    try {
      if (!scene.slides[i].scene.empty()) guest_of(lecture, i);
    } catch (const scene::Error& error) {
      problems.push_back(error.problems().front());
    }
  }
  try {
    if (!scene.next.empty()) open_scene(path_or_name_from(lecture, scene.next));
  } catch (const scene::Error& error) {
    problems.push_back(
        {lecture.file(), 0,
         fmt::format("next: {}: {}", base::in_quotes(scene.next), error.problems().front().message)});
  }
  if (!problems.empty()) throw scene::Error(std::move(problems));
}

std::vector<scene::Problem> undrawable_maths(const scene::Document& document) {
  std::vector<scene::Problem> problems;
  const std::string& text = document.text();
  for (const auto& [path, words] : scene::Draft(text).strings()) {
    for (const std::string& typed : scene::undrawable_in(words)) {
      const auto at =
          static_cast<std::ptrdiff_t>(std::min(text.find(typed.substr(0, typed.find(' '))), text.size()));
      const int line = at == std::ssize(text)
                           ? 0
                           : 1 + static_cast<int>(std::count(text.begin(), text.begin() + at, '\n'));
      problems.push_back({document.file(), line, typed + " cannot be drawn, and is shown as it is typed"});
    }
  }
  return problems;
}

Setup with_curves(Setup setup, const scene::View& view) {
  const scene::Scene& scene = setup.document.scene();
  if (scene::takes_curves(scene)) setup.tracers = view.curves;
  return setup;
}

Setup setup_for(const scene::Document& document, const scene::Slide& slide) {
  Setup setup(document);
  setup.lanes = slide.lanes;
  setup.parameters = slide.parameters;
  setup.equal_cost = slide.view.equal_cost;
  return with_curves(std::move(setup), slide.view);
}

std::vector<scene::Document> builtin_course() {
  std::vector<scene::Document> course;
  for (const std::string& name : builtin_scene_names()) course.push_back(open_builtin(name));
  std::ranges::stable_sort(course, {}, [](const scene::Document& document) {
    const std::string& topic = document.scene().topic;
    return std::tuple(std::ranges::find(course_shelves, topic), std::string_view(topic),
                      course_order.find(' ' + document.file() + ' '));
  });
  return course;
}

}  // namespace phasebox::sim
