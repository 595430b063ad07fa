#include "scene/read_tables.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "scene/generators.hpp"

namespace phasebox::scene {

void read_keys(const Kind& kind, Table& table, const std::string& name, Reading& reading,
               const Problems& problems) {
  const std::size_t before = problems.count();
  bool complete = true;
  kind.list.append(reading.scene, name);
  for (const Key& key : kind.keys) {
    const Field value = key.required ? table.required(key.name) : table[key.name];
    complete = complete && (value || !key.required);
    if (value && key.store) key.store(value, key, reading);
  }
  reading.sound = complete && problems.count() == before;
  if (kind.check != nullptr) kind.check(table, reading);
}

void TableReader::read(const Kind& kind, Reading& reading) {
  const Field tables = file_[kind.table];
  if (tables && scene_.tracers && !kind.with_tracers) refuse_with_tracers(tables);
  NameSet own_names;
  NameSet& names = kind.named == Named::generator ? generator_names_ : own_names;
  const char* stem = kind.named == Named::particle ? "p" : kind.table;
  std::vector<int>& lines = lines_[&kind];
  tables.tables(kind.most, [&](Table& table) {
    const bool has_name = kind.named != Named::no;
    lines.push_back(has_name && table["name"] ? table["name"].line() : table.line());
    const std::string name = has_name ? names.read(table, stem + std::to_string(lines.size())) : "";
    read_keys(kind, table, name, reading, problems_);
  });
}

/// False if there are too many to place.
bool TableReader::check_particles() {
  for (const Generated& group : generators(scene_)) {
    if (group.first + group.count <= limits::particles) continue;
    problems_.add(lines_[group.kind][group.index],
                  fmt::format("{} brings the scene to too many particles; the limit is {}",
                              base::in_quotes(group.name), base::format_count(limits::particles)));
    return false;
  }
  for (std::size_t i = 0; i < scene_.particles.size(); ++i) {
    const std::string& name = scene_.particles[i].name;
    if (!find_generated(scene_, name)) continue;
    problems_.add(lines_[&particle_kind(scene_)][i],
                  "duplicate name " + base::in_quotes(name) + ": a generated particle has it too");
  }
  return true;
}

void TableReader::read_makers() {
  const Names constants(scene_);
  Reading reading{scene_, constants};
  std::vector<const Kind*> sound;
  for (const Kind& kind : kinds_of(scene_)) {
    if (kind.makes.count == nullptr) continue;
    const std::size_t before = problems_.count();
    read(kind, reading);
    if (problems_.count() == before) sound.push_back(&kind);
  }
  if (!check_particles()) return;
  for (const Kind* kind : sound) check_together(*kind);
}

void TableReader::read_others(const Names& names) {
  Reading reading{scene_, names};
  for (const Kind& kind : kinds_of(scene_)) {
    if (kind.makes.count == nullptr && !kind.read_apart) read(kind, reading);
  }
}

void TableReader::check_together(const Kind& kind) {
  if (kind.check_together == nullptr || kind.list.count(scene_) == 0) return;
  if (const auto objection = kind.check_together(scene_))
    problems_.add(lines_[&kind].at(objection->index), objection->message);
}

void TableReader::check_together() {
  for (const Kind& kind : kinds_of(scene_)) {
    if (kind.makes.count == nullptr && problems_.count() == 0) check_together(kind);
  }
  if (problems_.count() > 0 || scene_.kinds->check_whole == nullptr) return;
  if (const auto objection = scene_.kinds->check_whole(scene_))
    problems_.add(lines_[find_kind(scene_, objection->table)].at(objection->index), objection->message);
}

}  // namespace phasebox::scene
