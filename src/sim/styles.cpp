#include "sim/styles.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace phasebox::sim {
namespace {

/// Orange, blue and green always mean forward Euler, backward Euler and RK4.
constexpr int reserved_colors = 3;

/// Chosen so that methods which are often raced differ in colour and in marker.
std::optional<int> usual_style(const scene::Lane& lane) {
  using Entry = std::pair<std::string_view, int>;
  constexpr auto table = std::to_array<Entry>({{"euler", 0},
                                               {"backward-euler", 1},
                                               {"rk4", 2},
                                               {"symplectic-euler", 3},
                                               {"taylor", 4},
                                               {"step-doubling", 6},
                                               {"bdf2", 7},
                                               {"implicit-midpoint", 8},
                                               {"midpoint", 14},
                                               {"yoshida4", 15},
                                               {"verlet", 16},
                                               {"gauss4", 18},
                                               {"linearized-euler", 27},
                                               {"baraff-witkin", 28},
                                               {"boris", 36},
                                               {"heun", 37},
                                               {"predictor-corrector", 38},
                                               {"adams-bashforth2", 39},
                                               {"rattle", 40},
                                               {"xpbd", 48},
                                               {"bs3", 49},
                                               {"dopri5", 58},
                                               {"trapezoid", 69},
                                               {"radau5", 81}});
  const auto found = std::ranges::find(table, lane.method, &Entry::first);
  return lane.mystery || found == table.end() ? std::nullopt : std::optional(found->second);
}

/// How easily a style is mistaken for those that are taken. Colour counts most, and dashes least.
int likeness(int style, const std::vector<int>& taken) {
  int sum = style % style_colors < reserved_colors ? 8 : 0;
  for (const int other : taken) {
    const int apart = style - other;
    sum += (apart % style_colors == 0 ? 16 : 0) + (apart % style_markers == 0 ? 2 : 0) +
           (apart % style_dashes == 0 ? 1 : 0);
  }
  return sum;
}

int most_distinct(int first, int stride, const std::vector<int>& taken) {
  int best = first;
  for (int i = 1; i < style_colors * style_dashes * style_markers; ++i) {
    if (likeness(first + i * stride, taken) < likeness(best, taken)) best = first + i * stride;
  }
  return best;
}

}  // namespace

std::vector<int> styles_of(std::span<const scene::Lane> lanes) {
  constexpr int none = -1;
  constexpr int letters = 26;
  std::vector<int> styles(lanes.size(), none);
  std::vector<int> taken;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const std::optional<int> usual = usual_style(lanes[i]);
    const auto same_color = [&](int other) { return (other - *usual) % style_colors == 0; };
    if (usual && std::ranges::none_of(taken, same_color)) styles[i] = taken.emplace_back(*usual);
  }
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (styles[i] != none) continue;
    styles[i] =
        lanes[i].mystery ? most_distinct(static_cast<int>(i), letters, taken) : most_distinct(0, 1, taken);
    taken.push_back(styles[i]);
  }
  return styles;
}

}  // namespace phasebox::sim
