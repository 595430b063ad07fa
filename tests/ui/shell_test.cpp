// On every built-in scene and slide, every slider is dragged twice and every method is switched to. .ci/run
// does this under the sanitizers too.

#include <gmock/gmock.h>

#include <algorithm>

#include "sim/open.hpp"
#include "sim/sandbox.hpp"
#include "step/methods.hpp"
#include "ui/headless.hpp"

namespace phasebox::ui {
namespace {

/// Whether fresh runs of the two setups part at any time up to `until`.
bool runs_differ(const sim::Setup& one, const sim::Setup& other, double until) {
  sim::Sandbox first(one, {.record = false});
  sim::Sandbox second(other, {.record = false});
  for (double t = std::min(one.lanes[0].dt, other.lanes[0].dt);; t *= 1.3) {
    first.advance(std::min(t, until));
    second.advance(std::min(t, until));
    for (std::size_t i = 0; i < first.lane_count(); ++i) {
      const step::LaneState& a = first.lane(i).state();
      const step::LaneState& b = second.lane(i).state();
      if (a.t != b.t || !(a.u == b.u) || a.variables != b.variables) return true;
    }
    if (t >= until) return false;
  }
}

/// Each has a value that can be clicked, and is named after it.
std::vector<std::string> sliders_in(const Headless& window) {
  constexpr std::string_view value = " value";
  std::vector<std::string> names;
  for (const auto& [label, where] : window.landmarks()) {
    if (label.ends_with(value)) names.push_back(label.substr(0, label.size() - value.size()));
  }
  std::erase_if(names, [&](const std::string& name) { return !window.landmarks().contains(name); });
  return names;
}

void drag_every_slider(Headless& window) {
  const scene::View& view = window.ws().viewer.view;
  const scene::View& written = window.frame().scene->view;
  const double watched = std::max({view.pause_at.value_or(0), written.pause_at.value_or(0), 20 * view.speed});
  for (const std::string& slider : sliders_in(window)) {
    const sim::Setup start = window.frame().setup;
    window.slide(slider, 0.3F);
    const sim::Setup left = window.frame().setup;
    window.slide(slider, 0.7F);
    EXPECT_TRUE(runs_differ(left, window.frame().setup, watched)) << slider << " changes nothing";
    window.ws().run.restore(start);
    window.draw();
  }
}

void switch_to_every_method(Headless& window) {
  const std::size_t lanes = window.frame().lanes.size();
  std::size_t lane = 0;
  for (const integrators::Method& method : step::methods_for(*window.frame().scene)) {
    if (step::why_unsuited(*window.frame().scene, method)) continue;
    lane = (lane + 1) % lanes;
    const std::string card = "Lane " + std::to_string(lane + 1) + "/";
    window.click(card + "Switch method");
    window.click(card + method.name);
    EXPECT_EQ(window.frame().lanes[lane].settings.method, method.id);
  }
}

class EveryScene : public testing::TestWithParam<std::string> {};

TEST_P(EveryScene, AnswersEverySliderAndMethodOnEverySlide) {
  Headless window(GetParam());
  window.ws().settings.unfolded = {.stepping = true, .controls = true};
  const std::size_t slides = window.frame().scene->slides.size();
  for (std::size_t page = 0; page <= slides; ++page) {
    SCOPED_TRACE("slide " + std::to_string(page));
    while (page > 0 && window.ws().editor.slide != page - 1) window.perform("Next slide");
    // A run that has begun leaves a ghost.
    window.run_until(window.frame().lanes[0].settings.dt);
    drag_every_slider(window);
    switch_to_every_method(window);
    for (const Notice& notice : window.ws().notices.list) EXPECT_NE(notice.tone, Tone::error) << notice.text;
  }
}

INSTANTIATE_TEST_SUITE_P(Shell, EveryScene, testing::ValuesIn(sim::builtin_scene_names()),
                         [](const auto& scene) {
                           std::string name = scene.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST(Shell, KeepsASlidesChoicesAndAnswerInSightWhereRoomIsShort) {
  for (const HeadlessOptions& room :
       {HeadlessOptions{{683, 768}, 0.9F}, HeadlessOptions{{1366, 768}, 1.8F}}) {
    for (const std::string& name : sim::builtin_scene_names()) {
      if (!name.starts_with("lesson-")) continue;
      Headless window(name, room);
      const std::vector<scene::Slide> slides = window.frame().scene->slides;
      for (const scene::Slide& slide : slides) {
        SCOPED_TRACE(slide.title + " at " + std::to_string(room.size.x));
        window.perform("Next slide");
        window.draw(3);
        for (std::size_t i = 0; i < slide.choices.size(); ++i)
          EXPECT_TRUE(window.in_sight(std::string("Choice ") + static_cast<char>('A' + i)));
        if (slide.answer.empty()) continue;
        window.perform("Next slide");
        window.draw(3);
        EXPECT_TRUE(window.in_sight("The answer"));
      }
    }
  }
}

}  // namespace
}  // namespace phasebox::ui
