#include "sim/styles.hpp"

#include <algorithm>
#include <array>
#include <bitset>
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
  return lane.mystery || lane.track || found == table.end() ? std::nullopt : std::optional(found->second);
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

constexpr int no_style = -1;
constexpr int letters = 26;

/// That of its place, unless a mystery that was there before it has kept that letter.
int mystery_letter(std::span<const scene::Lane> lanes, const std::vector<int>& styles, std::size_t lane) {
  std::bitset<letters> used;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (lanes[i].mystery && styles[i] != no_style) used.set(static_cast<std::size_t>(styles[i] % letters));
  }
  std::size_t letter = lane % letters;
  while (used[letter] && !used.all()) letter = (letter + 1) % letters;
  return static_cast<int>(letter);
}

/// Gives a style to each lane that has none yet.
std::vector<int> fill_styles(std::span<const scene::Lane> lanes, std::vector<int> styles) {
  std::vector<int> taken = styles;
  std::erase(taken, no_style);
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const std::optional<int> usual = usual_style(lanes[i]);
    const auto same_color = [&](int other) { return (other - *usual) % style_colors == 0; };
    if (styles[i] == no_style && usual && std::ranges::none_of(taken, same_color))
      styles[i] = taken.emplace_back(*usual);
  }
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (styles[i] != no_style) continue;
    styles[i] = lanes[i].mystery ? most_distinct(mystery_letter(lanes, styles, i), letters, taken)
                                 : most_distinct(0, 1, taken);
    taken.push_back(styles[i]);
  }
  return styles;
}

bool looks_the_same(const scene::Lane& was, const scene::Lane& is) {
  return was.mystery == is.mystery && was.label.empty() == is.label.empty() &&
         (!is.label.empty() || was.method == is.method);
}

}  // namespace

std::vector<int> styles_of(std::span<const scene::Lane> lanes) {
  return fill_styles(lanes, std::vector(lanes.size(), no_style));
}

const std::vector<int>& LaneStyles::follow(const std::vector<scene::Lane>& lanes) {
  if (lanes == lanes_) return styles_;
  // Lanes come or go where the two lists first differ.
  const auto seam = static_cast<std::size_t>(std::ranges::mismatch(lanes_, lanes).in1 - lanes_.begin());
  std::vector kept(lanes.size(), no_style);
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (i >= seam && i + lanes_.size() < seam + lanes.size()) continue;  // It is new.
    const std::size_t was = i < seam ? i : i + lanes_.size() - lanes.size();
    if (looks_the_same(lanes_[was], lanes[i])) kept[i] = styles_[was];
  }
  lanes_ = lanes;
  styles_ = fill_styles(lanes, std::move(kept));
  return styles_;
}

}  // namespace phasebox::sim
