#include "scene/variables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "expr/expression.hpp"
#include "expr/tokens.hpp"
#include "scene/particles.hpp"

namespace phasebox::scene {
namespace {

using NewNames = std::map<std::string, std::string, std::less<>>;

std::vector<std::string> unknowns_of_curve(const Scene& scene, int curve) {
  std::vector<std::string> names;
  for (const Variable& variable : scene.variables) {
    if (variable.curve != curve || !variable.stepped()) continue;
    names.push_back(variable.name);
    if (variable.acceleration) names.push_back(variable.name + ".v");
  }
  return names;
}

std::vector<std::string> axes_of_curve(const Scene& scene, int curve) {
  std::vector<std::string> names = unknowns_of_curve(scene, curve);
  if (names.size() == 1) names.insert(names.begin(), "t");
  // With several variables, they say more than any one's velocity.
  if (names.size() > 2) std::erase_if(names, [](const std::string& name) { return name.ends_with(".v"); });
  names.resize(std::min<std::size_t>(names.size(), 3));
  return names;
}

void put_new_names(std::string& text, const NewNames& names) {
  const std::vector<expr::Token> tokens = expr::tokenize(text);
  for (std::size_t i = tokens.size() - 1; i-- > 0;) {
    const auto found = names.find(tokens[i].text);
    if (tokens[i].kind == expr::Token::Kind::name && found != names.end() && !tokens[i + 1].is("("))
      text.replace(tokens[i].offset, tokens[i].length, found->second);
  }
}

/// A beginning that none of the scene's names has.
std::string unused_prefix(const Scene& scene, int curve) {
  std::string prefix = fmt::format("curve{}_", curve);
  const auto has_it = [&](const auto& named) { return named.name.starts_with(prefix); };
  while (std::ranges::any_of(scene.variables, has_it) || std::ranges::any_of(scene.parameters, has_it))
    prefix += '_';
  return prefix;
}

}  // namespace

std::vector<Slot> slots_of(const Scene& scene) {
  std::vector<Slot> slots;
  slots.reserve(2 * scene.variables.size());
  for (std::size_t i = 0; i < scene.variables.size(); ++i)
    slots.push_back({scene.variables[i].name, scene.variables[i].value, i});
  for (std::size_t i = 0; i < scene.variables.size(); ++i) {
    const Variable& variable = scene.variables[i];
    if (variable.acceleration) slots.push_back({variable.name + ".v", variable.velocity, i, true});
  }
  return slots;
}

std::vector<Unknown> unknowns(const Scene& scene) {
  std::vector<Unknown> all;
  std::size_t next_velocity = scene.variables.size();
  for (std::size_t i = 0; i < scene.variables.size(); ++i) {
    const Variable& variable = scene.variables[i];
    if (variable.stepped()) all.push_back({variable.name, i});
    if (variable.acceleration) all.push_back({variable.name + ".v", next_velocity++});
  }
  return all;
}

const Variable* first_with_rate(const Scene& scene) {
  const auto found =
      std::ranges::find_if(scene.variables, [](const Variable& v) { return v.rate.has_value(); });
  return found == scene.variables.end() ? nullptr : &*found;
}

bool is_first_order(const Scene& scene) {
  const auto accelerates = [](const Variable& variable) { return variable.acceleration.has_value(); };
  if (std::ranges::any_of(scene.variables, accelerates)) return false;
  return scene.flow || (first_with_rate(scene) != nullptr && particle_count(scene) == 0);
}

std::optional<std::string> why_not_reversible(const Scene& scene) {
  if (scene.flow) return "a flow has no velocities to turn round";
  if (const Variable* variable = first_with_rate(scene))
    return base::in_quotes(variable->name) + " has a rate, and so no velocity to turn round";
  return std::nullopt;
}

std::vector<std::size_t> focus_variables(const Scene& scene) {
  std::vector<std::size_t> focus;
  if (particle_count(scene) > 0) return focus;
  for (std::size_t i = 0; i < scene.variables.size() && focus.size() < 3; ++i) {
    if (scene.variables[i].stepped() && scene.variables[i].curve == 0) focus.push_back(i);
  }
  return focus;
}

std::vector<std::string> focus_names(const Scene& scene) {
  if (particle_count(scene) > 0) return {"x", "y", "z"};
  std::vector<std::string> names;
  for (const std::size_t i : focus_variables(scene)) names.push_back(scene.variables[i].name);
  return names;
}

std::vector<std::string> phase_axes(const Scene& scene) {
  if (particle_count(scene) > 0 || !scene.others.of<Marker>().empty()) return {};
  return axes_of_curve(scene, 0);
}

bool is_phase_plane(const Scene& scene) {
  return !phase_axes(scene).empty() && unknowns_of_curve(scene, 0).size() == 2;
}

std::vector<Marker> drawn_markers(const Scene& scene) {
  if (phase_axes(scene).empty()) return scene.others.of<Marker>();
  std::vector<Marker> markers;
  for (int curve = 0; curve <= scene.variables.back().curve; ++curve) {
    Marker& marker = markers.emplace_back();
    std::ranges::copy(axes_of_curve(scene, curve), marker.position.begin());
  }
  return markers;
}

std::optional<std::size_t> leading_marker(const Scene& scene) {
  if (!phase_axes(scene).empty()) return 0;
  const std::vector<Marker>& markers = scene.others.of<Marker>();
  for (std::size_t i = markers.size(); i-- > 0;) {
    if (markers[i].trail || i == 0) return i;
  }
  return std::nullopt;
}

void add_curve(Scene& scene, const Vec3& start) {
  const int curve = scene.variables.back().curve + 1;
  const std::string prefix = unused_prefix(scene, curve);
  NewNames names;
  for (const Slot& slot : slots_of(scene)) names[slot.name] = prefix + slot.name;
  const auto rename = [&](std::string& text) { put_new_names(text, names); };
  // All curves share a lane, which only the first may stop.
  const auto adapt_lines = [&](std::vector<std::string>& lines) {
    std::erase_if(lines, expr::is_stop);
    std::ranges::for_each(lines, rename);
  };

  // Each list grows as it is read, so it is walked by index.
  const auto copy_originals = [&](auto& list, const auto& adapt) {
    for (std::size_t i = 0; i < list.size() && list[i].curve == 0; ++i) {
      auto copy = list[i];
      copy.curve = curve;
      adapt(copy);
      list.push_back(std::move(copy));
    }
  };
  int axis = 0;
  copy_originals(scene.variables, [&](Variable& variable) {
    variable.name = prefix + variable.name;
    variable.exact_value.reset();
    if (variable.stepped()) variable.value = start[axis++];
    if (variable.rate) rename(*variable.rate);
    if (!variable.acceleration) return;
    variable.velocity = start[axis++];
    rename(*variable.acceleration);
  });
  copy_originals(scene.rules, [&](Rule& rule) {
    if (rule.when) rename(*rule.when);
    adapt_lines(rule.assignments);
  });
  copy_originals(scene.cautions, [&](Caution& caution) {
    caution.name += fmt::format(" (curve {})", curve);
    rename(caution.expression);
    adapt_lines(caution.assignments);
  });
}

}  // namespace phasebox::scene
