#pragma once

#include <algorithm>

#include "analysis/scenes.hpp"
#include "analysis/walkthrough.hpp"
#include "elements/registry.hpp"
#include "scene/formulas.hpp"
#include "step/lane.hpp"

namespace phasebox::analysis {

struct Inspected {
  explicit Inspected(const std::string& text, const scene::Lane& settings, int steps_before = 0)
      : lane(elements::make_model(scene_of(text)), settings) {
    for (int i = 0; i < steps_before; ++i) lane.step();
    const step::LaneState& state = lane.state();
    record = record_step(lane.system(),
                         {lane.method(), lane.options(), state.u, state.t, lane.next_h(), state.memory, 0});
    stages = method_pages(record, lane.method(), {.vocabulary = vocabulary_of(lane.model().scene())});
  }

  std::vector<std::string> symbols() const {
    std::vector<std::string> all(stages.size());
    std::ranges::transform(stages, all.begin(), &Page::symbol);
    return all;
  }

  step::Lane lane;
  StepRecord record;
  std::vector<Page> stages;
};

}  // namespace phasebox::analysis
