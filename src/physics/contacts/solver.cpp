#include "physics/contacts/solver.hpp"

#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

namespace phasebox::physics {

bool ContactSolver::solve(std::span<Row> rows) {
  double largest_rate = 0;
  bool satisfied = true;
  for (const Row& row : rows) {
    largest_rate = std::max(largest_rate, std::abs(row.rate));
    satisfied = satisfied && (row.two_sided ? row.rate == 0 : row.rate >= 0);
  }
  if (satisfied) {
    for (Row& row : rows) row.push = 0;
  } else if (rows.size() <= SmallMatrix::largest) {
    solve_exactly(rows);
  } else {
    // A start with many overlaps is worth a few milliseconds. A blow must cross a linkage rod by rod, and
    // many times over if its masses are unequal.
    const auto links = static_cast<int>(std::ranges::count_if(rows, &Row::two_sided));
    const int sweeps = links == 0 ? 100 : std::max(10 * links, 5'000'000 / links);
    const double tolerance = (links == 0 ? 1e-9 : 1e-11) * largest_rate;
    return relax(rows, {.tolerance = tolerance, .sweeps = sweeps}) <= 100 * tolerance;
  }
  return true;
}

void ContactSolver::solve_exactly(std::span<Row> rows) {
  const auto inverse_mass = [&](std::uint32_t i) { return mobility_.inverse_mass[i]; };
  if (rows.size() == 1) {
    const double push = -rows[0].rate / coupling(rows[0], rows[0], inverse_mass);
    rows[0].push = rows[0].two_sided ? push : std::max(push, 0.0);
    return;
  }
  matrix_.resize(rows.size());
  rates_.clear();
  pushes_.clear();
  two_sided_.clear();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rates_.push_back(rows[i].rate);
    pushes_.push_back(rows[i].push);
    two_sided_.push_back(rows[i].two_sided);
    for (std::size_t j = 0; j <= i; ++j) {
      matrix_(i, j) = matrix_(j, i) =
          coupling(rows[i], rows[j], inverse_mass) * glm::dot(rows[i].normal, rows[j].normal);
    }
  }
  matrix_.solve_complementarity(rates_, two_sided_, pushes_);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i].push = pushes_[i];
}

double ContactSolver::relax(std::span<Row> rows, const Effort& effort) {
  load(rows);
  scale_back();
  const bool exact = effort.exact && rows.size() <= SmallMatrix::largest;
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

std::uint32_t ContactSolver::body_of(std::uint32_t particle) {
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
void ContactSolver::order_by_colour(std::span<const Row> rows) {
  constexpr int last_colour =
      15;  // A ball touches at most 12 of its own size. Any further rows share this one.
  std::array<std::uint32_t, last_colour + 2> starts{};
  places_.resize(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint32_t first = body_of(rows[i].first);
    const std::uint32_t second = body_of(rows[i].second);
    const int colour = std::min(std::countr_one(colours_[first] | colours_[second]), last_colour);
    colours_[first] |= 1U << colour;
    colours_[second] |= 1U << colour;
    colours_[0] = 0;
    places_[i] = colour;
    ++starts[colour + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::uint32_t& place : places_) place = starts[place]++;
}

inline void ContactSolver::give(const Normal& at, const Vec3& push) {
  bodies_[at.first].change += bodies_[at.first].inverse_mass * push;
  bodies_[at.second].change -= bodies_[at.second].inverse_mass * push;
}

HWY_FLATTEN void ContactSolver::load(std::span<const Row> rows) {
  body_by_particle_.resize(mobility_.mass.size());
  for (std::size_t i = 1; i < particles_.size(); ++i) body_by_particle_[particles_[i]] = 0;
  bodies_.assign(1, {});
  particles_.assign(1, Row::ground);
  colours_.assign(1, 0);
  order_by_colour(rows);

  normals_.resize(rows.size());
  frictions_.clear();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    const std::uint32_t first = body_by_particle_[row.first];
    const std::uint32_t second = row.second == Row::ground ? 0 : body_by_particle_[row.second];
    const double mass = 1 / (bodies_[first].inverse_mass + bodies_[second].inverse_mass);
    const double least = row.two_sided ? -std::numeric_limits<double>::infinity() : 0;
    normals_[places_[i]] = {first, second, row.normal, mass, row.rate, row.push, least};
    give(normals_[places_[i]], row.whole_push());
    if (row.friction > 0) frictions_.push_back({places_[i], row.friction, row.slip, row.friction_push});
  }
  normal_trends_.assign(normals_.size(), {});
  friction_trends_.assign(frictions_.size(), {});
  body_trends_.assign(bodies_.size(), {});
}

void ContactSolver::store(std::span<Row> rows) const {
  auto friction = frictions_.begin();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i].push = normals_[places_[i]].push;
    if (rows[i].friction > 0) rows[i].friction_push = (friction++)->push;
  }
}

/// Friction comes second, so that it is bounded by this very sweep's normal pushes.
HWY_FLATTEN ContactSolver::Sweep ContactSolver::sweep(double serious) {
  for (std::size_t i = 0; i < bodies_.size(); ++i) body_trends_[i].step = bodies_[i].change;
  Sweep result;
  for (std::size_t i = 0; i < normals_.size(); ++i) {
    Normal& row = normals_[i];
    const double rate =
        row.rate + glm::dot(row.direction, bodies_[row.first].change - bodies_[row.second].change);
    const double step = std::max(-rate * row.mass, row.least - row.push);
    row.push += step;
    give(row, step * row.direction);
    normal_trends_[i].step = step;
    const double effect = step * (bodies_[row.first].inverse_mass + bodies_[row.second].inverse_mass);
    result.residual = std::max(result.residual, std::abs(effect));
    result.squared_step += step * effect;
    result.serious_rows += std::abs(effect) > serious ? 1 : 0;
  }
  double squared_residual = 0;
  for (std::size_t i = 0; i < frictions_.size(); ++i) {
    Friction& row = frictions_[i];
    const Normal& normal = normals_[row.normal];
    const Body& first = bodies_[normal.first];
    const Body& second = bodies_[normal.second];
    Vec3 push =
        row.push - normal.mass * (row.slip + tangential(first.change - second.change, normal.direction));
    const double most = row.coefficient * normal.push;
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
  return result;
}

/// Goes further in the direction of the earlier sweeps. That may take a push out of bounds, and the next
/// sweep brings it back.
void ContactSolver::carry_on(double beta) {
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
void ContactSolver::scale_back() {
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
void ContactSolver::solve_normals_exactly(std::span<Row> rows) {
  for (const Normal& row : normals_) give(row, -row.push * row.direction);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Normal& row = normals_[places_[i]];
    rows[i].rate = row.rate + glm::dot(row.direction, bodies_[row.first].change - bodies_[row.second].change);
    rows[i].push = row.push;
  }
  solve_exactly(rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Normal& row = normals_[places_[i]];
    rows[i].rate = row.rate;
    row.push = rows[i].push;
    give(row, row.push * row.direction);
  }
}

}  // namespace phasebox::physics
