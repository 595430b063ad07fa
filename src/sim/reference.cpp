#include "sim/reference.hpp"

#include <array>

namespace phasebox::sim {
namespace {

constexpr std::array tolerances{1e-13, 1e-11};
constexpr int reference_id = -1;

LaneSpec spec_of(const CompiledSetup& compiled, std::optional<std::uint32_t> focus, std::size_t run) {
  scene::Lane settings = compiled.model->scene().simulation;
  settings.method = "dopri5";
  settings.label = "Reference";
  settings.tolerance = tolerances.at(run);
  settings.cautions = true;
  settings.mystery = false;
  if (settings.contacts == scene::ContactMode::naive) settings.contacts = scene::ContactMode::caution;
  return {compiled.model, settings,
          std::make_shared<integrators::Method>(*integrators::find_builtin("dopri5")), true, focus};
}

/// On a very stiff scene a tight run would crawl, and hold up the lanes that it is only there to judge.
bool keeps_going(const Lane& lane) {
  constexpr std::uint64_t trials_before_giving_up = 2000;
  return lane.running() && lane.state().headway.trials < trials_before_giving_up;
}

}  // namespace

Reference::Reference(const CompiledSetup& compiled, std::optional<std::uint32_t> focus,
                     RecordedLane& parent) {
  for (std::size_t run = 0; run < tolerances.size(); ++run) {
    runs_.emplace_back(spec_of(compiled, focus, run), reference_id, 0, parent);
  }
  find_exact(compiled);
}

Reference::Reference(const CompiledSetup& compiled, std::optional<std::uint32_t> focus, const Saved& saved,
                     Recording recording)
    : unreliable_from_(saved.unreliable_from) {
  runs_.emplace_back(spec_of(compiled, focus, 0), saved.runs[0], std::move(recording));
  runs_.emplace_back(spec_of(compiled, focus, 1), saved.runs[1], Recording());
  find_exact(compiled);
}

void Reference::find_exact(const CompiledSetup& compiled) {
  exact_.reset();
  model_ = compiled.model;
  if (compiled.as_written && !exact_.emplace(*model_).known()) exact_.reset();
}

void Reference::reconfigure(const CompiledSetup& compiled, std::optional<std::uint32_t> focus,
                            const CarryOver* carry_over) {
  for (std::size_t run = 0; run < runs_.size(); ++run)
    runs_[run].reconfigure(spec_of(compiled, focus, run), carry_over);
  find_exact(compiled);
}

bool Reference::step_towards(double t) {
  for (RecordedLane& run : runs_) {
    if (keeps_going(run.lane()) && !run.lane().reached(t) && run.step(t)) return true;
  }
  const LaneState& tight = runs_[0].lane().state();
  if (exact_ || unreliable_from_) return false;
  difference_ = tight.u - runs_[1].lane().state().u;
  if (!keeps_going(runs_[0].lane()) || ode::max_norm(difference_) > 1e-2 * ode::max_norm(tight.u)) {
    unreliable_from_ = tight.t;
  }
  return false;
}

void Reference::measure(RecordedLane& recorded) {
  const Lane& tight = runs_[0].lane();
  const LaneState& state = recorded.lane().state();
  if (exact_) {
    difference_ = state.u - exact_->at(state.t);
  } else if (tight.reached(state.t) && recorded.lane().reached(tight.state().t)) {
    difference_ = state.u - tight.state().u;
  } else {
    return;
  }
  recorded.note_error(ode::max_norm(difference_));
}

Reference::Saved Reference::save() const { return {{runs_[0].save(), runs_[1].save()}, unreliable_from_}; }

}  // namespace phasebox::sim
