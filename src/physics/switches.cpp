#include "physics/switches.hpp"

#include <algorithm>
#include <cmath>

namespace phasebox::physics {

Switches::Switches(Dynamics& dynamics) : dynamics_(dynamics), scope_(dynamics.model().scene()) {
  if (const auto& flow = dynamics.model().scene().flow) {
    for (const std::string& part : flow->velocity) add({part, std::nullopt});
  }
  for (const scene::Variable& variable : dynamics.model().scene().variables) {
    if (variable.rate) add({*variable.rate, std::nullopt});
    if (variable.acceleration) add({*variable.acceleration, std::nullopt});
  }
  for (const auto& force : dynamics.forces()) {
    for (const TypedExpression& typed : force->expressions()) add(typed);
  }
}

void Switches::add(const TypedExpression& typed) {
  any_typed_ = true;
  const auto is_own = [&](const std::string& name) {
    const std::optional<Source> source = scope_.source_of(name);
    return source && source->kind == Source::Kind::own;
  };
  for (const expr::Switch& found : expr::switches(scope_.parse(typed.text))) {
    std::vector<Batch> on;
    std::size_t count = 1;
    if (std::ranges::any_of(found.value.names(), is_own)) {
      count = typed.on ? typed.on->size() : dynamics_.model().size();
      on = typed.on ? batches_of(*typed.on) : batches_of(0, static_cast<std::uint32_t>(count));
    }
    if (count == 0) continue;
    kind_of_.insert(kind_of_.end(), count, static_cast<std::uint32_t>(kinds_.size()));
    const bool located = found.length > 0 && found.offset < typed.text.size();
    kinds_.push_back({located ? typed.text.substr(found.offset, found.length) : typed.text,
                      found.at_whole_numbers, found.value.reads("t"), std::move(on),
                      ParticleProgram(scope_, std::array{found.value})});
  }
}

void Switches::read(const ode::Vector& u, double t, std::vector<double>& values) {
  dynamics_.show(scope_, u, t);
  const Model& model = dynamics_.model();
  const OwnValues own{model.positions(u), model.velocities(u), dynamics_.mobility().mass.data()};
  values.clear();
  for (const Kind& kind : kinds_) {
    if (kind.on.empty()) values.push_back(kind.program.run(own, {0, 1})[0][0]);
    for (const Batch batch : kind.on) {
      const double* results = kind.program.run(own, batch)[0];
      values.insert(values.end(), results, results + batch.count);
    }
  }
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
