#include "physics/rows/sweeps.hpp"

#include <hwy/base.h>
#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "physics/rows/tolerances.hpp"

namespace phasebox::physics {
namespace {

/// For one unknown: what the last sweep did to it, and the way that all sweeps so far have been going.
template <class Value>
struct Trend {
  Value step{0};
  Value direction{0};

  /// How much further to go that way. It may take a push out of bounds, and the next sweep brings it back.
  Value carry_on(double beta) {
    const Value further = beta * direction;
    direction = further + step;
    return further;
  }
};

Vec3 in_space(const glm::dvec2& v) { return {v, 0}; }
Vec3 in_space(const Vec3& v) { return v; }

}  // namespace

template <class Vector>
class SweepSolver::In {
 public:
  explicit In(const Mobility& mobility)
      : mobility_(mobility), link_matrix_(mobility.inverse_mass), exact_(mobility) {}

  double relax(std::span<Row> rows, std::span<const std::uint32_t> particles, const Effort& effort,
               std::vector<Vec3>& changes) {
    particles_ = particles;
    order_by_colour(rows);
    load(rows, effort.only_friction);
    scale_back();
    const double residual = iterate(rows, effort);
    scale_back();
    auto friction = frictions_.begin();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i].push = normals_[places_[i]].push;
      if (!frictions_.empty() && rows[i].friction > 0) rows[i].friction_push = in_space((friction++)->push);
    }
    changes.resize(mobility_.mass.size());
    for (const std::uint32_t i : particles) changes[i] = in_space(bodies_[i + 1].change);
    return residual;
  }

 private:
  /// Particle i is body i + 1, so that the ground is body 0.
  struct Body {
    Vector change{0};
    double inverse_mass = 0;
  };

  struct Normal {
    std::uint32_t first, second;
    Vector direction;
    double rate, push;
    double mass = 0;
    Trend<double> trend{};
  };

  struct Friction {
    std::uint32_t normal;
    double coefficient, given_bound;
    Vector slip, push;
    Trend<Vector> trend{};
  };

  /// Rows of one colour share no particle. Swept colour by colour, no row waits for the result of the one
  /// before it, and the processor works on several at once.
  HWY_FLATTEN void order_by_colour(std::span<const Row> rows) {
    colours_.resize(mobility_.mass.size() + 1);
    // A ball touches at most 12 of its own size, and any further rows share a colour. Links come after those.
    constexpr int last_colour = 15;
    std::array<std::uint32_t, last_colour + 3> starts{};
    places_.resize(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::uint32_t& first = colours_[rows[i].particle + 1];
      std::uint32_t& second = colours_[rows[i].other + 1];
      const int colour =
          rows[i].two_sided ? last_colour + 1 : std::min(std::countr_one(first | second), last_colour);
      first |= 1U << colour;
      second |= 1U << colour;
      colours_[0] = 0;
      places_[i] = colour;
      ++starts[colour + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (std::uint32_t& place : places_) place = starts[place]++;
  }

  HWY_FLATTEN void load(std::span<const Row> rows, bool only_friction) {
    bodies_.resize(colours_.size());
    bodies_[0] = {};
    for (const std::uint32_t i : particles_) bodies_[i + 1] = {Vector(0), mobility_.inverse_mass[i]};
    normals_.resize(rows.size());
    frictions_.clear();
    links_.clear();
    const auto body_of = [&](std::uint32_t i) {
      colours_[i + 1] = 0;
      return i != Row::ground && mobility_.moves(i) ? i + 1 : 0;
    };
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (const std::size_t later = i + tolerance::rows_ahead; later < rows.size()) {
        hwy::Prefetch(&rows[later]);
        hwy::Prefetch(&rows[later].friction);
        hwy::Prefetch(&normals_[places_[later]].trend);
      }
      const Row& row = rows[i];
      const bool given = only_friction && !row.two_sided;
      Normal& normal = normals_[places_[i]];
      normal = {body_of(row.particle), body_of(row.other), Vector(row.normal),
                given ? std::numeric_limits<double>::max() : row.rate, given ? 0 : row.push};
      normal.mass = 1 / response_of(normal);
      give(normal, normal.push * normal.direction);
      if (row.two_sided) links_.push_back(row);
      if (row.friction == 0) continue;
      frictions_.push_back({places_[i], row.friction, given ? row.friction * row.push : 0, Vector(row.slip),
                            Vector(row.friction_push)});
      give(normal, frictions_.back().push);
    }
    link_matrix_.assemble(links_);
    link_matrix_.factor([&](std::size_t i, double pivot) {
      return pivot > tolerance::redundant_pivot * link_matrix_.diagonal(i) ? pivot : 0;
    });
    link_steps_.resize(links_.size());
  }

  double iterate(std::span<Row> rows, const Effort& effort) {
    const bool exact = effort.exact && !effort.only_friction && rows.size() <= tolerance::most_exact_rows;
    forget_trends();
    double last = 0;
    double beta = 0;
    for (int done = 1;; ++done) {
      const double squared_step = sweep(beta);
      if (exact || done % tolerance::sweeps_a_check == 0 || done == effort.sweeps) {
        const auto [residual, is_serious] = judge(effort.serious);
        const bool unfinished = is_serious ? done < effort.most_sweeps : exact && done < 2 * effort.sweeps;
        if (residual <= effort.tolerance || (done >= effort.sweeps && !unfinished)) return residual;
      }
      // Fletcher and Reeves's factor. A step that is longer than the last starts a new direction.
      beta = squared_step < last ? squared_step / last : 0;
      last = squared_step;
      if (exact && done % effort.sweeps == 0) {
        solve_normals_exactly(rows);
        beta = last = 0;
      }
    }
  }

  void give(const Normal& at, const Vector push) {
    const Body first = bodies_[at.first];
    const Body second = bodies_[at.second];
    bodies_[at.first].change = first.change + first.inverse_mass * push;
    bodies_[at.second].change = second.change - second.inverse_mass * push;
  }

  Vector change_at(const Normal& row) const { return bodies_[row.first].change - bodies_[row.second].change; }
  double rate_of(const Normal& row) const { return row.rate + glm::dot(row.direction, change_at(row)); }
  double response_of(const Normal& row) const {
    return bodies_[row.first].inverse_mass + bodies_[row.second].inverse_mass;
  }

  /// It first carries on by `beta`: the bodies at once, and each push as it comes to it. Friction follows the
  /// normals, so that it is bounded by this very sweep's pushes. Returns the square of the step, weighted by
  /// mass.
  HWY_FLATTEN double sweep(double beta) {
    for (std::size_t k = 0; k < particles_.size(); ++k) {
      // Through a sweep, a body's `step` holds where it began.
      Vector& change = bodies_[particles_[k] + 1].change;
      body_trends_[k].step = change - body_trends_[k].step;
      body_trends_[k].step = change += body_trends_[k].carry_on(beta);
    }
    double squared_step = 0;
    const auto move = [&](Normal& row, double push, double step) {
      squared_step += step * step * response_of(row);
      give(row, step * row.direction);
      row.push = push + step;
      row.trend.step = step;
    };
    for (Normal& row : std::span(normals_).first(normals_.size() - links_.size())) {
      const double push = row.push + row.trend.carry_on(beta);
      move(row, push, std::max(-rate_of(row) * row.mass, -push));
    }
    for (Friction& row : frictions_) {
      const Normal& normal = normals_[row.normal];
      const Vector before = row.push + row.trend.carry_on(beta);
      const Vector change = change_at(normal);
      Vector push =
          before - normal.mass * (row.slip + change - glm::dot(change, normal.direction) * normal.direction);
      const double most = row.coefficient * normal.push + row.given_bound;
      if (const double squared = glm::dot(push, push); squared > most * most)
        push *= most / std::sqrt(squared);
      row.push = push;
      row.trend.step = push - before;
      give(normal, push - before);
      squared_step += glm::dot(push - before, push - before) * response_of(normal);
    }
    const std::span<Normal> links = std::span(normals_).last(links_.size());
    for (std::size_t k = 0; k < links.size(); ++k) link_steps_[k] = -rate_of(links[k]);
    if (!links.empty()) link_matrix_.solve(link_steps_);
    for (std::size_t k = 0; k < links.size(); ++k)
      move(links[k], links[k].push + links[k].trend.carry_on(beta), link_steps_[k]);
    return squared_step;
  }

  /// The largest change that the last sweep made to a rate, and whether too many changed by over `serious`.
  std::pair<double, bool> judge(double serious) const {
    double residual = 0;
    std::size_t serious_rows = 0;
    const auto note = [&](double step, const Normal& row) {
      residual = std::max(residual, step * response_of(row));
      serious_rows += step > serious * row.mass ? 1 : 0;
    };
    for (const Normal& row : normals_) note(std::abs(row.trend.step), row);
    for (const Friction& row : frictions_) note(glm::length(row.trend.step), normals_[row.normal]);
    return {residual, serious_rows > normals_.size() / tolerance::rows_a_serious_one};
  }

  /// True pushes do no positive work at the rates that they leave: pᵀ(b + A p) <= 0. An old guess, or an
  /// unfinished solve, may. Scaling all pushes down by one factor mends that, and keeps them within their
  /// bounds.
  void scale_back() {
    double wanted = 0;  // -pᵀb
    double given = 0;   // pᵀA p
    for (const Normal& row : normals_) wanted -= row.push * row.rate;
    for (const Friction& row : frictions_) wanted -= glm::dot(row.push, row.slip);
    for (const std::uint32_t i : particles_)
      given += mobility_.mass[i] * glm::dot(bodies_[i + 1].change, bodies_[i + 1].change);
    // Pushes that only balance each other, as in a jam, have no effect to scale.
    if (given <= wanted || given == 0) return;
    const double factor = std::max(wanted, 0.0) / given;
    for (Normal& row : normals_) row.push *= factor;
    for (Friction& row : frictions_) row.push *= factor;
    for (const std::uint32_t i : particles_) bodies_[i + 1].change *= factor;
  }

  /// Sweeps crawl where a heavy particle lies on light ones. This finds the normal pushes that go with the
  /// present friction, whatever the masses.
  void solve_normals_exactly(std::span<Row> rows) {
    for (const Normal& row : normals_) give(row, -row.push * row.direction);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i].rate = rate_of(normals_[places_[i]]);
      rows[i].push = normals_[places_[i]].push;
    }
    exact_.solve(rows);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      Normal& row = normals_[places_[i]];
      rows[i].rate = row.rate;
      row.push = rows[i].push;
      row.trend = {};
      give(row, row.push * row.direction);
    }
    forget_trends();
  }

  /// The next sweep starts a new direction.
  void forget_trends() {
    for (Friction& row : frictions_) row.trend = {};
    body_trends_.clear();
    for (const std::uint32_t i : particles_) body_trends_.push_back({bodies_[i + 1].change});
  }

  const Mobility& mobility_;
  std::span<const std::uint32_t> particles_;
  std::vector<Trend<Vector>> body_trends_;  ///< Theirs.
  std::vector<Body> bodies_;
  std::vector<std::uint32_t> colours_;  ///< By body, as bits; none between calls.
  std::vector<std::uint32_t> places_;   ///< By row: where it is among the normals.
  base::LongArray<Normal> normals_;
  std::vector<Friction> frictions_;
  std::vector<Row> links_;  ///< The two-sided rows, which come last among the normals.
  RowMatrix link_matrix_;
  std::vector<double> link_steps_;
  ExactSolver exact_;
};

SweepSolver::SweepSolver(const Mobility& mobility)
    : in_plane_(std::make_unique<In<glm::dvec2>>(mobility)),
      in_space_(std::make_unique<In<Vec3>>(mobility)) {}

SweepSolver::~SweepSolver() = default;

double SweepSolver::relax(std::span<Row> rows, std::span<const std::uint32_t> particles,
                          const Effort& effort) {
  const bool flat = std::ranges::all_of(rows, [](const Row& row) {
    return row.normal.z == 0 && (row.friction == 0 || (row.slip.z == 0 && row.friction_push.z == 0));
  });
  return flat ? in_plane_->relax(rows, particles, effort, changes_)
              : in_space_->relax(rows, particles, effort, changes_);
}

}  // namespace phasebox::physics
