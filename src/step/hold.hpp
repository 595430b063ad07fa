#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <vector>

namespace phasebox::step {

/// A surface that the motion is held on: a switch's edge, or a caution's zero. See balance.hpp.
struct Hold {
  bool is_switch = false;
  std::uint32_t which = 0;
  std::uint32_t row = 0;
  double edge = 0;
  int side = 0;  ///< That a switch's motion came from; for a caution, the side that it is kept out of.
  bool by_rate = false;     ///< The push changes only the value's rate, which it keeps at zero.
  std::uint32_t twins = 0;  ///< Switches that are one surface, written in two ways, share a number above 0.

  double most_load() const { return is_switch ? 1 : HUGE_VAL; }
  bool operator==(const Hold&) const = default;

  /// In a list, those of switches come first, and in this order.
  auto key() const { return std::tuple(!is_switch, which, row); }
};

/// Of a switch; null if it has none.
inline const Hold* find_hold(const std::vector<Hold>& holds, std::uint32_t which, std::uint32_t row) {
  const auto found = std::ranges::lower_bound(holds, std::tuple(false, which, row), {}, &Hold::key);
  return found != holds.end() && found->key() == std::tuple(false, which, row) ? &*found : nullptr;
}

inline void add_holds(std::vector<Hold>& holds, const std::vector<Hold>& more) {
  holds.insert(holds.end(), more.begin(), more.end());
  std::ranges::sort(holds, {}, &Hold::key);
}

}  // namespace phasebox::step
