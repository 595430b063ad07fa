#pragma once

// The linear complementarity problem of contact: how hard each must push. Impulses, resting forces and the
// removal of overlaps all ask it: contact i would close at the rate b[i], and pushes p change the rates to b
// + A p, where A[i][j] is the effect on contact i of a unit push at contact j. A contact can only push, and
// only while it is closed:
//
//   p >= 0,   b + A p >= 0,   and for each contact one of the two is 0.

#include <span>
#include <vector>

#include "physics/contacts/contact.hpp"

namespace phasebox::physics {

/// Takes out the redundant contacts: those that only repeat what the others forbid, like the fourth leg of
/// a table. With them, the equations for keeping all closed may have no solution. For up to
/// PushSolver::most_exact contacts.
std::vector<Contact> take_redundant(std::vector<Contact>& contacts);

class PushSolver {
 public:
  /// Up to this many contacts are solved exactly, whatever the masses. The cost grows as the cube of their
  /// number, so more are solved by projected Gauss-Seidel.
  static constexpr std::size_t most_exact = 64;

  enum class Kind {
    unilateral,  ///< The problem above.
    bilateral,   ///< b + A p = 0, pulling if need be.
  };

  /// rate(contact) gives b. The result is valid until the next call. `from_forces` starts from each contact's
  /// last force, which in a pile is all but the answer.
  template <class Rate>
  std::span<const double> solve(std::span<const Contact> contacts, Kind kind, const Rate& rate,
                                bool from_forces = false) {
    rates_.clear();
    pushes_.clear();
    for (const Contact& contact : contacts) {
      rates_.push_back(rate(contact));
      pushes_.push_back(from_forces && contacts.size() > 1 ? contact.force : 0);
    }
    if (contacts.size() == 1) {
      if (kind == Kind::bilateral || rates_[0] < 0) pushes_[0] = -rates_[0] / contacts[0].response();
    } else if (contacts.size() > most_exact) {
      relax(contacts, kind);
    } else if (!contacts.empty()) {
      solve_exactly(contacts, kind);
    }
    return pushes_;
  }

  /// Solves, and applies the pushes to `values`.
  template <class Rate>
  std::span<const double> apply(std::span<const Contact> contacts, Kind kind, const Rate& rate,
                                Points values) {
    solve(contacts, kind, rate);
    for (std::size_t i = 0; i < contacts.size(); ++i) contacts[i].push(pushes_[i], values);
    return pushes_;
  }

 private:
  void solve_exactly(std::span<const Contact> contacts, Kind kind);
  void relax(std::span<const Contact> contacts, Kind kind);

  std::vector<double> rates_;
  std::vector<double> pushes_;
  std::vector<Vec3> changes_;  ///< By particle; zero between calls.
};

}  // namespace phasebox::physics
