#pragma once

// How hard each of several contacts must push. Impulses, resting forces and the removal of overlaps all ask
// it. Contact i would open at the rate b[i], and pushes p change the rates to b + A p, where A[i][j] is the
// effect on contact i of a unit push at contact j. A contact can only push, and only while it is closed:
//
//   p >= 0,   b + A p >= 0,   and for each contact one of the two is 0.
//
// Friction is a second push, along the surface. It stops the slip if μ p is enough for that, and otherwise
// opposes the slip with μ p.
//
// Projected Gauss-Seidel puts each contact right in turn, over and over. One such sweep carries a load past
// about one more contact, so a pile n deep would need n² sweeps. Two things make up for that: the pushes
// start from those of the last step, and each sweep carries on in the direction of those before it, as in
// conjugate gradients (Silcowitz-Hansen, Niebe and Erleben, 2010).

#include <cstdint>
#include <span>
#include <vector>

#include "physics/contacts/contact.hpp"
#include "physics/contacts/small_matrix.hpp"
#include "physics/mobility.hpp"

namespace phasebox::physics {

/// One contact's part of the problem.
struct Row {
  static constexpr std::uint32_t ground = UINT32_MAX;

  std::uint32_t first = 0;        ///< The particle that is pushed along the normal,
  std::uint32_t second = ground;  ///< and the one that is pushed back, if any.
  bool two_sided = false;         ///< It may pull too, and its rate must become 0.
  Vec3 normal{0};
  double rate = 0;  ///< b.
  double push = 0;  ///< p: a first guess, and then the result.
  double friction = 0;
  Vec3 slip{0};           ///< As `rate` and
  Vec3 friction_push{0};  ///< `push`, along the surface.

  Vec3 whole_push() const { return push * normal + friction_push; }

  /// A row without friction.
  static Row of(const Contact& contact, double b) {
    return {contact.particle, contact.is_pair() ? contact.other : ground, contact.link, contact.normal, b};
  }
};

/// The effect on one row of a push at another is this, times the dot product of their directions.
template <class InverseMass>
double coupling(const Row& i, const Row& j, const InverseMass& inverse_mass) {
  const auto share = [&](std::uint32_t particle) {
    if (particle == Row::ground) return 0.0;
    return particle == j.first    ? inverse_mass(particle)
           : particle == j.second ? -inverse_mass(particle)
                                  : 0.0;
  };
  return share(i.first) - share(i.second);
}

class ContactSolver {
 public:
  /// The residual is the largest change that a sweep made to a rate.
  struct Effort {
    double tolerance = 0;  ///< Stop at this residual,
    int sweeps = 0;        ///< or else after this many sweeps,
    double serious = 0;    ///< unless over one row in a thousand still changes by more than this:
    int most_sweeps = 0;   ///< then go on, up to this many.
    bool exact = true;     ///< A small problem that the sweeps leave unfinished gets exact normal pushes.
  };

  /// The mobility must outlive it.
  explicit ContactSolver(const Mobility& mobility) : mobility_(mobility) {}

  /// Returns the residual. However large that is, the pushes add no energy to the rates that they leave.
  double relax(std::span<Row> rows, const Effort& effort);

  /// After relax: calls visit(particle, change) with the sum of each particle's pushes, over its mass.
  template <class Visit>
  void for_each_change(const Visit& visit) const {
    for (std::size_t i = 1; i < bodies_.size(); ++i) visit(particles_[i], bodies_[i].change);
  }

  /// Without friction. Up to SmallMatrix::largest rows are solved exactly, whatever the masses. False if more
  /// were left unfinished.
  bool solve(std::span<Row> rows);

  /// The same, where rate(contact) gives b. The result is valid until the next call.
  template <class Rate>
  std::span<const Row> solve(std::span<const Contact> contacts, const Rate& rate, bool two_sided = false) {
    rows_.clear();
    for (const Contact& contact : contacts) {
      rows_.push_back(Row::of(contact, rate(contact)));
      rows_.back().two_sided |= two_sided;
    }
    solve(rows_);
    return rows_;
  }

  /// Solves, and applies the pushes to `values`.
  template <class Rate>
  void apply(std::span<const Contact> contacts, const Rate& rate, Points values) {
    solve(contacts, rate);
    for (std::size_t i = 0; i < contacts.size(); ++i) contacts[i].push(rows_[i].whole_push(), values);
  }

 private:
  /// Body 0 stands for all that does not move.
  struct Body {
    Vec3 change{0};
    double inverse_mass = 0;
  };

  /// A row as the sweeps need it, in one cache line.
  struct Normal {
    std::uint32_t first, second;
    Vec3 direction;
    double mass, rate, push, least;
  };

  struct Friction {
    std::uint32_t normal;
    double coefficient;
    Vec3 slip, push;
  };

  /// For one unknown: what the last sweep did to it, and the way that all sweeps so far have been going.
  template <class Value>
  struct Trend {
    Value step{0};
    Value direction{0};
  };

  struct Sweep {
    double residual = 0;
    double squared_step = 0;
    std::size_t serious_rows = 0;
  };

  void load(std::span<const Row> rows);
  void order_by_colour(std::span<const Row> rows);
  std::uint32_t body_of(std::uint32_t particle);
  void give(const Normal& at, const Vec3& push);
  Sweep sweep(double serious);
  void carry_on(double beta);
  void scale_back();
  void solve_normals_exactly(std::span<Row> rows);
  void solve_exactly(std::span<Row> rows);
  void store(std::span<Row> rows) const;

  const Mobility& mobility_;
  std::vector<Row> rows_;

  std::vector<std::uint32_t> body_by_particle_;
  std::vector<std::uint32_t> particles_;  ///< By body.
  std::vector<Body> bodies_;
  std::vector<std::uint32_t> colours_;  ///< By body, as bits.
  std::vector<std::uint32_t> places_;   ///< By row: where it is among the normals.
  std::vector<Normal> normals_;
  std::vector<Friction> frictions_;
  std::vector<Trend<double>> normal_trends_;
  std::vector<Trend<Vec3>> friction_trends_;
  std::vector<Trend<Vec3>> body_trends_;

  SmallMatrix matrix_;
  std::vector<double> rates_;
  std::vector<double> pushes_;
  std::vector<bool> two_sided_;
};

}  // namespace phasebox::physics
