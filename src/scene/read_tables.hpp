#pragma once

// Reads the tables of every kind, by what the kind says of its keys.

#include <map>

#include "scene/kind.hpp"
#include "scene/read.hpp"

namespace phasebox::scene {

/// Stores the keys of one table in a new item at the end of the kind's list, and checks them.
void read_keys(const Kind& kind, Table& table, const std::string& name, Reading& reading,
               const Problems& problems);

class TableReader {
 public:
  TableReader(Table& file, Problems& problems, Scene& scene)
      : file_(file), problems_(problems), scene_(scene) {}

  /// The kinds that make particles. They come first, since the others refer to those by name.
  void read_makers();
  void read_others(const Names& names);
  void read(const Kind& kind, Reading& reading);

  /// What involves several tables. Call it last: it does nothing in a scene that has other problems.
  void check_together();

 private:
  void check_together(const Kind& kind);
  bool check_particles();

  Table& file_;
  Problems& problems_;
  Scene& scene_;
  NameSet generator_names_;  ///< All kinds of generator share them.
  std::map<const Kind*, std::vector<int>> lines_;
};

}  // namespace phasebox::scene
