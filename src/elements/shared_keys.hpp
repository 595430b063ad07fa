#pragma once

// Keys and hooks that several kinds have in common.

#include "elements/element.hpp"

namespace phasebox::elements {

template <class Item>
Key mass_key() {
  return into(
      &Item::mass,
      {.name = "mass", .help = "A number, or an expression of the parameters", .range = Range::positive});
}

template <class Item>
Key radius_key() {
  return into(&Item::radius,
              {.name = "radius", .help = "For contacts; 0 is a point", .range = Range::non_negative});
}

template <class Item>
Key color_key() {
  return into(&Item::color, {.name = "color",
                             .type = Type::words,
                             .help = "Such as #009e73; empty for the usual one",
                             .label = "Colour",
                             .fallback = "#rrggbb"});
}

template <class Item>
Key velocity_key() {
  return into(&Item::velocity,
              {.name = "velocity", .type = Type::vector, .help = "The velocity that it starts with"});
}

template <class Item>
Key seed_key() {
  return into(&Item::seed, {.name = "seed", .help = "The same seed gives the same random choices"});
}

template <class Item>
Key damping_key() {
  return into(&Item::damping, {.name = "damping",
                               .help = "Force for each unit of speed along a spring",
                               .range = Range::non_negative});
}

template <class Item>
Key spring_potential_key() {
  return into(&Item::potential, {.name = "potential",
                                 .type = Type::expression,
                                 .help = "A spring's energy at the length r, in place of a stiffness",
                                 .fallback = "Hooke's law",
                                 .use = Use::distance});
}

template <class Item>
Key end_key(scene::End Item::* member, const char* name) {
  return into(member, {.name = name,
                       .type = Type::end,
                       .help = "A particle's name, or a fixed point such as 0, 2",
                       .required = true});
}

template <class Item>
Key assignments_key(bool required) {
  return into(&Item::assignments, {.name = "do",
                                   .type = Type::expressions,
                                   .help = "Assignments, one a line",
                                   .fallback = "bob.vx = -bob.vx",
                                   .required = required});
}

template <class Item>
std::optional<scene::Color> color_of(const Scene& scene, std::size_t index) {
  return all<Item>(scene)[index].color;
}

/// A generator's saved starting state, which "Start from here" writes.
inline Key state_key() { return {.name = "state", .type = Type::places, .label = ""}; }
std::vector<scene::Start> read_state(const scene::Field& list, std::size_t count);

/// A saved state would hide a new layout, so it goes when a key of the layout is changed.
void drop_state_with_layout(Draft& draft, const scene::Path& table, std::string_view key);

constexpr double usual_stiffness = 40;  ///< A unit mass on it swings about once a second.

/// A spring follows Hooke's law or a potential. Setting the one in the inspector removes the other.
void check_one_spring_law(Table& table);
void keep_one_spring_law(Draft& draft, const scene::Path& table, std::string_view key);

/// Sees that `from` and `to` differ, and that one is a particle. `noun` is such as "spring".
void check_ends(Table& table, const scene::End& from, const scene::End& to, std::string_view noun);

/// Sees that a particle can be held by a rod or a wire.
void check_constrainable(const scene::Field& name, const Scene& scene, std::uint32_t particle);

}  // namespace phasebox::elements
