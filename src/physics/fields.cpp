#include "physics/fields.hpp"

#include <algorithm>
#include <numeric>

#include "physics/blocks.hpp"
#include "scene/particles.hpp"

namespace phasebox::physics {

Fields::Fields(const Model& model) : model_(model), scope_(model.scene()) {
  const auto everyone = [&] {
    std::vector<std::uint32_t> all(model.size());
    std::iota(all.begin(), all.end(), 0U);
    return all;
  };
  if (const auto& flow = model.scene().flow) {
    fields_.push_back({everyone(), VectorExpression(scope_, flow->velocity)});
    flow_energy_ = scope_.compile(flow->energy);
  }
  for (const scene::Force& force : model.scene().forces) {
    Field field{force.on ? *force.on : everyone(), VectorExpression(scope_, force.value)};
    if (force.potential) {
      field.potential = scope_.compile(*force.potential);
      for (const std::string& name : expr::names_in(*force.potential)) {
        const std::string_view owner = scene::split_member(name).owner;
        const auto particle = owner.empty() ? std::nullopt : scene::find_particle(model.scene(), owner);
        field.potential_changes_with_time |= name == "t";
        field.potential_follows_a_particle |= particle && !model.fixed(*particle);
      }
    }
    fields_.push_back(std::move(field));
  }
}

bool Fields::does_work() const {
  return !model_.is_flow() && std::ranges::any_of(fields_, [](const Field& field) {
    return !field.potential || field.potential_changes_with_time || field.potential_follows_a_particle;
  });
}

void Fields::load_own(ConstPoints x, ConstPoints v, std::uint32_t i) {
  scope_.load_own(x[i], v.size() == 0 ? Vec3(0) : v[i], model_.mass(i));
}

Tally Fields::add(ConstPoints x, ConstPoints v, double t, const Mobility& mobility, Points out) {
  Tally tally;
  scope_.load(x, v, t);
  for (const Field& field : fields_) {
    for (const std::uint32_t i : field.on) {
      if (mobility.moving_mass[i] == 0) continue;
      load_own(x, v, i);
      const Vec3 value = field.value();
      if (mobility.moves(i)) out.add(i, value);
      if (field.potential) {
        tally.potential += (*field.potential)();
        tally.power += power_of_potential(field, value);
      } else if (v.size() > 0) {
        tally.power += glm::dot(value, v[i]);
      }
    }
  }
  return tally;
}

/// Whatever moves a potential, be it time or another particle, does work at the rate F . v + dU/dt.
double Fields::power_of_potential(const Field& field, const Vec3& force) {
  const auto slope = [&](double& variable) {
    return differentiate([&] { return Vec3((*field.potential)()); }, variable).x;
  };
  double power = field.potential_changes_with_time ? slope(scope_.t) : 0;
  if (!field.potential_follows_a_particle) return power;
  for (int axis = 0; axis < 3; ++axis) {
    power += (force[axis] + slope(scope_.own[axis])) * scope_.own[3 + axis];
    for (auto& [j, coordinates] : scope_.named) power += slope(coordinates[axis]) * coordinates[3 + axis];
  }
  return power;
}

void Fields::add_jacobian(ConstPoints x, ConstPoints v, double t, const Mobility& mobility,
                          ode::Jacobian& out) {
  const bool by_velocity = v.size() > 0 && scope_.reads_velocities();
  scope_.load(x, v, t);
  for (const Field& field : fields_) {
    const auto sensitivity_to = [&](Scope::Coordinates& coordinates) {
      Sensitivity sensitivity;
      for (int axis = 0; axis < 3; ++axis) {
        sensitivity.by_x[axis] = differentiate(field.value, coordinates[axis]);
        if (by_velocity) sensitivity.by_v[axis] = differentiate(field.value, coordinates[3 + axis]);
      }
      return sensitivity;
    };
    for (const std::uint32_t i : field.on) {
      if (!mobility.moves(i)) continue;
      load_own(x, v, i);
      const double scale = model_.is_flow() ? 1 : mobility.inverse_mass[i];
      sensitivity_to(scope_.own).add_to(out, i, i, scale);
      for (auto& [j, coordinates] : scope_.named) {
        if (mobility.moves(j)) sensitivity_to(coordinates).add_to(out, i, j, scale);
      }
    }
  }
}

double Fields::flow_energy(ConstPoints x, ConstPoints v, double t, const Mobility& mobility) {
  scope_.load(x, v, t);
  double sum = 0;
  for (std::uint32_t i = 0; i < model_.size(); ++i) {
    if (mobility.moving_mass[i] == 0) continue;
    load_own(x, v, i);
    sum += (*flow_energy_)();
  }
  return sum;
}

}  // namespace phasebox::physics
