#pragma once

// Resting contacts, as a lane carries them from one step to the next.
//
// A few particles that lean on each other or on walls make a cluster. Its contacts are chosen between steps
// and held through the next, and their forces are part of f(u, t). So every method keeps a resting particle
// on its surface without knowing that it is there, and at its own order.
//
// More than a few make a pile, which pile.hpp puts right after each step.

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "physics/contacts/contact.hpp"
#include "physics/contacts/islands.hpp"

namespace phasebox::physics {

/// A contact as it was when it was chosen.
struct RestingContact : Contact {
  std::optional<std::uint32_t> motion;  ///< Its wall's, in Prescribed.
  bool driven = false;                  ///< By a moving wall or a carried particle.
  Vec3 force{0};                        ///< Friction included.

  /// Friction holds it, or stops its slip by the end of this step with the relative acceleration `braking`.
  bool stuck = false;
  Vec3 braking{0};

  /// If it slides, friction opposes this. With `steers`, it opposes the slip of the moment instead.
  Vec3 heading{0};
  bool steers = false;

  /// Along the normal and, if it is stuck, along two tangents. A direction is redundant if it only repeats
  /// what others forbid, like the fourth leg of a table. Its force then stays as it was chosen.
  std::array<bool, 3> redundant{};

  std::size_t directions() const { return stuck ? 3 : 1; }
  Vec3 direction(std::size_t k, const Vec3& normal_now) const;
  bool rubs() const { return stuck ? slip != Vec3(0) : heading != Vec3(0); }
};

struct Cluster : IslandOf<RestingContact> {
  bool watched = false;  ///< Steps land on the moments when its contacts lift off, slip or stick.

  /// Over a longer step its normals would turn too far for the same contacts to make sense.
  double longest_step = HUGE_VAL;

  bool curved() const;
};

struct Pile {
  /// What one contact bore in the last step, which is the solver's first guess in the next.
  struct Load : RowId {
    double force = 0;
    Vec3 friction{0};
  };

  std::vector<std::uint32_t> particles;  ///< Of all the lane's piles.
  std::vector<Load> loads;
  std::vector<Vec3> pushes;  ///< The mean acceleration that those gave each particle. It is only shown.

  Vec3 push_on(std::size_t particle) const { return particle < pushes.size() ? pushes[particle] : Vec3(0); }
  void add(std::span<const std::uint32_t> more) {
    particles.insert(particles.end(), more.begin(), more.end());
  }
  void clear() {
    particles.clear();
    loads.clear();
    pushes.clear();
  }
};

struct Support {
  std::vector<Cluster> clusters;
  Pile pile;

  /// True if it adds nothing to f.
  bool empty() const { return clusters.empty(); }
  bool any(const auto& test) const {
    return std::ranges::any_of(clusters, [&](auto& of) { return std::ranges::any_of(of.contacts, test); });
  }
  bool depends_on_velocity() const {
    return std::ranges::any_of(clusters, &Cluster::curved) || any(&RestingContact::steers);
  }
  bool rubs() const { return any(&RestingContact::rubs); }
  std::size_t bytes() const;

  /// A heavy load on a curved surface can leave an implicit step with no solution nearby. This makes piles of
  /// such clusters, and returns false if there are none.
  bool pile_up_curved();

  /// True if f(u, t) is the same with these clusters, but for rounding.
  bool acts_like(const std::vector<Cluster>& others) const;
};

}  // namespace phasebox::physics
