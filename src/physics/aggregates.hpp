#pragma once

// sum(e) and mean(e). To the expression around it, each is just one more name, whose value is worked out when
// a state is loaded. Its derivatives join that expression's by the chain rule:
//
//     dF/du = ∂F/∂u + ∂F/∂S dS/du,    where dS/du is the sum of de/du over the particles.

#include <optional>
#include <vector>

#include "ode/system.hpp"
#include "physics/mobility.hpp"
#include "physics/particle_program.hpp"
#include "physics/running_sum.hpp"
#include "physics/stencil.hpp"

namespace phasebox::physics {

/// What an aggregate runs over.
struct Population {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  bool is_mean = false;
  bool of_row = false;  ///< They are values of i, and no particles.

  bool operator==(const Population&) const = default;
};

class Aggregates {
 public:
  /// The scope must outlive it.
  explicit Aggregates(Scope& scope) : scope_(scope) {}

  /// Returns the name that stands for it. The term may name those that were added before.
  expr::Tree add(const expr::Tree& term, const Population& population);

  /// The index of the aggregate with this name, if it is one's.
  static std::optional<std::uint32_t> index_of(std::string_view name);

  std::size_t size() const { return all_.size(); }
  double* value(std::size_t k) { return &all_[k]->value; }
  const expr::Tree& term(std::size_t k) const { return all_[k]->term; }
  const Population& population(std::size_t k) const { return all_[k]->population; }

  void evaluate(ConstPoints x, ConstPoints v, const Mobility& mobility);

  /// For Scope::follow. Only the terms that read what has changed are worked out again.
  void follow(const std::optional<Source>& changed, ConstPoints x, const Mobility& mobility);

  /// Works out the gradients at the state just evaluated, for the two below.
  void differentiate(const Model& model, ConstPoints x, ConstPoints v, const Mobility& mobility);

  /// How fast one changes, given the slope of the whole state.
  double rate(std::size_t k, ode::ConstSpan du) const;

  /// One's product in a Jacobian, which is added the first time that it is asked for.
  std::size_t product(std::size_t k, ode::Jacobian& out);

 private:
  struct Aggregate {
    expr::Tree term;
    Population population;
    std::vector<Batch> batches;
    std::optional<ParticleProgram> program;
    std::optional<Stencil> stencil;  ///< Over a row, in place of those two.
    double value = 0;
    double divisor = 1;  ///< In a mean, the number of terms.

    std::vector<Source> sources;  ///< Of the term's names.
    RunningSum running;           ///< While unknowns take turns,
    bool has_moved = false;       ///< and whether the last turn changed it.

    std::optional<ParticleProgram> partials;  ///< By each of the term's names, compiled when first needed.
    ode::Vector gradient;                     ///< By u.
    double by_time = 0;
    std::optional<std::size_t> product;
  };

  static void renew_terms(Aggregate& aggregate, expr::Stretch terms, ConstPoints x, const Mobility& mobility);
  void differentiate(Aggregate& aggregate, const Model& model, const OwnValues& own,
                     const Mobility& mobility);

  void add_slope(Aggregate& aggregate, const Model& model, const Source& by, double slope) const;

  Scope& scope_;
  std::vector<std::unique_ptr<Aggregate>> all_;  ///< Expressions point to the values.
};

/// Rods and contacts mix the rows of particles, and know only entries. Until they have, a product's effect on
/// a particle is therefore an entry, in a column past the last node's.
std::uint32_t column_of_product(std::size_t product, const ode::Layout& layout);

/// Moves those entries into their products.
void gather_effects(const ode::Layout& layout, ode::Jacobian& jacobian);

}  // namespace phasebox::physics
