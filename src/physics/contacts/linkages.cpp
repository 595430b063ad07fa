#include "physics/contacts/linkages.hpp"

#include <algorithm>

#include "physics/contacts/islands.hpp"
#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {

void measure_link(Constraints& constraints, ConstPoints x, ConstPoints v, Contact& link) {
  const Row row = constraints.row(link.index, x, v);
  if (row.normal != Vec3(0)) link.normal = row.normal;
  link.rate = row.rate;
}

Linkages::Linkages(const Model& model, const Mobility& mobility, Constraints* constraints,
                   const Geometry& geometry)
    : mobility_(mobility),
      constraints_(constraints),
      geometry_(geometry),
      solver_(mobility),
      crush_(mobility) {
  std::vector<Row> ties;
  ties.reserve(geometry.rope_count() + (constraints != nullptr ? constraints->size() : 0));
  for (std::uint32_t k = 0; k < geometry.rope_count(); ++k)
    ties.push_back(geometry.rope_contact(k).at_rate(0));
  for (std::size_t k = 0; constraints != nullptr && k < constraints->size(); ++k)
    ties.push_back(constraints->row(k, model.positions(model.start())));
  if (ties.empty()) return;

  const auto is_free = [&](std::uint32_t i) { return i != Row::ground && !model.fixed(i); };
  DisjointSets sets;
  sets.reset(model.size());
  for (const Row& tie : ties) {
    if (is_free(tie.particle) && is_free(tie.other)) sets.join(tie.particle, tie.other);
  }
  numbers_.resize(model.size());
  shifts_.resize(3 * model.size());
  for (std::uint32_t k = 0; k < ties.size(); ++k) {
    const Row& tie = ties[k];
    if (!is_free(tie.particle) && !is_free(tie.other)) continue;
    std::uint32_t& number = numbers_[sets.root(is_free(tie.particle) ? tie.particle : tie.other)];
    if (number == 0) {
      linkages_.emplace_back();
      number = static_cast<std::uint32_t>(linkages_.size());
    }
    Linkage& linkage = linkages_[number - 1];
    tie.two_sided ? linkage.links.push_back(k - geometry.rope_count()) : linkage.ropes.push_back(k);
    for (const std::uint32_t i : {tie.particle, tie.other}) {
      if (i != Row::ground) linkage.particles.push_back(i);
      if (is_free(i)) numbers_[i] = number;
    }
  }
  for (Linkage& linkage : linkages_) {
    std::ranges::sort(linkage.particles);
    linkage.particles.erase(std::ranges::unique(linkage.particles).begin(), linkage.particles.end());
  }
}

void Linkages::append_links(const Linkage& linkage, ConstPoints x, std::vector<Contact>& out) const {
  for (const std::uint32_t k : linkage.links) {
    Contact link{constraints_->row(k, x), Obstacle::link, Contact::Shape::link, k};
    link.gap = 0;
    link.inverse_mass = mobility_.inverse_mass[link.particle];
    link.other_inverse_mass = link.is_pair() ? mobility_.inverse_mass[link.other] : 0;
    if (link.response() > 0 && link.normal != Vec3(0)) out.push_back(link);
  }
}

void Linkages::append_taut_ropes(const Linkage& linkage, ConstPoints x, std::vector<Contact>& out) const {
  for (const std::uint32_t k : linkage.ropes) {
    const Contact rope = geometry_.rope_contact(k, x);
    if (rope.response() > 0 && rope.gap < geometry_.threshold()) out.push_back(rope);
  }
}

void Linkages::measure(std::span<Contact> contacts, ConstPoints x, ConstPoints v) const {
  for (Contact& contact : contacts) {
    if (contact.obstacle == Obstacle::link) measure_link(*constraints_, x, v, contact);
  }
}

/// Lists the rows, each with its gap as its rate. Returns the worst error of a link or a rope.
double Linkages::find_rows(const Linkage& linkage, ConstPoints x) {
  rows_.clear();
  double worst = 0;
  for (std::size_t k = 0; k < linkage.links.size(); ++k) {
    const Row row = constraints_->row(linkage.links[k], x);
    const bool moves = mobility_.moves(row.particle) || (row.is_pair() && mobility_.moves(row.other));
    if (!moves || row.normal == Vec3(0)) continue;
    rows_.push_back(row.at_rate(row.gap - drifts_[k]));
    worst = std::max(worst, std::abs(rows_.back().rate));
  }
  contacts_.clear();
  append_taut_ropes(linkage, x, contacts_);
  for (const Contact& rope : contacts_) worst = std::max(worst, -rope.gap);
  for (const std::uint32_t i : linkage.particles) {
    if (mobility_.moves(i)) geometry_.touching_walls(i, x[i], contacts_);
  }
  // To lift what has sunk into a wall would give it energy.
  for (const Contact& contact : contacts_)
    rows_.push_back(contact.at_rate(contact.is_wall() ? std::max(contact.gap, 0.0) : contact.gap));
  return worst;
}

/// Newton's method. A lane whose rods drift keeps its drift, which is its lesson.
void Linkages::restore_positions(const Linkage& linkage, ConstPoints before, Points x) {
  constexpr int most_iterations = 30;
  drifts_.clear();
  for (const std::uint32_t k : linkage.links) drifts_.push_back(constraints_->row(k, before).gap);
  double size = geometry_.threshold();
  for (const std::uint32_t i : linkage.particles) size = std::max(size, glm::length(x[i]));

  const Points shifts(shifts_);
  double worst = find_rows(linkage, x);
  for (int i = 0; i < most_iterations && worst > 4 * tolerance::exact_fit * size; ++i) {
    solver_.solve(rows_);
    if (crush_.wedged(rows_, worst)) return;
    for (const std::uint32_t k : linkage.particles) shifts.set(k, Vec3(0));
    give_pushes(rows_, mobility_, shifts);
    for (const std::uint32_t k : linkage.particles) {
      if (mobility_.moves(k)) x.set(k, geometry_.stop_at_walls(k, x[k], x[k] + shifts[k]));
    }
    const double last = std::exchange(worst, find_rows(linkage, x));
    if (worst > last / 2 && worst <= tolerance::loose_fit * size) return;
  }
}

double Linkages::restore(ConstPoints before, Points x, Points v) {
  double work = 0;
  for (const Linkage& linkage : linkages_) {
    if (std::ranges::all_of(linkage.particles, [&](std::uint32_t i) { return x[i] == before[i]; })) continue;
    restore_positions(linkage, before, x);
    append_links(linkage, x, contacts_);
    // A contact that is closing is about to be hit. It only may not close faster.
    const auto rows = solver_.solve(contacts_, [&](const Contact& contact) {
      return contact.two_sided ? contact.parting_speed(v) : std::max(contact.parting_speed(v), 0.0);
    });
    double fastest = 0;
    for (const std::uint32_t i : linkage.particles) fastest = std::max(fastest, glm::length(v[i]));
    if (crush_.wedged(rows, fastest)) continue;
    give_pushes(rows, mobility_, v);
    for (std::size_t k = 0; k < rows.size(); ++k)
      work += glm::dot(rows[k].whole_push(), contacts_[k].drive(v));
  }
  return work;
}

}  // namespace phasebox::physics
