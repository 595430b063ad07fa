#include "scene/schema.hpp"

#include <limits>

#include "base/text.hpp"
#include "scene/generators.hpp"
#include "scene/read.hpp"

namespace phasebox::scene {

void store(const Field& value, const Key& key, Reading& /*reading*/, double& member) {
  member = value.number(key.range).value_or(member);
}

void store(const Field& value, const Key& key, Reading& /*reading*/, int& member) {
  member = static_cast<int>(value.integer(key.whole[0], key.whole[1]).value_or(member));
}

void store(const Field& value, const Key& /*key*/, Reading& /*reading*/, bool& member) {
  member = value.flag().value_or(member);
}

void store(const Field& value, const Key& /*key*/, Reading& /*reading*/, Vec3& member) {
  member = value.vector().value_or(member);
}

void store(const Field& value, const Key& key, Reading& reading, End& member) {
  if (value.is_text()) {
    member.particle = read_particle(value, reading.names);
  } else {
    store(value, key, reading, member.point);
  }
}

void store(const Field& value, const Key& key, Reading& reading, std::uint32_t& member) {
  if (key.type == Type::particle) {
    member = read_particle(value, reading.names).value_or(member);
  } else if (key.type == Type::words) {
    member = value.color().value_or(member);
  } else {
    member = static_cast<std::uint32_t>(value.integer(1, limits::particles).value_or(1));
  }
}

void store(const Field& value, const Key& /*key*/, Reading& /*reading*/, std::uint64_t& member) {
  if (const auto seed = value.integer(0, std::numeric_limits<std::int64_t>::max()))
    member = static_cast<std::uint64_t>(*seed);
}

void store(const Field& value, const Key& key, Reading& reading, std::string& member) {
  const bool live = key.type == Type::expression;
  if (live && reading.later != nullptr && (value.is_text() || value.expression())) {
    reading.later->push_back({value, key.use});
    member = value.expression().value();
  } else if (!live || reading.later == nullptr) {
    member = (live ? read_expression(value, reading.names, key.use) : value.text()).value_or(member);
  }
  if (key.type != Type::reference || !value.is_text()) return;
  const std::vector<std::string> known = names_of(reading.scene, key.refers_to);
  if (known.empty())
    return value.fail(std::string("names a [[") + key.refers_to + "]], and this scene has none");
  check_among(value, member, known);
}

void store(const Field& value, const Key& key, Reading& reading, VectorExpression& member) {
  member = read_vector_expression(value, reading.names, key.use).value_or(member);
}

void store(const Field& value, const Key& /*key*/, Reading& reading, std::vector<std::string>& member) {
  member = read_assignments(value, reading.names);
}

/// A generator's name stands for all of its particles.
void store(const Field& value, const Key& /*key*/, Reading& reading, std::vector<std::uint32_t>& member) {
  const std::vector<Generated> groups = generators(reading.scene);
  for (const Field& item : value.items(limits::particles)) {
    const std::string name = item.is_text() ? *item.text() : "";
    const auto group =
        reading.names.particle(name) ? groups.end() : std::ranges::find(groups, name, &Generated::name);
    if (group == groups.end()) {
      if (const auto index = read_particle(item, reading.names)) member.push_back(*index);
    } else if (group->count <= reading.targets_left) {
      reading.targets_left -= group->count;
      for (std::size_t i = 0; i < group->count; ++i)
        member.push_back(static_cast<std::uint32_t>(group->first + i));
    } else {
      item.report("the forces name too many particles; leave `on` out to act on all");
    }
  }
  std::vector<std::uint32_t> sorted = member;
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    value.fail("names " + base::in_quotes(particle_name(reading.scene, *twice)) + " twice");
  }
}

}  // namespace phasebox::scene
