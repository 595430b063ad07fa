#include "ui/run.hpp"

#include <algorithm>

#include "sim/runner.hpp"

namespace phasebox::ui {

Run::Run(const sim::Setup& setup, std::function<void()> waker)
    : wake(std::move(waker)), runner_(std::make_unique<sim::Runner>(setup, wake)), frame_(runner_->frame()) {}

Run::~Run() = default;

void Run::send(sim::Command command) { runner_->send(std::move(command)); }

void Run::refresh() {
  frame_ = runner_->frame();
  selected_lane = std::min(selected_lane, frame_->lanes.size() - 1);
}

void Run::load(const sim::Setup& setup) {
  runner_->load(setup);
  ++loads_;
  selected_lane = 0;
  before.reset();
  play(true);
}

void Run::play(bool on) {
  if (playing_ && !on) runner_->stop();
  playing_ = on;
  wake();
}

}  // namespace phasebox::ui
