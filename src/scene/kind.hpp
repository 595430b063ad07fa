#pragma once

// A kind of table that a scene may have many of, such as [[spring]], as the reader and the editor see it.
// Each is described in one file of elements/. A hook that a kind has no use for is left null; those that take
// a scene and an index are about that one table.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scene/edit/draft.hpp"
#include "scene/key.hpp"
#include "scene/limits.hpp"
#include "scene/particles.hpp"
#include "scene/shapes.hpp"

namespace phasebox::scene {

/// What a table's name stands for elsewhere in the scene.
enum class Named { no, particle, generator, number, table };

/// Reaches a kind's list in a scene. list_of<Item>() makes one.
struct ListAccess {
  std::size_t (*count)(const Scene&);
  std::string (*name)(const Scene&, std::size_t);
  void (*append)(Scene&, const std::string& name);
  bool (*same_but_for_looks)(const Scene&, const Scene&);
};

struct LiveField {
  Field value;
  Use use;
};

/// The scene being read. The table in hand is the last of its kind's list.
struct Reading {
  Scene& scene;
  const Names& names;
  bool sound = true;                                 ///< No key of the table in hand had a wrong value.
  std::size_t targets_left = 2 * limits::particles;  ///< For all lists of particles together.
  std::vector<LiveField>* later = nullptr;  ///< If set, live expressions are put here, and not checked.
};

/// What is wrong with a table that was fine by itself.
struct Objection {
  std::size_t index = 0;
  std::string message;
  const char* table = nullptr;  ///< Needed only by Kinds::check_whole.
};

/// What a kind that makes particles says of them.
struct Maker {
  std::size_t (*count)(const Scene&, std::size_t) = nullptr;
  std::optional<Color> (*color)(const Scene&, std::size_t) = nullptr;
  /// Appends them as they start. False if they find no room among those already there.
  bool (*place)(const Scene&, std::size_t, std::vector<Body>&) = nullptr;
  bool (*is_fixed)(const Scene&, std::size_t, std::size_t member) = nullptr;
  /// Fixes those of these members that are free, and frees the others.
  void (*toggle_pins)(Draft&, const Scene&, std::size_t, std::span<const std::size_t> members) = nullptr;
  /// The number that each member has in the draft, or none if it has gone. Empty if the table's size is as it
  /// was.
  std::vector<std::optional<std::size_t>> (*renumbering)(const Draft&, const Scene&, std::size_t) = nullptr;
};

/// A value that the mouse can drag: a place, or with a tail the arrow of a velocity.
struct Handle {
  const char* key;
  Vec3 value{0};
  std::optional<Vec3> tail;
};

/// Where the user wants a new table.
struct Placement {
  const Scene& scene;
  const Draft& draft;
  End from;  ///< With its place in `point`, even if it is a particle.
  End to;
  Vec3 velocity{0};
  double spacing = 0.1;  ///< A length that is easy to see at the present zoom.
  double dt = 0.01;

  /// An end as the file spells it.
  Value spell(const End& end) const {
    return end.particle ? Value::text(particle_name(scene, *end.particle)) : Value::point(end.point);
  }
};

/// A new table. It gets the name, or one like it that is free.
struct Blueprint {
  std::string name;
  std::vector<Entry> entries;
};

enum class Gesture {
  toss,  ///< A click, or a drag that gives a velocity.
  join,  ///< A drag whose ends take hold of particles.
  line,  ///< A drag whose ends snap to the handles of others of its kind.
};

/// A mouse tool that makes tables of a kind.
struct Tool {
  const char* name;
  char shortcut;  ///< A capital letter, or 0.
  const char* help;
  Gesture gesture = Gesture::line;
  Blueprint (*make)(const Placement&) = nullptr;
  /// Lines to show during the drag, in place of a straight one.
  std::vector<std::vector<Vec3>> (*preview)(const Placement&) = nullptr;
};

struct Kind {
  const char* table;  ///< "spring" for [[spring]].
  ListAccess list;
  Named named = Named::no;
  std::size_t most = limits::tables;
  bool carries = false;       ///< It gives the particles their velocities, and so makes them tracers.
  bool with_tracers = false;  ///< It may stand in a scene of tracers.
  bool only_shown = false;    ///< It has no bearing on the motion.
  bool read_apart = false;    ///< It has a moment of its own in read_scene, as other tables require.
  std::vector<Key> keys;      ///< Besides `name`, in the inspector's order.

  /// Checks what involves several keys, once they are stored.
  void (*check)(Table&, Reading&) = nullptr;
  /// Checks what involves several tables, once all are read and sound.
  std::optional<Objection> (*check_together)(const Scene&) = nullptr;

  /// True if its tables make every particle act on every other, so that the Jacobian is dense.
  bool (*couples_all_pairs)(const Scene&) = nullptr;

  /// True if its tables put any rod or wire into the scene.
  bool (*constrains)(const Scene&) = nullptr;

  Maker makes;
  /// The two ends that it joins. Each lane draws links for itself, since they move with its particles.
  Link (*link)(const Scene&, std::size_t) = nullptr;
  /// What it looks like at a time, besides its particles and its link.
  std::vector<Shape> (*outline)(const Scene&, std::size_t, double t) = nullptr;
  std::vector<Handle> (*handles)(const Scene&, std::size_t) = nullptr;
  /// Keeps the rest of the table in step after the inspector has changed a key.
  void (*edited)(Draft&, const Path& table, std::string_view key) = nullptr;

  /// What Edit > Add makes. Throws std::invalid_argument if the scene lacks something that it needs.
  Blueprint (*example)(const Placement&) = nullptr;
  std::vector<Tool> tools;

  const Key* key(std::string_view name) const;
};

struct Kinds {
  std::vector<Kind> tables;   ///< Particles are numbered in this order.
  std::vector<Kind> singles;  ///< These come at most once: as [flow] does, or as some keys of [world].

  /// Checks what involves several kinds, once all else is sound.
  std::optional<Objection> (*check_whole)(const Scene&) = nullptr;
};

/// The kinds of table that the scene was read with.
inline std::span<const Kind> kinds_of(const Scene& scene) {
  return scene.kinds != nullptr ? std::span(scene.kinds->tables) : std::span<const Kind>();
}

/// Null if `tables` has no such kind.
const Kind* find_kind(const Scene& scene, std::string_view table);

/// Of each table of a kind.
std::vector<std::string> names_of(const Scene& scene, std::string_view table);

/// The kind of Scene::particles.
const Kind& particle_kind(const Scene& scene);

bool has_constraints(const Scene& scene);

/// True if the Jacobian may be dense. Rods make it so, among the particles that they join.
bool couples_all_pairs(const Scene& scene);

/// The outlines of all of a scene's tables at a time.
std::vector<Shape> outline_of(const Scene& scene, double t);

}  // namespace phasebox::scene
