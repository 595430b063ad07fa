#pragma once

// The things of a scene that can be selected and edited, their names, and the places that use those names.

#include <compare>
#include <set>
#include <string>
#include <vector>

#include "scene/edit/draft.hpp"
#include "scene/edit/respell.hpp"
#include "scene/kind.hpp"

namespace phasebox::scene {

/// One table of a kind.
struct Thing {
  const Kind* kind = nullptr;
  std::size_t index = 0;

  Path path() const { return {kind->table, index}; }
  auto operator<=>(const Thing&) const = default;
};

/// The thing that a path leads into, if any.
std::optional<Thing> thing_at(const Scene& scene, const Path& path);

/// Every table of every kind, in order.
std::vector<Thing> things_of(const Scene& scene);

/// Empty for the kinds that have no name.
std::string name_of(const Scene& scene, Thing thing);

/// The [[particle]] or the generator that makes a particle, which is given by its index among all.
Thing owner_of(const Scene& scene, std::size_t particle);

/// The index among all of the first particle that a thing makes, and how many it makes; often none.
std::pair<std::size_t, std::size_t> particles_of(const Scene& scene, Thing thing);

/// Hands out names that nothing in the scene has.
class FreshNames {
 public:
  explicit FreshNames(const Scene& scene);

  /// The name's stem with the lowest free number: "bob2" after "bob", "p4" after "p1".
  std::string after(std::string_view name);
  /// The name itself if it is free.
  std::string like(const std::string& name);

 private:
  std::set<std::string, std::less<>> taken_;
};

/// A string of the file that uses a name, and how it reads with another name in that one's place.
struct Reference {
  Path path;
  std::string renamed;
};

/// Old names and new ones, for each sort of thing that can be referred to.
struct Renaming : NewNames {
  void add(const Scene& scene, Thing thing, const std::string& name);

  std::map<std::string, Names, std::less<>> tables;  ///< Of each other kind, such as "caution".
};

std::vector<Reference> find_references(const Draft& draft, const Scene& scene, const Renaming& renaming);

/// These change every place that uses the name as well. `scene` is what the draft's text means so far.
void rename(Draft& draft, const Scene& scene, Thing thing, const std::string& name);
void rename_parameter(Draft& draft, const Scene& scene, const std::string& old_name, const std::string& name);

/// Expressions that used the parameter get its value instead.
void erase_parameter(Draft& draft, const Scene& scene, const Parameter& parameter);

}  // namespace phasebox::scene
