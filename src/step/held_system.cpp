#include "step/held_system.hpp"

#include <algorithm>

namespace phasebox::step {
namespace {

/// The Jacobian is taken by differences, at one evaluation for each unknown. Beyond this many that costs more
/// than Newton's method loses with the free motion's.
constexpr std::size_t most_differenced = 300;

}  // namespace

/// A surface that moves does work, as a belt does.
void HeldSystem::evaluate_held(const ode::Vector& u, double t, physics::Slope& out) {
  balance_.at(u, t);
  out.du = balance_.held;
  out.tally = balance_.free.tally;
  pushed_ = balance_.held - balance_.free.du;
  const physics::Model& model = dynamics_.model();
  for (std::size_t i = 0; i < model.layout().second_order.points; ++i)
    out.tally.power +=
        dynamics_.mobility().moving_mass[i] * glm::dot(model.velocity(u, i), model.velocity(pushed_, i));
  if (!model.scene().energy) return;
  const double moment = balance_.moment_for(pushed_, t);
  for (const double sense : {-1.0, 1.0})
    out.tally.power += sense * dynamics_.declared_energy(u_ = u + sense * moment * pushed_, t) / (2 * moment);
}

void HeldSystem::derivative(const ode::ConstSpan& u, double t, const ode::Span& du) {
  balance_.at(u_ = ode::as_sum(u), t);
  std::ranges::copy(balance_.held, du.begin());
}

void HeldSystem::acceleration(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a) {
  u_.resize(2 * x.size());
  std::ranges::copy(v, std::ranges::copy(x, u_.begin()).out);
  balance_.at(u_, t);
  std::ranges::copy(ode::ConstSpan(balance_.held).last(a.size()), a.begin());
}

void HeldSystem::acceleration_without_springs(ode::ConstSpan x, ode::ConstSpan v, double t, ode::Span a) {
  acceleration(x, v, t, a);
  balance_.set_sides(state_.holds, 1);
  dynamics_.acceleration_without_springs(x, v, t, a);
  balance_.set_sides(state_.holds, 0);
  for (std::size_t i = 0; i < a.size(); ++i)
    a[i] += balance_.held[a.size() + i] - balance_.free.du[a.size() + i];
}

void HeldSystem::jacobian(ode::ConstSpan u, double t, ode::Jacobian& out) {
  dynamics_.jacobian_for(ode::Purpose::exact, u, t, out);
  if (u.size() > most_differenced) return;
  const ode::Layout unknowns = layout();
  const std::size_t nodes = unknowns.nodes();
  out.symmetric = false;
  out.clear();
  for (std::size_t k = 0; k < nodes * nodes; ++k)
    out.entries.push_back(
        {static_cast<std::uint32_t>(k / nodes), static_cast<std::uint32_t>(k % nodes), {}, {}});
  balance_.at(u_ = ode::as_sum(u), t);
  const ode::Vector slope = balance_.held;
  for (std::size_t column = 0; column < nodes; ++column) {
    const ode::Node by = unknowns.node(column);
    for (std::size_t part = 0; part < by.width * (by.second_order() ? 2 : 1); ++part) {
      const std::size_t axis = part % by.width;
      const std::size_t i = part < by.width ? by.index(axis) : by.highest(axis);
      const double size = std::max(std::abs(u[i]), state_.sizes[i]);
      u_[i] += std::sqrt(tolerances::epsilon) * (size > 0 ? size : 1);
      balance_.at(u_, t);
      for (std::size_t row = 0; row < nodes; ++row) {
        ode::Jacobian::Entry& entry = out.entries[row * nodes + column];
        for (std::size_t j = 0; j < unknowns.node(row).width; ++j) {
          const std::size_t of = unknowns.node(row).highest(j);
          (part < by.width ? entry.by_x : entry.by_v)[3 * j + axis] =
              (balance_.held[of] - slope[of]) / (u_[i] - u[i]);
        }
      }
      u_[i] = u[i];
    }
  }
  std::erase_if(out.entries, [&](const ode::Jacobian::Entry& entry) {
    const bool is_zero = entry.by_x == ode::Block{} && entry.by_v == ode::Block{};
    return is_zero || out.weights[entry.row] == 0 || out.weights[entry.column] == 0;
  });
}

}  // namespace phasebox::step
