#pragma once

#include <exception>
#include <functional>
#include <utility>

namespace phasebox::analysis {

/// Thrown out of an analysis whose Progress asked it to stop.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

/// How long work reports on itself, and learns that it is no longer wanted.
class Progress {
 public:
  Progress() = default;

  /// `listener` is told, often, what share of the work is done. It returns false to cancel.
  explicit Progress(std::function<bool(double)> listener) : listener_(std::move(listener)) {}

  /// Throws Cancelled.
  void report(double share) const {
    if (listener_ && !listener_(from_ + share * (to_ - from_))) throw Cancelled();
  }

  /// Of a run that is at the time t, on its way from `start` to `until`.
  void report(double t, double start, double until) const {
    report(until > start ? (t - start) / (until - start) : 1);
  }

  /// For the piece of the work between two shares of it.
  Progress part(double from, double to) const {
    Progress piece = *this;
    piece.from_ = from_ + from * (to_ - from_);
    piece.to_ = from_ + to * (to_ - from_);
    return piece;
  }

  /// For one of `count` equal pieces.
  Progress nth(std::size_t index, std::size_t count) const {
    return part(static_cast<double>(index) / static_cast<double>(count),
                static_cast<double>(index + 1) / static_cast<double>(count));
  }

 private:
  std::function<bool(double)> listener_;
  double from_ = 0;
  double to_ = 1;
};

}  // namespace phasebox::analysis
