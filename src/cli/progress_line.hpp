#pragma once

#include <chrono>
#include <string>

#include "analysis/progress.hpp"
#include "cli/cli.hpp"

namespace phasebox::cli {

/// A bar on the terminal, which shows once work has taken half a second and is wiped when it ends.
class ProgressLine {
 public:
  ProgressLine(Host& host, std::string label) : host_(host), label_(std::move(label)) {}
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  /// `share` runs from 0 to 1.
  void show(double share);

  /// For work that reports on itself. It must not outlive this line.
  analysis::Progress progress();

 private:
  using Clock = std::chrono::steady_clock;

  Host& host_;
  std::string label_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_ = start_ + std::chrono::milliseconds(500);
  std::size_t width_ = 0;
};

}  // namespace phasebox::cli
