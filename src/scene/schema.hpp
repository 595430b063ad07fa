#pragma once

// Ties a kind to the struct that holds its data. The member's type says how a key is read, and the member's
// initial value is the key's default:
//
//   .list = list_of<Rod>(),
//   .keys = {into(&Rod::length, {.name = "length", .type = Type::length, .range = Range::positive})}

#include <algorithm>
#include <type_traits>

#include "base/number.hpp"
#include "scene/kind.hpp"

namespace phasebox::scene {

/// The engine reads some lists by name. All others are in Scene::others.
template <class Item>
inline constexpr std::nullptr_t member_for = nullptr;
template <>
inline constexpr auto member_for<Particle> = &Scene::particles;
template <>
inline constexpr auto member_for<Spring> = &Scene::springs;
template <>
inline constexpr auto member_for<Force> = &Scene::forces;
template <>
inline constexpr auto member_for<Variable> = &Scene::variables;
template <>
inline constexpr auto member_for<Rule> = &Scene::rules;
template <>
inline constexpr auto member_for<Caution> = &Scene::cautions;
template <>
inline constexpr auto member_for<Wall> = &Scene::walls;
template <>
inline constexpr auto member_for<Grid> = &Scene::grids;
template <>
inline constexpr auto member_for<Cloud> = &Scene::clouds;
template <>
inline constexpr auto member_for<Emitter> = &Scene::emitters;
template <>
inline constexpr auto member_for<Plot> = &Scene::plots;
template <>
inline constexpr auto member_for<Scenery> = &Scene::scenery;

/// A scene's list of one kind: all<Rod>(scene).
template <class Item, class AnyScene>
auto& all(AnyScene& scene) {
  if constexpr (std::is_null_pointer_v<decltype(member_for<Item>)>) {
    return scene.others.template of<Item>();
  } else {
    return scene.*member_for<Item>;
  }
}

/// The item with its name and colour blanked.
template <class Item>
Item without_looks(Item item) {
  if constexpr (requires { item.name; }) item.name.clear();
  if constexpr (requires { item.color; }) item.color.reset();
  return item;
}

/// `essence` keeps of an item what bears on the motion.
template <class Item, Item (*essence)(Item) = without_looks<Item>>
ListAccess list_of() {
  return {[](const Scene& scene) { return all<Item>(scene).size(); },
          []([[maybe_unused]] const Scene& scene, [[maybe_unused]] std::size_t index) {
            if constexpr (requires(Item item) { item.name; }) {
              return all<Item>(scene).at(index).name;
            } else {
              return std::string();
            }
          },
          [](Scene& scene, [[maybe_unused]] const std::string& name) {
            [[maybe_unused]] Item& item = all<Item>(scene).emplace_back();
            if constexpr (requires { item.name; }) item.name = name;
          },
          [](const Scene& a, const Scene& b) {
            return std::ranges::equal(all<Item>(a), all<Item>(b), {}, essence, essence);
          }};
}

// Each reads a value that is present. A wrong one is reported, and leaves the member as it was.
void store(const Field& value, const Key& key, Reading& reading, double& member);
void store(const Field& value, const Key& key, Reading& reading, int& member);
void store(const Field& value, const Key& key, Reading& reading, bool& member);
void store(const Field& value, const Key& key, Reading& reading, Vec3& member);
void store(const Field& value, const Key& key, Reading& reading, End& member);
/// A particle, a colour or a count, as the key's type says.
void store(const Field& value, const Key& key, Reading& reading, std::uint32_t& member);
/// A seed.
void store(const Field& value, const Key& key, Reading& reading, std::uint64_t& member);
/// A live expression, a reference or plain words, as the key's type says.
void store(const Field& value, const Key& key, Reading& reading, std::string& member);
void store(const Field& value, const Key& key, Reading& reading, VectorExpression& member);
/// Assignments.
void store(const Field& value, const Key& key, Reading& reading, std::vector<std::string>& member);
/// Particles.
void store(const Field& value, const Key& key, Reading& reading, std::vector<std::uint32_t>& member);

template <class Enum>
  requires std::is_enum_v<Enum>
void store(const Field& value, const Key& key, Reading& /*reading*/, Enum& member) {
  member = value.choice<Enum>(key.choices).value_or(member);
}

template <class T>
void store(const Field& value, const Key& key, Reading& reading, std::optional<T>& member) {
  store(value, key, reading, member.emplace());
}

/// Unless the key says what the inspector shows while the file is silent, that is this value.
template <class T>
Key with_default(Key key, [[maybe_unused]] const T& value) {
  if (!key.fallback.empty()) return key;
  if constexpr (std::is_same_v<T, Vec3>) {
    key.unwritten = value;
  } else if constexpr (std::is_same_v<T, bool>) {
    key.fallback = value ? "true" : "false";
  } else if constexpr (std::is_enum_v<T>) {
    key.fallback = key.choices[static_cast<std::size_t>(value)];
  } else if constexpr (std::is_arithmetic_v<T>) {
    if (!key.required) key.fallback = base::format_number(static_cast<double>(value));
  }
  return key;
}

/// The key, reading into a member of its kind's struct.
template <class Item, class T>
Key into(T Item::* member, Key key) {
  key = with_default(std::move(key), Item{}.*member);
  key.store = [member](const Field& value, const Key& self, Reading& reading) {
    store(value, self, reading, all<Item>(reading.scene).back().*member);
  };
  return key;
}

}  // namespace phasebox::scene
