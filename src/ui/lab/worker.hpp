#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>

#include "analysis/progress.hpp"
#include "base/background.hpp"

namespace phasebox::ui {

/// Runs one analysis at a time, in the background.
class Worker {
 public:
  /// What to do with a result, back on the drawing thread.
  using Delivery = std::function<void()>;
  using Job = std::function<Delivery(const analysis::Progress&)>;

  /// `wake` is called when there is news: a result, or some progress.
  explicit Worker(std::function<void()> wake) : wake_(std::move(wake)) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { cancel(); }

  /// Cancels whatever came before. It may be called from any thread, and returns at once.
  void start(Job job);
  void cancel() { start({}); }

  /// Carries out the finished job's delivery, or takes its failure.
  void collect();

  /// From start until collect has had the result.
  bool busy() const { return busy_; }
  double share_done() const { return share_; }

  /// Why the last job that was collected gave no result; empty if it gave one.
  const std::string& failure() const { return failure_; }

 private:
  base::Background::Pause turn();
  Delivery attempt(const Job& job, std::uint64_t ticket);

  std::function<void()> wake_;
  std::mutex mutex_;
  Job waiting_;
  Delivery finished_;
  std::atomic<std::uint64_t> ticket_ = 0;  ///< Of the one job that is still wanted.
  std::atomic<bool> busy_ = false;
  std::atomic<double> share_ = 0;
  std::string failure_;
  base::Background background_{[this] { return turn(); }};
};

}  // namespace phasebox::ui
