#pragma once

// What is known of one key of a table. Reading, the inspector's form, renaming, erasing and moving all follow
// from it.

#include <array>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "scene/field.hpp"
#include "scene/names.hpp"

namespace phasebox::scene {

/// What a key's value means. Wherever a number stands, an expression of the parameters may.
enum class Type {
  name,  ///< The table's own, which the rest of the scene follows when it changes.
  number,
  length,  ///< A link's; by default the distance between its ends at the start.
  pair,    ///< Two numbers.
  vector,
  place,       ///< A vector that moves with its table.
  flat_place,  ///< Likewise, in x and y alone.
  places,      ///< A list of places, or of rows that begin with one.
  end,         ///< A particle's name, or a place.
  particle,    ///< A particle's name.
  particles,   ///< Names of particles and of generators.
  reference,   ///< The name of a table of the kind Key::refers_to.
  flag,
  choice,  ///< One of Key::choices.
  words,
  prose,
  expression,   ///< A live one, which sees the names of Key::use.
  expressions,  ///< A list of them: the parts of a vector, or assignments.
  indices,      ///< A list of pairs of whole numbers.
};

struct Reading;

struct Key {
  const char* name;
  Type type = Type::number;
  const char* help = "";
  const char* label = nullptr;  ///< In the inspector; by default the name. An empty one hides the key there.
  std::string fallback;         ///< What the inspector shows while the file does not say.
  Vec3 unwritten{0};            ///< The same for a vector.
  Range range = Range::any;
  std::array<int, 2> whole{1, 1000};  ///< The least and the most, if it counts something.
  bool required = false;
  Use use = Use::field;
  std::span<const std::string_view> choices;
  const char* refers_to = nullptr;  ///< For a reference; or for an end that names no particle.
  const char* only_with = nullptr;  ///< The inspector offers it only in a table that has this key.
  const char* folded = nullptr;     ///< Until it is written, it hides behind a checkbox with this label.
  bool unique = false;              ///< It is true of one table alone, so a copy goes without it.

  /// Stores a value in the table being read. Without it, the kind's `check` reads the key.
  std::function<void(const Field&, const Key&, Reading&)> store;
};

/// "Rest length" for rest_length, unless the key has a label of its own.
std::string label_of(const Key& key);

}  // namespace phasebox::scene
