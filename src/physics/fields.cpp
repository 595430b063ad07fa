#include "physics/fields.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "physics/aggregates.hpp"
#include "physics/equations.hpp"
#include "physics/rates.hpp"

namespace phasebox::physics {

using expr::Tree;

Fields::Fields(const Model& model, TypedSlopes& typed)
    : model_(model),
      scope_(model.scene()),
      everyone_(batches_of(0, static_cast<std::uint32_t>(model.size()))) {
  if (const auto& flow = model.contents().flow) {
    add_field(typed, everyone_, flow->velocity, "0");
    flow_energy_.emplace(scope_, std::array{scope_.parse(flow->energy)});
  }
  for (const scene::Force& force : model.scene().forces)
    add_field(typed, force.on ? batches_of(*force.on) : everyone_, force.value, force.potential);
}

void Fields::add_field(TypedSlopes& typed, std::vector<Batch> on, const scene::VectorExpression& text,
                       const std::optional<std::string>& potential) {
  const auto rows = std::make_shared<const Rows>(Rows{on});
  std::array<Tree, 3> value;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t unknown = model_.layout().node(0).highest(axis);
    value[axis] = typed.enter(scope_, text[axis], rows, unknown, !model_.is_flow());
  }
  const Tree energy = potential ? scope_.parse(*potential) : 0.0;
  Tree power;
  if (potential) {
    power = power_of(value, energy);
  } else {
    for (std::size_t axis = 0; axis < 3; ++axis)
      power = power + value[axis] * Tree::named(own_names[3 + axis]);
  }
  const std::array formulas{value[0], value[1], value[2], energy, power};
  const bool overlaps = std::ranges::adjacent_find(
                            on, [](Batch a, Batch b) { return a.first + a.count > b.first; }) != on.end();
  fields_.push_back({std::move(on), value, !potential || !power.is_zero(), overlaps,
                     ParticleProgram(scope_, std::span(formulas).first(model_.is_flow() ? 3 : 5))});
}

/// Whatever moves a potential U, be it time, a variable or another particle, does work at the rate F . v +
/// dU/dt.
Tree Fields::power_of(const std::array<Tree, 3>& force, const Tree& potential) {
  const Tree by_others = change_by_others(scope_, model_, potential);
  Tree power = expr::derivative(potential, "t") + by_others;
  // In a potential that follows nothing else, F . v and the part of dU/dt that v causes cancel.
  for (std::size_t axis = 0; axis < 3 && !by_others.is_zero(); ++axis)
    power = power +
            (force[axis] + expr::derivative(potential, own_names[axis])) * Tree::named(own_names[3 + axis]);
  return power;
}

bool Fields::does_work() const { return std::ranges::any_of(fields_, &Field::does_work); }

template <class ValuesOf>
void Fields::carry_batches(std::size_t first, std::size_t count, const Mobility& mobility, Points out,
                           const ValuesOf& values_of) const {
  const ParticleProgram& program = fields_.front().program;
  const std::size_t a_task = program.batches_a_task() * Batch::longest;
  base::parallel_pieces(count, a_task, [&](std::size_t from, std::size_t to) {
    for (std::size_t i = first + from; i < first + to; i += Batch::longest) {
      const Batch batch{static_cast<std::uint32_t>(i),
                        static_cast<std::uint32_t>(std::min<std::size_t>(Batch::longest, first + to - i))};
      program.run(values_of(batch), batch, std::array{out.axis(0) + i, out.axis(1) + i, out.axis(2) + i});
    }
  });
  const auto& still = mobility.still;
  for (auto i = std::ranges::lower_bound(still, first); i != still.end() && *i < first + count; ++i)
    out.set(*i, Vec3(0));
}

void Fields::carry(ConstPoints x, double t, const Mobility& mobility, Points out) {
  scope_.load(x, {}, t, mobility);
  carry_some(0, x.size(), x, mobility, out);
}

void Fields::carry_some(std::size_t first, std::size_t count, ConstPoints x, const Mobility& mobility,
                        Points out) const {
  carry_batches(first, count, mobility, out,
                [&](Batch /*batch*/) { return OwnValues{x, {}, mobility.mass.data()}; });
}

/// Each batch forms its own part of the sum, which never leaves the first cache.
bool Fields::carry_at_sum(std::span<const ode::Term> x, double t, const Mobility& mobility, Points out) {
  if (!scope_.named.empty() || scope_.aggregates() != nullptr) return false;
  scope_.load({}, {}, t, mobility);
  carry_batches(0, out.size(), mobility, out, [&](Batch batch) {
    thread_local ode::Vector of_thread(std::size_t{3} * Batch::longest);
    const Points part(of_thread);
    for (std::size_t axis = 0; axis < 3; ++axis)
      ode::combine({part.axis(axis), batch.count}, x, axis * out.size() + batch.first);
    return OwnValues{part, {}, mobility.mass.data(), batch.first};
  });
  return true;
}

Tally Fields::add(ConstPoints x, ConstPoints v, double t, const Mobility& mobility, Points out) {
  scope_.load(x, v, t, mobility);
  Tally total;
  for (const Field& field : fields_) {
    const auto add_batch = [&](Batch batch) {
      const auto results = field.program.run({x, v, mobility.mass.data()}, batch);
      Tally tally;
      for (std::uint32_t j = 0; j < batch.count; ++j) {
        const std::uint32_t i = batch.first + j;
        if (mobility.moving_mass[i] == 0) continue;
        if (mobility.moves(i)) out.add(i, {results[0][j], results[1][j], results[2][j]});
        tally.potential += results[3][j];
        tally.power += results[4][j];
      }
      return tally;
    };
    tallies_.resize(field.on.size());
    const std::size_t piece = field.overlaps ? field.on.size() : field.program.batches_a_task();
    base::parallel_pieces(field.on.size(), piece, [&](std::size_t first, std::size_t last) {
      for (std::size_t k = first; k < last; ++k) tallies_[k] = add_batch(field.on[k]);
    });
    for (const Tally& tally : tallies_) total += tally;
  }
  return total;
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
  std::vector<std::size_t> sums;
  for (const Tree& part : field.value) {
    for (const std::string& name : part.names()) {
      const std::optional<std::size_t> sum = Aggregates::index_of(name);
      if (!sum || std::ranges::count(sums, *sum) > 0) continue;
      sums.push_back(*sum);
      for (const Tree& each : field.value) slopes.push_back(expr::derivative(each, name));
    }
  }
  return {std::move(others), std::move(places), std::move(sums), ParticleProgram(scope_, slopes)};
}

void Fields::add_rows(const Slopes& slopes, Batch batch, const OwnValues& own, const Mobility& mobility,
                      ode::Jacobian& out) const {
  const auto results = slopes.program.run(own, batch);
  for (std::uint32_t j = 0; j < batch.count; ++j) {
    const std::uint32_t i = batch.first + j;
    if (!mobility.moves(i)) continue;
    const double scale = model_.is_flow() ? 1 : mobility.inverse_mass[i];
    // An infinite slope, as of sqrt(x) at 0, would hold Newton's method where it is.
    const auto slope = [&](std::size_t k) {
      return std::isfinite(results[k][j]) ? scale * results[k][j] : 0;
    };

    const std::size_t start = out.entries.size();
    out.entries.push_back({i, i, {}, {}});
    for (const std::uint32_t other : slopes.others) out.entries.push_back({i, other, {}, {}});
    std::size_t k = 0;
    for (const Slopes::Place& place : slopes.places) {
      ode::Jacobian::Entry& entry = out.entries[start + place.entry];
      (place.by_velocity ? entry.by_v : entry.by_x)[place.cell] += slope(k++);
    }
    const auto is_still = [&](const ode::Jacobian::Entry& entry) {
      return entry.column < model_.size() && !mobility.moves(entry.column);
    };
    out.entries.erase(
        std::remove_if(out.entries.begin() + static_cast<std::ptrdiff_t>(start), out.entries.end(), is_still),
        out.entries.end());

    for (const std::size_t sum : slopes.sums) {
      const std::uint32_t column = column_of_product(scope_.aggregates()->product(sum, out), model_.layout());
      out.entries.push_back({i, column, {slope(k), 0, 0, slope(k + 1), 0, 0, slope(k + 2)}, {}});
      k += 3;
    }
  }
}

void Fields::add_jacobian(ConstPoints x, ConstPoints v, double t, const Mobility& mobility,
                          ode::Jacobian& out) {
  for (Field& field : fields_) {
    if (!field.slopes) field.slopes = slopes_of(field);
  }
  scope_.load(x, v, t, mobility);
  if (Aggregates* sums = scope_.aggregates()) sums->differentiate(model_, x, v, mobility);
  for (const Field& field : fields_) {
    for (const Batch batch : field.on)
      add_rows(*field.slopes, batch, {x, v, mobility.mass.data()}, mobility, out);
  }
}

double Fields::flow_energy(ConstPoints x, ConstPoints v, double t, const Mobility& mobility) {
  scope_.load(x, v, t, mobility);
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
