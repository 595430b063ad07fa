#include "physics/fields.hpp"

#include <algorithm>
#include <cmath>

#include "physics/equations.hpp"
#include "scene/particles.hpp"

namespace phasebox::physics {

using expr::Tree;

Fields::Fields(const Model& model)
    : model_(model),
      scope_(model.scene()),
      everyone_(batches_of(0, static_cast<std::uint32_t>(model.size()))) {
  if (const auto& flow = model.scene().flow) {
    add_field(everyone_, flow->velocity, "0");
    flow_energy_.emplace(scope_, std::array{scope_.parse(flow->energy)});
  }
  for (const scene::Force& force : model.scene().forces)
    add_field(force.on ? batches_of(*force.on) : everyone_, force.value, force.potential);
}

void Fields::add_field(std::vector<Batch> on, const scene::VectorExpression& text,
                       const std::optional<std::string>& potential) {
  const std::array value{scope_.parse(text[0]), scope_.parse(text[1]), scope_.parse(text[2])};
  const Tree energy = potential ? scope_.parse(*potential) : 0.0;
  Tree power;
  if (potential) {
    power = power_of(value, energy);
  } else {
    for (std::size_t axis = 0; axis < 3; ++axis)
      power = power + value[axis] * Tree::named(own_names[3 + axis]);
  }
  const std::array formulas{value[0], value[1], value[2], energy, power};
  fields_.push_back(
      {std::move(on), value, !potential || !power.is_zero(), ParticleProgram(scope_, formulas)});
}

/// Whatever moves a potential U, be it time, a variable or another particle, does work at the rate F . v +
/// dU/dt.
Tree Fields::power_of(const std::array<Tree, 3>& force, const Tree& potential) {
  Tree by_others;
  for (const std::string& name : potential.names()) {
    const std::optional<Source> source = scope_.source_of(name);
    if (source && source->kind == Source::Kind::variable)
      by_others = by_others + expr::derivative(potential, name) * rate_of_variable(name);
    if (!source || source->kind != Source::Kind::particle || source->is_velocity() ||
        model_.fixed(source->index))
      continue;
    const std::string rate = std::string(scene::split_member(name).owner) + ".v" + name.back();
    by_others = by_others + expr::derivative(potential, name) * Tree::named(rate);
  }
  Tree power = expr::derivative(potential, "t") + by_others;
  // In a potential that follows nothing else, F . v and the part of dU/dt that v causes cancel.
  for (std::size_t axis = 0; axis < 3 && !by_others.is_zero(); ++axis)
    power = power +
            (force[axis] + expr::derivative(potential, own_names[axis])) * Tree::named(own_names[3 + axis]);
  return power;
}

Tree Fields::rate_of_variable(const std::string& name) {
  for (const scene::Variable& variable : model_.scene().variables) {
    if (variable.rate && name == variable.name) return scope_.parse(*variable.rate);
    if (variable.acceleration && name == variable.name) return Tree::named(name + ".v");
    if (variable.acceleration && name == variable.name + ".v") return scope_.parse(*variable.acceleration);
  }
  return 0.0;
}

bool Fields::does_work() const { return std::ranges::any_of(fields_, &Field::does_work); }

Tally Fields::add(ConstPoints x, ConstPoints v, double t, const Mobility& mobility, Points out) {
  Tally tally;
  scope_.load(x, v, t);
  for (const Field& field : fields_) {
    for (const Batch batch : field.on) {
      const auto results = field.program.run({x, v, mobility.mass.data()}, batch);
      for (std::uint32_t j = 0; j < batch.count; ++j) {
        const std::uint32_t i = batch.first + j;
        if (mobility.moving_mass[i] == 0) continue;
        if (mobility.moves(i)) out.add(i, {results[0][j], results[1][j], results[2][j]});
        tally.potential += results[3][j];
        tally.power += results[4][j];
      }
    }
  }
  return tally;
}

Fields::Slopes Fields::slopes_of(const Field& field) {
  std::vector<std::uint32_t> others;
  std::vector<Slopes::Place> places;
  std::vector<Tree> slopes;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const std::string& name : field.value[axis].names()) {
      const std::optional<Source> source = scope_.source_of(name);
      const std::optional<Coordinate> other = source ? coordinate_of(model_, *source) : std::nullopt;
      if (!source || name == "m" || (!other && source->kind != Source::Kind::own)) continue;
      Tree slope = expr::derivative(field.value[axis], name);
      if (slope.is_zero()) continue;
      std::size_t entry = 0;
      if (other) {
        entry = 1 + static_cast<std::size_t>(std::ranges::find(others, other->node) - others.begin());
        if (entry > others.size()) others.push_back(other->node);
      }
      places.push_back({entry, source->is_velocity(), 3 * axis + source->part % 3});
      slopes.push_back(std::move(slope));
    }
  }
  return {std::move(others), std::move(places), ParticleProgram(scope_, slopes)};
}

void Fields::add_jacobian(ConstPoints x, ConstPoints v, double t, const Mobility& mobility,
                          ode::Jacobian& out) {
  scope_.load(x, v, t);
  std::vector<ode::Jacobian::Entry> row;
  for (Field& field : fields_) {
    if (!field.slopes) field.slopes = slopes_of(field);
    const Slopes& slopes = *field.slopes;
    for (const Batch batch : field.on) {
      const auto results = slopes.program.run({x, v, mobility.mass.data()}, batch);
      for (std::uint32_t j = 0; j < batch.count; ++j) {
        const std::uint32_t i = batch.first + j;
        if (!mobility.moves(i)) continue;
        row.assign(1, {i, i, {}, {}});
        for (const std::uint32_t other : slopes.others) row.push_back({i, other, {}, {}});
        const double scale = model_.is_flow() ? 1 : mobility.inverse_mass[i];
        for (std::size_t k = 0; k < results.size(); ++k) {
          const Slopes::Place& place = slopes.places[k];
          ode::Block& block = place.by_velocity ? row[place.entry].by_v : row[place.entry].by_x;
          // An infinite slope, as of sqrt(x) at 0, would hold Newton's method where it is.
          if (std::isfinite(results[k][j])) block[place.cell] += scale * results[k][j];
        }
        for (const ode::Jacobian::Entry& entry : row) {
          if (entry.column >= model_.size() || mobility.moves(entry.column)) out.entries.push_back(entry);
        }
      }
    }
  }
}

double Fields::flow_energy(ConstPoints x, ConstPoints v, double t, const Mobility& mobility) {
  scope_.load(x, v, t);
  double sum = 0;
  for (const Batch batch : everyone_) {
    const double* energies = flow_energy_->run({x, v, mobility.mass.data()}, batch)[0];
    for (std::uint32_t j = 0; j < batch.count; ++j) {
      if (mobility.moving_mass[batch.first + j] > 0) sum += energies[j];
    }
  }
  return sum;
}

}  // namespace phasebox::physics
