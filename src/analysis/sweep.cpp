#include "analysis/sweep.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <cmath>
#include <mutex>
#include <numeric>

#include "base/number.hpp"
#include "base/parallel.hpp"

namespace phasebox::analysis {
namespace {

/// The ends, then every multiple of a high power of two, then of the next lower one, and so on.
std::vector<std::size_t> coarse_to_fine(std::size_t count) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t i) { return std::countr_zero(i + 1 == count ? 0 : i); });
  return order;
}

}  // namespace

std::vector<double> spaced_values(double from, double to, int count, bool logarithmic) {
  std::vector<double> values{from};
  for (int i = 1; i < count - 1; ++i) {
    const double share = static_cast<double>(i) / (count - 1);
    const double value = logarithmic ? from * std::pow(to / from, share) : std::lerp(from, to, share);
    // 0.3 and not 0.30000000000000004, so that a run can be repeated by typing its value.
    values.push_back(base::parse_number(base::format_digits(value, 14)).value_or(value));
  }
  values.push_back(to);
  return values;
}

void run_each(std::size_t count, const Progress& progress,
              const std::function<void(std::size_t, const Progress&)>& run) {
  const std::vector<std::size_t> order = coarse_to_fine(count);
  std::atomic<std::size_t> taken = 0;
  std::atomic<bool> failed = false;
  std::mutex mutex;
  std::exception_ptr failure;
  double done = 0;

  const auto run_one = [&](std::size_t index) {
    double told = 0;
    const auto tell = [&](double share) {
      const std::scoped_lock lock(mutex);
      done += share - std::exchange(told, share);
      progress.report(done / static_cast<double>(count));
    };
    // A small scene's step takes less time than two cores need to share a lock.
    constexpr unsigned seldom = 256;
    unsigned calls = 0;
    auto last = std::chrono::steady_clock::now();
    unsigned stride = 1;
    run(index, Progress([&](double share) {
          if (++calls < stride) return true;
          const auto now = std::chrono::steady_clock::now();
          const bool quick = now - std::exchange(last, now) < std::chrono::milliseconds(1);
          stride = quick ? std::min(2 * stride, seldom) : 1;
          calls = 0;
          tell(share);
          return !failed;
        }));
    tell(1);
  };
  // Runs differ in length, so each thread takes the next as it comes free.
  base::parallel_for(count, [&](std::size_t) {
    try {
      for (std::size_t next = 0; !failed && (next = taken++) < count;) run_one(order[next]);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace phasebox::analysis
