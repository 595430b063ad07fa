#include "diagnose/clock.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "base/number.hpp"
#include "diagnose/simple_numbers.hpp"

namespace phasebox::diagnose {
namespace {

void check_times(const Table& table, const Column& times, double start) {
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (!std::isfinite(times[i]))
      throw Unreadable(fmt::format("line {}: the time is no number", table.lines[i]));
    if (i > 0 && times[i] < times[i - 1]) {
      throw Unreadable(
          fmt::format("line {}: the time goes back from {} to {}; give each run a file of its own",
                      table.lines[i], base::format_digits(times[i - 1]), base::format_digits(times[i])));
    }
  }
  if (times[0] < start - times.rounding(0)) {
    throw Unreadable(fmt::format("line {}: the time is {}, but the scene starts at {}", table.lines[0],
                                 base::format_digits(times[0]), base::format_digits(start)));
  }
}

/// Each row confines the interval to a range. `epsilon` is the rounding of a program that adds h to t.
std::optional<Clock> even_clock(const Column& times, std::size_t rows, double start, double likely_step,
                                double epsilon) {
  const double rough = (times[rows - 1] - times[0]) / static_cast<double>(rows - 1);
  const double first = std::max(std::round((times[0] - start) / rough), 0.0);
  if (!(rough > 0 && first < 1e9)) return std::nullopt;
  double low = 0;
  double high = std::numeric_limits<double>::max();
  for (std::size_t i = first == 0 ? 1 : 0; i < rows; ++i) {
    const double row = first + static_cast<double>(i);
    const double additions = row * std::clamp(rough / likely_step, 1.0, 100.0);
    // Among times such as 0.3 and 1, the 1 has not been rounded from 0.6.
    const double slack = times.rounding(i, 2) + epsilon * (additions + 4) * std::abs(times[i]);
    low = std::max(low, (times[i] - start - slack) / row);
    high = std::min(high, (times[i] - start + slack) / row);
    if (low > high) return std::nullopt;
  }
  const double mean =
      std::clamp((times[rows - 1] - start) / (first + static_cast<double>(rows - 1)), low, high);
  std::vector<double> choices = simple_numbers_near(mean, high - low);

  if (is_simple(mean)) choices.insert(choices.begin(), simple_numbers_near(mean, 1e-12 * mean).front());
  choices.insert(choices.begin(), likely_step * std::round(mean / likely_step));
  const auto fits = [&](double interval) { return interval > 0 && interval >= low && interval <= high; };
  const auto found = std::ranges::find_if(choices, fits);
  if (found == choices.end()) return std::nullopt;
  // Times that are exact as they stand have not been rounded from others.
  bool exact = true;
  for (std::size_t i = 0; i < rows && exact; ++i)
    exact =
        std::abs(start + (first + static_cast<double>(i)) * *found - times[i]) <= 1e-11 * std::abs(times[i]);
  return Clock{start, *found, exact ? 0 : high - low, static_cast<std::size_t>(first), rows};
}

}  // namespace

Clock clock_of(const Table& table, const Column& times, double start, double likely_step) {
  check_times(table, times, start);
  const std::size_t rows = times.size();
  for (const std::size_t regular : {rows, std::max<std::size_t>(rows - 1, std::min<std::size_t>(rows, 4))}) {
    for (const double epsilon : {0x1p-52, 0x1p-24}) {
      if (const auto clock = even_clock(times, regular, start, likely_step, epsilon)) return *clock;
    }
  }
  if (const auto same = std::ranges::adjacent_find(times.values()); same != times.values().end()) {
    throw Unreadable(
        fmt::format("line {}: the time stays at {}; move it on with each row, and print enough digits",
                    table.lines[static_cast<std::size_t>(same - times.values().begin()) + 1],
                    base::format_digits(*same)));
  }
  Clock clock{.start = start, .first = times[0] > start ? 1U : 0U, .regular = rows, .uneven = times.values()};
  if (clock.first == 1) clock.uneven.insert(clock.uneven.begin(), start);
  clock.interval =
      (clock.uneven.back() - clock.uneven.front()) / static_cast<double>(clock.uneven.size() - 1);
  return clock;
}

}  // namespace phasebox::diagnose
