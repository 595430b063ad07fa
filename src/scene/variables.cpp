#include "scene/variables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "expr/expression.hpp"
#include "scene/edit/respell.hpp"
#include "scene/flow.hpp"
#include "scene/particles.hpp"

namespace phasebox::scene {
namespace {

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

/// A beginning that none of the scene's names has.
std::string unused_prefix(const Scene& scene, int curve) {
  std::string prefix = fmt::format("curve{}_", curve);
  const auto has_it = [&](const auto& named) { return named.name.starts_with(prefix); };
  while (std::ranges::any_of(scene.variables, has_it) || std::ranges::any_of(scene.parameters, has_it) ||
         std::ranges::any_of(scene.formulas, has_it))
    prefix += '_';
  return prefix;
}

}  // namespace

std::vector<Slot> slots_of(const Scene& scene) {
  const std::vector<double> starts = starting_values(scene);
  std::vector<Slot> slots;
  slots.reserve(starts.size());
  for (const bool is_velocity : {false, true}) {
    for (std::size_t k = 0; k < scene.variables.size(); ++k) {
      const Variable& variable = scene.variables[k];
      for (std::size_t i = 0; i < variable.size() && (!is_velocity || variable.acceleration); ++i)
        slots.push_back(
            {variable.name_of(i) + (is_velocity ? ".v" : ""), starts[slots.size()], k, is_velocity});
    }
  }
  return slots;
}

std::vector<double> starting_values(const Scene& scene) {
  std::vector<double> values;
  const auto append = [&](std::span<const double> more) {
    values.insert(values.end(), more.begin(), more.end());
  };
  for (const Variable& variable : scene.variables)
    append(variable.row ? std::span(variable.row->values) : std::span(&variable.value, 1));
  for (const Variable& variable : scene.variables) {
    if (variable.acceleration)
      append(variable.row ? std::span(variable.row->velocities) : std::span(&variable.velocity, 1));
  }
  return values;
}

std::size_t first_slot(const Scene& scene, std::size_t variable, bool is_velocity) {
  std::size_t slot = 0;
  for (std::size_t k = 0; k < scene.variables.size(); ++k) {
    const Variable& other = scene.variables[k];
    if (k < variable || is_velocity) slot += other.size();
    if (k < variable && is_velocity && other.acceleration) slot += other.size();
  }
  return slot;
}

std::optional<std::size_t> find_slot(const Scene& scene, std::string_view name) {
  const bool is_velocity = name.ends_with(".v");
  const std::optional<expr::Element> element = expr::element_named(name);
  const std::string_view own = element ? element->row : name.substr(0, name.size() - (is_velocity ? 2 : 0));
  const auto variable = std::ranges::find(scene.variables, own, &Variable::name);
  if (variable == scene.variables.end() || variable->row.has_value() != element.has_value() ||
      (is_velocity && !variable->acceleration))
    return std::nullopt;
  const auto i = static_cast<std::size_t>(element ? element->index : 0);
  if ((element && element->relative) || i >= variable->size()) return std::nullopt;
  return first_slot(scene, static_cast<std::size_t>(variable - scene.variables.begin()), is_velocity) + i;
}

std::vector<Unknown> unknowns(const Scene& scene) {
  std::vector<Unknown> all;
  for (std::size_t k = 0; k < scene.variables.size(); ++k) {
    const Variable& variable = scene.variables[k];
    const std::size_t values = first_slot(scene, k);
    const std::size_t velocities = first_slot(scene, k, true);
    for (std::size_t i = 0; i < variable.size() && variable.stepped(); ++i) {
      all.push_back({variable.name_of(i), values + i});
      if (variable.acceleration) all.push_back({variable.name_of(i) + ".v", velocities + i});
    }
  }
  return all;
}

bool has_stepped_row(const Scene& scene) {
  return std::ranges::any_of(scene.variables,
                             [](const Variable& each) { return each.row && each.stepped(); });
}

const Variable* first_with_rate(const Scene& scene) {
  const auto found =
      std::ranges::find_if(scene.variables, [](const Variable& v) { return v.rate.has_value(); });
  return found == scene.variables.end() ? nullptr : &*found;
}

bool is_first_order(const Scene& scene) {
  const auto accelerates = [](const Variable& variable) { return variable.acceleration.has_value(); };
  if (std::ranges::any_of(scene.variables, accelerates)) return false;
  return scene.tracers || (first_with_rate(scene) != nullptr && particle_count(scene) == 0);
}

std::optional<std::string> why_not_reversible(const Scene& scene) {
  if (scene.tracers) return "a flow has no velocities to turn round";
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
  for (const std::size_t i : focus_variables(scene)) names.push_back(scene.variables[i].shown_name());
  return names;
}

std::vector<std::string> phase_axes(const Scene& scene) {
  if (particle_count(scene) > 0 || !scene.others.of<Marker>().empty() || has_stepped_row(scene)) return {};
  return axes_of_curve(scene, 0);
}

bool is_phase_plane(const Scene& scene) {
  return !phase_axes(scene).empty() && unknowns_of_curve(scene, 0).size() == 2;
}

StageField stage_field(const Scene& scene) {
  for (const auto& [velocity, energy] : scene.others.of<Flow>())
    return {{"x", "y", "z"}, {velocity.begin(), velocity.end()}, energy};
  StageField field{phase_axes(scene)};
  if (is_phase_plane(scene)) {
    field.energy = scene.energy;
  } else if (field.axes.empty() || field.axes[0] != "t") {
    return {};
  }
  for (const std::string& axis : field.axes) {
    std::string& rate = field.rates.emplace_back("1");  // Of t.
    for (const Variable& variable : scene.variables) {
      if (axis == variable.name) rate = variable.rate.value_or(axis + ".v");
      if (axis == variable.name + ".v") rate = variable.acceleration.value();
    }
  }
  return field;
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
  for (const Variable& variable : scene.variables) names.numbers[variable.name] = prefix + variable.name;
  // A formula may name the variables, so each curve has its own.
  const std::size_t formulas = scene.formulas.size() / static_cast<std::size_t>(curve);
  for (const expr::Definition& formula : std::span(scene.formulas).first(formulas))
    (formula.arguments.empty() ? names.numbers : names.functions)[formula.name] = prefix + formula.name;
  const auto rename = [&](std::string& text) { text = renamed_expression(names, text).value_or(text); };
  for (std::size_t i = 0; i < formulas; ++i) {
    const auto [name, arguments, text] = scene.formulas[i];
    scene.formulas.push_back(
        {prefix + name, arguments, renamed_expression(names, text, arguments).value_or(text)});
  }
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
    if (variable.row && variable.row->shape.ends) std::ranges::for_each(*variable.row->shape.ends, rename);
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
