#include "app/measure.hpp"

#include <algorithm>
#include <thread>

#include "app/window.hpp"
#include "sim/runner.hpp"

namespace phasebox::app {
namespace {

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double frame_cost(Window& window) {
  sim::Runner& runner = window.workspace().run.runner();
  runner.step_forward(0);
  runner.wait();
  return runner.seconds_making_frame() + seconds_of([&] { window.lay_out(); });
}

double input_delay(Window& window) {
  ui::Workspace& workspace = window.workspace();
  workspace.run.play(true);
  workspace.run.runner().advance_by(1e9);
  std::this_thread::sleep_for(std::chrono::milliseconds(3));
  const double delay = seconds_of([&] {
    ImGui::GetIO().AddKeyEvent(ImGuiKey_Space, true);
    for (int frame = 0; frame < 100 && workspace.run.playing(); ++frame) window.lay_out();
  });
  ImGui::GetIO().AddKeyEvent(ImGuiKey_Space, false);
  window.lay_out();
  return delay;
}

}  // namespace

WindowCosts measure_window(const sim::Setup& setup, int frames) {
  WindowCosts costs;
  std::optional<Window> window;
  costs.first_frame = seconds_of([&] {
    window.emplace(setup, WindowOptions{.size = {1600, 900}, .hidden = true, .playing = false});
    window->lay_out();
    window->picture();
  });
  window->settle();
  std::vector<double> each(static_cast<std::size_t>(std::max(frames, 1)));
  for (double& cost : each) cost = frame_cost(*window);
  std::sort(each.begin(), each.end());
  costs.frame = each[each.size() / 2];
  for (int press = 0; press < 10; ++press) costs.input = std::max(costs.input, input_delay(*window));
  return costs;
}

SliderCosts measure_slider(const sim::Setup& setup, double until, bool true_path, int moves) {
  Window window(setup, {.size = {1600, 900}, .hidden = true, .playing = false});
  ui::Run& run = window.workspace().run;
  window.workspace().viewer.view.sliders = scene::SliderEffect::whole_run;
  window.workspace().viewer.view.reference = true_path;
  window.settle();
  run.runner().advance_to(until);
  window.settle();
  SliderCosts costs;
  std::vector<double> each(static_cast<std::size_t>(std::max(moves, 1)));
  double dt = run.lane().settings.dt;
  for (double& cost : each) {
    dt *= 0.999;
    int frames = 0;
    cost = seconds_of([&] {
      run.send(sim::SetStep{0, dt});
      for (; run.lane().settings.dt != dt || run.frame().heading_for; ++frames) window.lay_out();
    });
    costs.frames = std::max(costs.frames, frames);
    window.settle();
  }
  std::sort(each.begin(), each.end());
  costs.seconds = each[each.size() / 2];
  return costs;
}

std::vector<InstrumentCosts> measure_instruments(const sim::Setup& setup, double until) {
  Window window(setup, {.size = {1600, 900}, .hidden = true, .playing = false});
  ui::Workspace& workspace = window.workspace();
  std::vector<InstrumentCosts> all;
  const auto measure = [&](const std::string& name, const auto& open) {
    workspace.viewer.view.plots = {"energy"};
    window.settle();
    InstrumentCosts& costs = all.emplace_back(InstrumentCosts{name});
    costs.opening = seconds_of([&] {
      open();
      window.settle();
    });
    costs.frame = seconds_of([&] { window.lay_out(); });
  };
  measure("the run", [&] { workspace.run.runner().advance_to(until); });
  for (const ui::PlotTab& tab : std::vector(workspace.parts.plots)) {
    if (ui::holds(tab.available)) measure(tab.name, [&] { workspace.viewer.view.plots = {tab.name}; });
  }
  for (const char* action :
       {"Inspect a step", "Write a method", "Energy landscape", "Nullclines and equilibria"}) {
    measure(action, [&] { workspace.parts.perform(action); });
    workspace.parts.perform(action);
  }
  return all;
}

}  // namespace phasebox::app
