#include "scene/kind.hpp"

#include <algorithm>
#include <iterator>

namespace phasebox::scene {

std::string label_of(const Key& key) {
  if (key.label != nullptr) return key.label;
  std::string label = key.name;
  std::ranges::replace(label, '_', ' ');
  label.front() = static_cast<char>(label.front() - 'a' + 'A');
  return label;
}

const Key* Kind::key(std::string_view name) const {
  const auto found = std::ranges::find_if(keys, [&](const Key& each) { return each.name == name; });
  return found == keys.end() ? nullptr : &*found;
}

const Kind* find_kind(const Scene& scene, std::string_view table) {
  for (const Kind& kind : kinds_of(scene)) {
    if (kind.table == table) return &kind;
  }
  return nullptr;
}

std::vector<std::string> names_of(const Scene& scene, std::string_view table) {
  const ListAccess& list = find_kind(scene, table)->list;
  std::vector<std::string> names(list.count(scene));
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = list.name(scene, i);
  return names;
}

const Kind& particle_kind(const Scene& scene) {
  return *std::ranges::find(kinds_of(scene), Named::particle, &Kind::named);
}

bool has_constraints(const Scene& scene) {
  return std::ranges::any_of(kinds_of(scene), [&](const Kind& kind) {
    return kind.constrains != nullptr && kind.constrains(scene);
  });
}

bool couples_all_pairs(const Scene& scene) {
  if (has_constraints(scene)) return true;
  const auto couples = [&](const Kind& kind) {
    return kind.couples_all_pairs != nullptr && kind.couples_all_pairs(scene);
  };
  return scene.kinds != nullptr && (std::ranges::any_of(scene.kinds->tables, couples) ||
                                    std::ranges::any_of(scene.kinds->singles, couples));
}

std::vector<Shape> outline_of(const Scene& scene, double t) {
  std::vector<Shape> shapes;
  for (const Kind& kind : kinds_of(scene)) {
    for (std::size_t i = 0; kind.outline != nullptr && i < kind.list.count(scene); ++i)
      std::ranges::move(kind.outline(scene, i, t), std::back_inserter(shapes));
  }
  return shapes;
}

}  // namespace phasebox::scene
