#include "base/background.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace phasebox::base {

struct Background::State {
  void work() {
    std::unique_lock lock(mutex);
    while (true) {
      const auto wanted = [this] { return closing || woken; };
      if (pause) {
        changed.wait_for(lock, *pause, wanted);
      } else {
        changed.wait(lock, wanted);
      }
      if (closing) return;
      woken = false;
      pause = at_once;
      lock.unlock();
      const Pause next = turn();
      lock.lock();
      pause = next;
      changed.notify_all();
    }
  }

  std::function<Pause()> turn;
  std::mutex mutex;
  std::condition_variable changed;
  Pause pause;
  bool woken = false;
  bool closing = false;
  std::thread thread;
};

Background::Background(std::function<Pause()> turn) : state_(std::make_unique<State>()) {
  state_->turn = std::move(turn);
}

Background::~Background() {
  {
    const std::scoped_lock lock(state_->mutex);
    state_->closing = true;
  }
  state_->changed.notify_all();
  if (state_->thread.joinable()) state_->thread.join();
}

void Background::wake() {
  const std::scoped_lock lock(state_->mutex);
  state_->woken = true;
  if (!state_->closing && !state_->thread.joinable())
    state_->thread = std::thread(&State::work, state_.get());
  state_->changed.notify_all();
}

bool Background::wait_for(std::chrono::milliseconds patience) {
  State& state = *state_;
  std::unique_lock lock(state.mutex);
  return state.changed.wait_for(lock, patience, [&] { return !state.woken && !state.pause; });
}

void give_way() {}

}  // namespace phasebox::base
