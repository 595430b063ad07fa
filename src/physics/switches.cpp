#include "physics/switches.hpp"

#include <algorithm>
#include <cmath>

#include "physics/pair_potential.hpp"

namespace phasebox::physics {
namespace {

std::string text_of(const expr::Switch& found, const std::string& whole) {
  return found.length > 0 && found.offset < whole.size() ? whole.substr(found.offset, found.length) : whole;
}

}  // namespace

Switches::Switches(Dynamics& dynamics, std::size_t most_pairs)
    : dynamics_(dynamics), scope_(dynamics.model().scene()) {
  if (const auto& flow = dynamics.model().scene().flow) {
    for (const std::string& part : flow->velocity) add({part, std::nullopt});
  }
  for (const scene::Variable& variable : dynamics.model().scene().variables) {
    if (variable.rate) add({*variable.rate, std::nullopt});
    if (variable.acceleration) add({*variable.acceleration, std::nullopt});
  }
  for (const auto& force : dynamics.forces()) {
    for (const TypedExpression& typed : force->expressions()) add(typed);
    for (const TypedPotential& typed : force->potentials()) add(typed, most_pairs);
  }
}

void Switches::add(const TypedExpression& typed) {
  any_typed_ = true;
  const auto is_own = [&](const std::string& name) {
    const std::optional<Source> source = scope_.source_of(name);
    return source && source->kind == Source::Kind::own;
  };
  for (const expr::Switch& found : expr::switches(scope_.parse(typed.text))) {
    std::vector<Batch> on{{0, 1}};
    std::size_t count = 1;
    if (std::ranges::any_of(found.value.names(), is_own)) {
      count = typed.on ? typed.on->size() : dynamics_.model().size();
      on = typed.on ? batches_of(*typed.on) : batches_of(0, static_cast<std::uint32_t>(count));
    }
    add_kind(typed.text, found, count,
             [on, program = ParticleProgram(scope_, std::array{found.value})](const OwnValues& own,
                                                                              std::vector<double>& values) {
               for (const Batch batch : on) {
                 const double* results = program.run(own, batch)[0];
                 values.insert(values.end(), results, results + batch.count);
               }
             });
  }
}

void Switches::add(const TypedPotential& typed, std::size_t most_pairs) {
  any_typed_ = true;
  const expr::Tree potential = potential_tree(typed.text, dynamics_.model().scene());
  potential_reads_time_ = potential_reads_time_ || potential.reads("t");
  for (const expr::Switch& found : expr::switches(potential)) {
    const bool reads_distance = found.value.reads("r");
    if (reads_distance && typed.pairs > most_pairs) {
      left_out_ = text_of(found, typed.text);
      continue;
    }
    const std::size_t count = reads_distance ? typed.pairs : 1;
    const expr::Program program(std::array{found.value}, std::array<std::string_view, 1>{"r"},
                                [this](std::string_view) { return &time_; });
    add_kind(
        typed.text, found, count,
        [this, typed, program, count, reads_distance](const OwnValues& own, std::vector<double>& values) {
          distances_.clear();
          if (reads_distance) typed.append_distances(own.x, distances_);
          values.resize(values.size() + count);
          program.run(count, std::array<const double*, 1>{distances_.data()},
                      std::array{&values[values.size() - count]});
        });
  }
}

void Switches::add_kind(const std::string& whole, const expr::Switch& found, std::size_t count,
                        Reader append) {
  if (count == 0) return;
  kind_of_.insert(kind_of_.end(), count, static_cast<std::uint32_t>(kinds_.size()));
  kinds_.push_back(
      {text_of(found, whole), found.at_whole_numbers, found.value.reads("t"), std::move(append)});
}

void Switches::read(const ode::Vector& u, double t, std::vector<double>& values) {
  dynamics_.show(scope_, u, t);
  time_ = t;
  const Model& model = dynamics_.model();
  const OwnValues own{model.positions(u), model.velocities(u), dynamics_.mobility().mass.data()};
  values.clear();
  for (const Kind& kind : kinds_) kind.append(own, values);
}

bool Switches::flips(std::size_t i, double from, double to) const {
  if (!std::isfinite(from) || !std::isfinite(to)) return false;
  if (!kinds_[kind_of_[i]].at_whole_numbers) return (from > 0) != (to > 0) || (from < 0) != (to < 0);
  return std::floor(from) != std::floor(to) || std::ceil(from) != std::ceil(to);
}

double Switches::distance(std::size_t i, double value) const {
  return std::abs(kinds_[kind_of_[i]].at_whole_numbers ? value - std::round(value) : value);
}

}  // namespace phasebox::physics
