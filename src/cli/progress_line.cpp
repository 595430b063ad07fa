#include "cli/progress_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

namespace phasebox::cli {

ProgressLine::~ProgressLine() {
  if (width_ > 0) host_.err << '\r' << std::string(width_, ' ') << '\r' << std::flush;
}

void ProgressLine::show(double share) {
  if (!host_.show_progress || Clock::now() < next_) return;
  next_ = Clock::now() + std::chrono::milliseconds(100);
  share = share > 0 ? std::min(share, 1.0) : 0;
  constexpr int cells = 30;
  std::string line =
      fmt::format("{} [{:{}}] {:3.0f}%", label_, std::string(static_cast<std::size_t>(share * cells), '#'),
                  cells, 100 * share);
  if (share > 1e-6) {
    const double left = std::chrono::duration<double>(Clock::now() - start_).count() * (1 - share) / share;
    line += left < 120 ? fmt::format("  {:.0f} s left", left) : fmt::format("  {:.0f} min left", left / 60);
  }
  width_ = std::max(width_, line.size());
  line.resize(width_, ' ');
  host_.err << '\r' + line << std::flush;
}

analysis::Progress ProgressLine::progress() {
  if (!host_.show_progress) return {};
  return analysis::Progress([this](double share) {
    show(share);
    return true;
  });
}

}  // namespace phasebox::cli
