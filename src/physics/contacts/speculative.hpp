#pragma once

// Contacts for a whole step at once. Each particle has a straight move, and one impulse at each contact
// stands for all that it did during the step:
//
//   v1 = v* + impulses / m,   x1 = x0 + h v1,   and no gap closes by more than it was open.
//
// This is Moreau's time stepping, with the speculative contacts of game engines. It is of first order, and it
// loses energy whenever anything changes speed. Piles and position-based methods both use it.

#include "physics/contacts/projection.hpp"

namespace phasebox::physics {

class SpeculativeContacts {
 public:
  /// What a particle would do without them.
  struct Move {
    Vec3 from, to, v;
    double start = 0;      ///< The fraction of the step at which it was at `from`.
    bool by_wall = false;  ///< It has a row with one.
  };

  /// Both must outlive it. `usual_h` is the lane's whole step.
  SpeculativeContacts(const Geometry& geometry, Projection& projection, double usual_h)
      : moves(geometry.model().size()), geometry_(geometry), projection_(projection), usual_h_(usual_h) {}

  /// The loads are the first guess, and must last for as long as the step is being solved.
  void begin(double h, std::span<const Pile::Load> loads);

  /// Makes the rows of an island's pairs and ties, and of its particles' walls. Ties are measured at x.
  void list(const IslandOf<RowId>& island, ConstPoints x);

  /// Finds the impulses, and returns their work.
  double solve(ContactReport& out);

  /// Keeps the island's particles on their side of every wall.
  void confine(Points x, ContactReport& out);

  /// Appends the rows' loads.
  void keep(std::vector<Pile::Load>& loads) const;

  std::span<Row> rows() { return rows_; }
  const Vec3& change(std::uint32_t particle) const { return solver_.changes()[particle]; }  ///< Of velocity.
  const Pile::Load* last_load(const RowId& id) const;
  Vec3 drive(const RowId& id) const;  ///< As in Contact.
  bool is_driven() const { return fastest_drive_ > 0; }
  bool loses_energy() const { return loses_energy_; }
  double size() const { return size_; }  ///< The least of the rows', as in Geometry.

  /// Of two particles, as a share of their size.
  double deepest_overlap(ConstPoints x) const;

  /// Fails if the rows of the last solve, by some solver, are wedged.
  void check_for_crush(std::span<const Row> rows, const SweepSolver& solver, double scale,
                       ContactReport& out) const;

  std::vector<Move> moves;  ///< By particle. They must be set before anything is listed.

 private:
  void set(Row& row, const RowId& id, const Vec3& normal, double gap, const Vec3& velocity, double friction);
  void set_pair(Row& row, const RowId& id);
  void add_walls(std::uint32_t particle);

  const Geometry& geometry_;
  const Model& model_ = geometry_.model();
  Projection& projection_;
  double usual_h_;
  double h_ = 0, per_h_ = 0;
  SweepSolver solver_{geometry_.mobility()};
  std::span<const Pile::Load> loads_;
  std::vector<std::uint32_t> first_load_, next_load_;  ///< A linked list for each particle, counted from 1.

  // Of the present island.
  std::span<const std::uint32_t> particles_;
  std::vector<Row> rows_;
  std::vector<Contact> walls_;
  double size_ = 0;
  double closing_ = 0;  ///< The fastest.
  double fastest_drive_ = 0;
  std::size_t squeezed_ = 0;  ///< Pairs that have little more room to overlap.
  bool loses_energy_ = false;
};

}  // namespace phasebox::physics
