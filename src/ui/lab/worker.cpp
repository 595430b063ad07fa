#include "ui/lab/worker.hpp"

#include <chrono>
#include <utility>

namespace phasebox::ui {

void Worker::start(Job job) {
  const std::lock_guard lock(mutex_);
  ++ticket_;
  busy_ = static_cast<bool>(job);
  share_ = 0;
  waiting_ = std::move(job);
  finished_ = nullptr;
  if (waiting_) background_.wake();
}

void Worker::collect() {
  std::unique_lock lock(mutex_);
  const Delivery delivery = std::exchange(finished_, nullptr);
  if (!delivery) return;
  busy_ = false;
  lock.unlock();
  failure_.clear();
  delivery();
}

Worker::Delivery Worker::attempt(const Job& job, std::uint64_t ticket) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point told = Clock::now();
  const analysis::Progress progress([&](double share) {
    base::give_way();
    if (ticket_ != ticket) return false;
    if (share > share_ + 0.005) {
      share_ = share;
      if (Clock::now() - told > std::chrono::milliseconds(100)) {
        told = Clock::now();
        wake_();
      }
    }
    return true;
  });
  try {
    return job(progress);
  } catch (const std::exception& error) {
    return [this, message = std::string(error.what())] { failure_ = message; };
  }
}

base::Background::Pause Worker::turn() {
  std::unique_lock lock(mutex_);
  const Job job = std::exchange(waiting_, nullptr);
  const std::uint64_t ticket = ticket_;
  lock.unlock();
  if (!job) return std::nullopt;
  Delivery delivery = attempt(job, ticket);
  lock.lock();
  if (ticket == ticket_) finished_ = std::move(delivery);
  // Waking takes SDL's lock, which the window may hold while it waits for ours.
  lock.unlock();
  wake_();
  return std::nullopt;
}

}  // namespace phasebox::ui
