#include "physics/rows/sweeps.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {

double SweepSolver::relax(std::span<Row> rows, const Effort& effort) {
  load(rows, effort.only_friction);
  scale_back();
  const bool exact = effort.exact && !effort.only_friction && rows.size() <= tolerance::most_exact_rows;
  Sweep last;
  for (int done = 1;; ++done) {
    const Sweep now = sweep(effort.serious);
    const bool unfinished =
        now.serious_rows > rows.size() / 1000 ? done < effort.most_sweeps : exact && done < 2 * effort.sweeps;
    if (now.residual <= effort.tolerance || (done >= effort.sweeps && !unfinished)) {
      scale_back();
      store(rows);
      return now.residual;
    }
    if (exact && done % effort.sweeps == 0) {
      solve_normals_exactly(rows);
      last = {};
      continue;
    }
    // Fletcher and Reeves's factor. A step that is longer than the last starts a new direction.
    carry_on(now.squared_step < last.squared_step ? now.squared_step / last.squared_step : 0);
    last = now;
  }
}

std::uint32_t SweepSolver::body_of(std::uint32_t particle) {
  if (particle == Row::ground || !mobility_.moves(particle)) return 0;
  std::uint32_t& body = body_by_particle_[particle];
  if (body == 0) {
    body = static_cast<std::uint32_t>(bodies_.size());
    bodies_.push_back({Vec3(0), mobility_.inverse_mass[particle]});
    particles_.push_back(particle);
    colours_.push_back(0);
  }
  return body;
}

/// Rows of one colour share no particle. Swept colour by colour, no row waits for the result of the one
/// before it, and the processor works on several at once.
void SweepSolver::order_by_colour(std::span<const Row> rows) {
  // A ball touches at most 12 of its own size, and any further rows share a colour. Links come after those.
  constexpr int last_colour = 15;
  std::array<std::uint32_t, last_colour + 3> starts{};
  places_.resize(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint32_t first = body_of(rows[i].particle);
    const std::uint32_t second = body_of(rows[i].other);
    const int colour = rows[i].two_sided
                           ? last_colour + 1
                           : std::min(std::countr_one(colours_[first] | colours_[second]), last_colour);
    colours_[first] |= 1U << colour;
    colours_[second] |= 1U << colour;
    colours_[0] = 0;
    places_[i] = colour;
    ++starts[colour + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::uint32_t& place : places_) place = starts[place]++;
}

inline void SweepSolver::give(const Normal& at, const Vec3& push) {
  bodies_[at.first].change += bodies_[at.first].inverse_mass * push;
  bodies_[at.second].change -= bodies_[at.second].inverse_mass * push;
}

HWY_FLATTEN void SweepSolver::load(std::span<const Row> rows, bool only_friction) {
  body_by_particle_.resize(mobility_.mass.size());
  for (std::size_t i = 1; i < particles_.size(); ++i) body_by_particle_[particles_[i]] = 0;
  bodies_.assign(1, {});
  particles_.assign(1, Row::ground);
  colours_.assign(1, 0);
  order_by_colour(rows);

  normals_.resize(rows.size());
  frictions_.clear();
  links_.clear();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    const std::uint32_t first = body_by_particle_[row.particle];
    const std::uint32_t second = row.is_pair() ? body_by_particle_[row.other] : 0;
    const double mass = 1 / (bodies_[first].inverse_mass + bodies_[second].inverse_mass);
    const bool given = only_friction && !row.two_sided;
    Normal& normal = normals_[places_[i]];
    normal = {first,
              second,
              row.normal,
              mass,
              given ? std::numeric_limits<double>::max() : row.rate,
              given ? 0 : row.push};
    give(normal, normal.push * row.normal + row.friction_push);
    if (row.two_sided) links_.push_back(row);
    if (row.friction > 0)
      frictions_.push_back(
          {places_[i], row.friction, given ? row.friction * row.push : 0, row.slip, row.friction_push});
  }
  link_matrix_.assemble(links_);
  link_matrix_.factor([&](std::size_t i, double pivot) {
    return pivot > tolerance::redundant_pivot * link_matrix_.diagonal(i) ? pivot : 0;
  });
  link_steps_.resize(links_.size());
  normal_trends_.assign(normals_.size(), {});
  friction_trends_.assign(frictions_.size(), {});
  body_trends_.assign(bodies_.size(), {});
}

void SweepSolver::store(std::span<Row> rows) const {
  auto friction = frictions_.begin();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i].push = normals_[places_[i]].push;
    if (rows[i].friction > 0) rows[i].friction_push = (friction++)->push;
  }
}

inline double SweepSolver::rate_of(const Normal& row) const {
  return row.rate + glm::dot(row.direction, bodies_[row.first].change - bodies_[row.second].change);
}

inline void SweepSolver::move(std::size_t place, double step, double serious, Sweep& sweep) {
  Normal& row = normals_[place];
  row.push += step;
  give(row, step * row.direction);
  normal_trends_[place].step = step;
  const double effect = step * (bodies_[row.first].inverse_mass + bodies_[row.second].inverse_mass);
  sweep.residual = std::max(sweep.residual, std::abs(effect));
  sweep.squared_step += step * effect;
  sweep.serious_rows += std::abs(effect) > serious ? 1 : 0;
}

/// Friction comes second, so that it is bounded by this very sweep's normal pushes.
HWY_FLATTEN SweepSolver::Sweep SweepSolver::sweep(double serious) {
  for (std::size_t i = 0; i < bodies_.size(); ++i) body_trends_[i].step = bodies_[i].change;
  Sweep result;
  const std::size_t contacts = normals_.size() - links_.size();
  for (std::size_t i = 0; i < contacts; ++i)
    move(i, std::max(-rate_of(normals_[i]) * normals_[i].mass, -normals_[i].push), serious, result);
  double squared_residual = 0;
  for (std::size_t i = 0; i < frictions_.size(); ++i) {
    Friction& row = frictions_[i];
    const Normal& normal = normals_[row.normal];
    const Body& first = bodies_[normal.first];
    const Body& second = bodies_[normal.second];
    Vec3 push =
        row.push - normal.mass * (row.slip + tangential(first.change - second.change, normal.direction));
    const double most = row.coefficient * normal.push + row.given_bound;
    if (const double squared = glm::dot(push, push); squared > most * most) push *= most / std::sqrt(squared);
    const Vec3 step = push - row.push;
    row.push = push;
    give(normal, step);
    friction_trends_[i].step = step;
    const double response = first.inverse_mass + second.inverse_mass;
    const double squared_effect = glm::dot(step, step) * response * response;
    squared_residual = std::max(squared_residual, squared_effect);
    result.serious_rows += squared_effect > serious * serious ? 1 : 0;
    result.squared_step += glm::dot(step, step) * response;
  }
  result.residual = std::max(result.residual, std::sqrt(squared_residual));
  if (links_.empty()) return result;

  for (std::size_t k = 0; k < links_.size(); ++k) link_steps_[k] = -rate_of(normals_[contacts + k]);
  link_matrix_.solve(link_steps_);
  for (std::size_t k = 0; k < links_.size(); ++k) move(contacts + k, link_steps_[k], serious, result);
  return result;
}

/// Goes further in the direction of the earlier sweeps. That may take a push out of bounds, and the next
/// sweep brings it back.
void SweepSolver::carry_on(double beta) {
  const auto advance = [beta](auto& value, auto& trend) {
    trend.direction *= beta;
    value += trend.direction;
    trend.direction += trend.step;
  };
  for (std::size_t i = 0; i < normals_.size(); ++i) advance(normals_[i].push, normal_trends_[i]);
  for (std::size_t i = 0; i < frictions_.size(); ++i) advance(frictions_[i].push, friction_trends_[i]);
  for (std::size_t i = 0; i < bodies_.size(); ++i) {
    body_trends_[i].step = bodies_[i].change - body_trends_[i].step;
    advance(bodies_[i].change, body_trends_[i]);
  }
}

/// True pushes do no positive work at the rates that they leave: pᵀ(b + A p) <= 0. An old guess, or an
/// unfinished solve, may. Scaling all pushes down by one factor mends that, and keeps them within their
/// bounds.
void SweepSolver::scale_back() {
  double wanted = 0;  // -pᵀb
  double given = 0;   // pᵀA p
  for (const Normal& row : normals_) wanted -= row.push * row.rate;
  for (const Friction& row : frictions_) wanted -= glm::dot(row.push, row.slip);
  for (const Body& body : std::span(bodies_).subspan(1))
    given += glm::dot(body.change, body.change) / body.inverse_mass;
  // Pushes that only balance each other, as in a jam, have no effect to scale.
  if (given <= wanted || given == 0) return;
  const double factor = std::max(wanted, 0.0) / given;
  for (Normal& row : normals_) row.push *= factor;
  for (Friction& row : frictions_) row.push *= factor;
  for (Body& body : bodies_) body.change *= factor;
}

/// Sweeps crawl where a heavy particle lies on light ones. This finds the normal pushes that go with the
/// present friction, whatever the masses.
void SweepSolver::solve_normals_exactly(std::span<Row> rows) {
  for (const Normal& row : normals_) give(row, -row.push * row.direction);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Normal& row = normals_[places_[i]];
    rows[i].rate = rate_of(row);
    rows[i].push = row.push;
  }
  exact_.solve(rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Normal& row = normals_[places_[i]];
    rows[i].rate = row.rate;
    row.push = rows[i].push;
    give(row, row.push * row.direction);
  }
}

}  // namespace phasebox::physics
