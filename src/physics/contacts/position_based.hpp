#pragma once

// Contacts for a position-based method, whose velocity is whatever motion its sweeps leave. They are
// speculative contacts on the moves that the sweeps have made so far. So nothing bounces.

#include "physics/contacts/speculative.hpp"

namespace phasebox::physics {

class PositionBasedContacts {
 public:
  /// Both must outlive it.
  PositionBasedContacts(Geometry& geometry, SpeculativeContacts& contacts)
      : geometry_(geometry), contacts_(contacts) {}

  /// The contacts' part of one sweep, which replaces their part of the sweep before.
  void relax(const ode::Sweep& sweep, const Pile& last, ConstPoints before, Points x);

  /// Reports what the sweeps of a finished step did.
  void report(const Motion& motion, Pile& next, ContactReport& out);

 private:
  void find_contacts();

  Geometry& geometry_;
  SpeculativeContacts& contacts_;
  IslandOf<RowId> all_;
  std::vector<Pile::Load> loads_, earlier_loads_;
  ContactReport report_;
};

}  // namespace phasebox::physics
